// Plays a live view from its data. No markup or script of the file's reaches the page, so it needs no trust.

import { Widget } from "@lumino/widgets";

import { LiveView } from "../../src/renderer/page/player/view.js";
import { element } from "../../src/renderer/page/player/widgets.js";

const VIEW_TYPE = "application/vnd.shaderbook.view.v1";
const TAG = "shaderbook-view";
customElements.define(TAG, LiveView);

class ViewOutput extends Widget {
  /** @param {import("@jupyterlab/rendermime").IRenderMime.IMimeModel} model */
  async renderModel({ data, trusted }) {
    const text = (/** @type {string} */ type) => [data[type] ?? ""].flat().join("");
    const view = element(TAG, {}, element("img", { src: `data:image/png;base64,${text("image/png")}`, alt: text("text/plain") }));
    // The notebook holds the data once, where a page without the extension needs it.
    view.dataset.scene = /data-scene="([^"]*)"/.exec(text("text/html"))?.[1] ?? "";
    view.toggleAttribute("data-waits", !trusted);
    this.addClass("shaderbook-output");
    this.node.replaceChildren(view, ...text(VIEW_TYPE).split("\n").filter(Boolean).map((line) => element("p", {}, line)));
  }
}

/** @type {import("@jupyterlab/rendermime").IRenderMime.IRendererFactory} */
export const viewRenderer = {
  safe: true,
  mimeTypes: [VIEW_TYPE],
  // HTML has 50, and the lowest wins.
  defaultRank: 40,
  createRenderer: () => new ViewOutput(),
};
