// Gives the place and the colour of the pixel under the pointer, and takes a click on it.

import { LiveView } from "../../src/renderer/page/player/view.js";
import { element } from "../../src/renderer/page/player/widgets.js";
import { inspect } from "./inspector.js";

/**
 * `place` is from the bottom left. It is missing where the PNG has more in it than the picture.
 * @typedef {{ cell: any, output: HTMLElement, png: string, view: LiveView | undefined, place: number[] | null, color: number[],
 *   click: "Click" | "Alt+click" | null }} Pixel
 */

const DRAG_PIXELS = 4;
const reader = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
reader.globalCompositeOperation = "copy";

/** @param {import("@jupyterlab/notebook").NotebookPanel} panel @param {MouseEvent} event @returns {Pixel | null} */
const pixelUnder = (panel, event) => {
  const path = /** @type {HTMLElement[]} */ (event.composedPath());
  const [picture, output] = [path[0], path.find((node) => node.classList?.contains("jp-OutputArea-child"))];
  const isImage = picture instanceof HTMLImageElement && picture.src.startsWith("data:image/png");
  if (!output || !(isImage || picture instanceof HTMLCanvasElement) || panel.model?.defaultKernelLanguage !== "rust") return null;
  const cell = /** @type {any} */ (panel.content.widgets.find(({ node }) => node.contains(output)));
  const data = cell?.model.outputs?.get(cell.outputArea.widgets.findIndex((/** @type {any} */ { node }) => node === output))?.data ?? {};
  const [title] = String(data["text/plain"] ?? "").split("\n");
  const [width, height] = isImage ? [picture.naturalWidth, picture.naturalHeight] : [picture.width, picture.height];
  // A page can read only the first frame of an animation.
  if (!title || !width || title.startsWith("animation")) return null;
  const box = picture.getBoundingClientRect();
  const [x, row] = [[event.clientX - box.left, box.width, width], [event.clientY - box.top, box.height, height]].map(([at, shown, size]) =>
    Math.min(Math.max(Math.floor((at / shown) * size), 0), size - 1),
  );
  reader.drawImage(picture, -x, -row);
  const isWhole = title.includes(` ${width}×${height}`) && /^(canvas|live view) /.test(title);
  const hasPlace = isWhole || !isImage || picture.closest(".shaderbook-tile");
  const view = path.find((node) => node instanceof LiveView);
  return {
    cell,
    output,
    view,
    png: String(data["image/png"]),
    place: hasPlace ? [x, height - 1 - row] : null,
    color: [...reader.getImageData(0, 0, 1, 1).data],
    // A plain click belongs to a picture that takes the pointer or the keys.
    click: isWhole ? (picture.hasAttribute("role") ? "Alt+click" : "Click") : null,
  };
};

/** @param {Pixel} pixel */
const describe = ({ place, color, click }) => {
  const swatch = element("span", { className: "shaderbook-swatch" });
  swatch.style.background = `rgb(${color.slice(0, 3).join(" ")} / ${color[3] / 255})`;
  // A PNG's colours are not multiplied by its alpha, and a canvas's are.
  const text = `${place ? `(${place.join(", ")}) is ` : ""}(${color.join(", ")})${color[3] % 255 ? " in the page" : ""}`;
  return [element("div", {}, swatch, text), ...(click ? [element("small", {}, `${click} for its history and trace`)] : [])];
};

/** @param {import("@jupyterlab/notebook").NotebookPanel} panel */
export const followPixels = (panel) => {
  const tip = element("div", { className: "shaderbook-tip", role: "tooltip" });
  let pressedAt = [0, 0];
  const hide = () => tip.remove();
  panel.node.addEventListener("pointermove", (event) => {
    const pixel = event.buttons ? null : pixelUnder(panel, event);
    hide();
    if (!pixel) return;
    tip.replaceChildren(...describe(pixel));
    document.body.append(tip);
    Object.assign(tip.style, { left: `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth)}px`, top: `${event.clientY + 18}px` });
  });
  for (const kind of ["pointerleave", "scroll", "keydown"]) panel.node.addEventListener(kind, hide, { capture: kind !== "pointerleave" });
  panel.disposed.connect(hide);
  panel.node.addEventListener("pointerdown", ({ clientX, clientY }) => (pressedAt = [clientX, clientY]), { capture: true });
  // A click event would round the place, and so miss the pixel that the tip names.
  panel.node.addEventListener("pointerup", (event) => {
    if (event.button) return;
    const [pixel, moved] = [pixelUnder(panel, event), Math.hypot(event.clientX - pressedAt[0], event.clientY - pressedAt[1])];
    if (pixel?.click && moved < DRAG_PIXELS && (event.altKey || pixel.click === "Click")) inspect(panel, pixel);
  });
};
