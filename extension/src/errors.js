// Underlines a shader's errors as one types.

import { linter } from "@codemirror/lint";

import { ask } from "./kernel.js";
import { isRust } from "./language.js";

const PAUSE_MILLISECONDS = 400;

/** @param {import("@jupyterlab/codeeditor").CodeEditor.IModel} model @param {import("@jupyterlab/notebook").INotebookTracker} notebooks */
export const underlineErrors = (model, notebooks) => {
  /** @type {string | null} */
  let opened = model.sharedModel.getSource();
  /** @param {import("@codemirror/view").EditorView} view @returns {Promise<import("@codemirror/lint").Diagnostic[]>} */
  const check = async (view) => {
    const [code, panel] = [view.state.doc.toString(), notebooks.find(({ node }) => node.contains(view.dom))];
    // Opening a notebook compiles nothing, as it may not be trusted.
    if (code === opened || !view.hasFocus) return [];
    opened = null;
    if (!panel || !isRust(model) || !/^\s*%%|#version/.test(code)) return [];
    const marks = /** @type {{ from: number, to: number, message: string }[]} */ ((await ask(panel, { check: code }))?.marks ?? []);
    return marks.map((mark) => ({ ...mark, severity: "error" }));
  };
  return linter(check, { delay: PAUSE_MILLISECONDS });
};
