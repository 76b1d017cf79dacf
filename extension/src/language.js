// GLSL's colours, comments and indents, in `%` cells and in the shader strings of Rust cells.

import { rustLanguage } from "@codemirror/lang-rust";
import { StreamLanguage } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { Compartment, EditorState, Prec } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import { parseMixed } from "@lezer/common";

import builtins from "../../kernel/src/glsl/builtins.txt";

/** @param {string[]} names */
const setOf = (names) => Object.fromEntries(names.map((name) => [name, true]));
/** @param {string[][]} parts */
const joined = (...parts) => parts.reduce((starts, ends) => starts.flatMap((start) => ends.map((end) => start + end)));

const SIZES = ["2", "3", "4"];
const BLOCKS = "if else for while do switch struct".split(" ");
// Each line declares one name, after its type.
const BUILTINS = builtins.split("\n").flatMap((line) => /(\w+)(\(|\[| \|)/.exec(line)?.[1] ?? []);
const KEYWORDS = [
  ...BLOCKS,
  ..."attribute bool break case centroid const continue default discard flat float highp in inout int invariant layout lowp".split(" "),
  ..."mediump out precision return smooth uint uniform varying void".split(" "),
  ...joined(["vec", "ivec", "uvec", "bvec", "mat", "mat2x", "mat3x", "mat4x"], SIZES),
  ...joined(["sampler", "isampler", "usampler"], ["2D", "3D", "Cube", "2DArray"]),
  ...joined(["sampler"], ["2D", "Cube", "2DArray"], ["Shadow"]),
];

/** @param {RegExp} start */
const lineAfter = (start) => (/** @type {import("@codemirror/language").StringStream} */ stream) =>
  start.test(stream.string) && stream.start === stream.string.search(/\S/) && stream.match(/^(?:(?!\/[/*]).)*/) ? "meta" : false;

const glsl = StreamLanguage.define(
  clike({
    name: "glsl",
    keywords: setOf(KEYWORDS),
    blockKeywords: setOf(BLOCKS),
    builtin: setOf(BUILTINS),
    atoms: setOf(["true", "false"]),
    hooks: { "#": lineAfter(/^\s*#/), "%": lineAfter(/^\s*%[%a-z]/) },
  }),
);

const IS_SHADER = /#version|\bvoid\s+main(Image)?\s*\(|\bgl_(Position|Frag)/;

const rustWithGlsl = rustLanguage.configure({
  wrap: parseMixed((node, input) => {
    const text = node.name === "String" || node.name === "RawString" ? input.read(node.from, node.to) : "";
    const [from, to] = [node.from + text.indexOf('"') + 1, node.from + text.lastIndexOf('"')];
    return from < to && IS_SHADER.test(text) ? { parser: glsl.parser, overlay: [{ from, to }] } : null;
  }),
});

/** @param {import("@jupyterlab/codeeditor").CodeEditor.IModel} model */
export const isRust = (model) => model.mimeType.includes("rust");

/** @param {import("@jupyterlab/codeeditor").CodeEditor.IModel} model */
export const glslInCells = (model) => {
  const [compartment, none] = [new Compartment(), /** @type {never[]} */ ([])];
  /** @param {import("@codemirror/state").Text} text */
  const wanted = (text) => (!isRust(model) ? none : /^\s*%/.test(text.sliceString(0, 200)) ? glsl : rustWithGlsl);
  /** @param {EditorState} state @param {import("@codemirror/state").Text} text */
  const change = (state, text) => (compartment.get(state) === wanted(text) ? null : { effects: compartment.reconfigure(wanted(text)) });
  // A cell learns its language from the kernel, after its editor is made.
  const followModel = ViewPlugin.define((view) => {
    const update = () => queueMicrotask(() => view.dispatch(change(view.state, view.state.doc) ?? {}));
    model.mimeTypeChanged.connect(update);
    update();
    return { destroy: () => void model.mimeTypeChanged.disconnect(update) };
  });
  const followText = EditorState.transactionExtender.of((edit) => (edit.docChanged ? change(edit.startState, edit.newDoc) : null));
  return [Prec.highest(compartment.of(none)), followModel, followText];
};
