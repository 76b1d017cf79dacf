// Shows a pixel's history and trace under its picture, and makes a cell of them when asked.

import { NotebookActions } from "@jupyterlab/notebook";
import { MimeModel } from "@jupyterlab/rendermime";

import { element } from "../../src/renderer/page/player/widgets.js";
import { ask } from "./kernel.js";

/**
 * @typedef {import("./pixels.js").Pixel} Pixel
 * @typedef {import("@jupyterlab/notebook").NotebookPanel} NotebookPanel
 */

const UNKNOWN = "The kernel knows only the last picture that each cell has drawn since it started. Run this cell, and click again.";
const MOVED = "This is about the picture as its cell drew it, which is not what the view shows now.";

// Only a `%%shader` cell can be drawn at another time, and a simulation runs on the page's own clock.
/** @param {Pixel} pixel */
const momentOf = ({ view, cell }) => {
  const state = view?.state;
  if (!view || !state) return { option: "", isMoved: false };
  state.playing = false;
  const hasTime = state.moves && !state.isSimulation && /^\s*%%shader/.test(cell.model.sharedModel.getSource());
  if (hasTime) state.time = Number(state.time.toFixed(2));
  view.redraw();
  const isMoved = state.values.size > 0 || state.isSimulation || (!hasTime && state.seconds !== 0);
  return { option: hasTime ? ` time=${Number(state.time.toFixed(2))}` : "", isMoved };
};

/** @param {NotebookPanel} panel @param {any} data */
const rendered = ({ content: { rendermime } }, data) => {
  // It comes straight from the kernel, as a cell's output does.
  const renderer = rendermime.createRenderer(rendermime.preferredMimeType(data, "any") ?? "text/plain");
  renderer.renderModel(new MimeModel({ data, trusted: true }));
  return renderer.node;
};

/** @param {NotebookPanel} panel @param {any} cell @param {string} source */
const runBelow = ({ content, sessionContext }, cell, source) => {
  const at = content.widgets.indexOf(cell) + 1;
  content.model?.sharedModel.insertCell(at, { cell_type: "code", source, metadata: { trusted: true } });
  content.deselectAll();
  content.activeCellIndex = at;
  NotebookActions.run(content, sessionContext);
};

/** @param {NotebookPanel} panel @param {Pixel} pixel */
export const inspect = async (panel, pixel) => {
  const { cell, output, png, place } = pixel;
  const { option, isMoved } = momentOf(pixel);
  const lines = ["explain", "trace"].map((name) => `%${name} ${place?.join(" ")}${option}`);
  const about = (/** @type {string[]} */ lines, /** @type {boolean} */ keep) => ask(panel, { about: { cell: cell.model.id, png, lines, keep } });
  const button = (/** @type {string} */ text, /** @type {() => void} */ onclick) => element("button", { type: "button", onclick }, text);
  const [header, waiting] = [element("header", {}, element("b", {}, `Pixel (${place?.join(", ")})`)), element("p", {}, "Asking the kernel…")];
  const box = element("div", { className: "shaderbook-inspector" }, header, waiting);
  header.append(button("Close", () => box.remove()));
  panel.node.querySelector(".shaderbook-inspector")?.remove();
  output.querySelector(".jp-OutputArea-output")?.append(box);

  const answers = /** @type {{ ok: boolean, data: any }[] | undefined} */ ((await about(lines, false))?.answers);
  if (!answers) return void waiting.replaceChildren(UNKNOWN);
  waiting.replaceWith(...(isMoved ? [element("p", {}, MOVED)] : []), ...answers.map(({ data }) => rendered(panel, data)));
  const kept = lines.filter((_, at) => answers[at].ok).join("\n");
  const keep = async () => {
    // The new cell is about the last picture, as it will be in every later run.
    if (!(await about([], true))?.answers) return box.replaceChildren(header, element("p", {}, UNKNOWN));
    box.remove();
    runBelow(panel, cell, kept);
  };
  if (kept) header.lastChild.before(button("Keep as a cell", keep));
};
