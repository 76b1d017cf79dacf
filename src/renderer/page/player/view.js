// The element that plays a panel. Its children are the still. With `data-waits`, it starts only on a click.

import { isForPage } from "./keyboard.js";
import { Machine } from "./machine.js";
import { bytesOf, context, paint } from "./objects.js";
import { parameterRows, variantRows } from "./panel.js";
import { State } from "./state.js";
import { STYLE } from "./style.js";
import { element } from "./widgets.js";

// JupyterLab moves a cell by making its outputs anew. For that long, a view's state waits here under its data.
/** @type {Map<string, State>} */
const parked = new Map();
const PARKED_MILLISECONDS = 500;

/** @param {string} packed @returns {Promise<Panel>} */
const unpack = async (packed) => {
  const stream = new Blob([bytesOf(packed)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const panel = await new Response(stream).json();
  if (panel.version !== 1) throw new Error("it needs a newer shaderbook");
  return panel;
};

export class LiveView extends HTMLElement {
  visible = false;
  stopped = false;
  /** @type {State} */
  state = /** @type {any} */ (null);
  /** @type {Machine | null} */
  machine = null;
  /** @type {HTMLCanvasElement} */
  canvas = element("canvas", {});
  /** @type {(() => void)[]} */
  afterFrame = [];
  /** @type {import("./widgets.js").Row[][]} */
  rows = [];
  // The variant that the rows and the canvas were made for.
  /** @type {object | null} */
  laidOut = null;
  request = 0;
  lastTime = 0;
  observer = new IntersectionObserver((entries) => this.setVisible(entries[entries.length - 1].isIntersecting));
  root = this.attachShadow({ mode: "open" });

  connectedCallback() {
    if (!this.root.hasChildNodes()) {
      this.showStill();
      this.addEventListener("keydown", (event) => this.shareKey(event));
      this.addEventListener("focusout", () => this.removeAttribute("data-lm-suppress-shortcuts"));
      if ("waits" in this.dataset) this.waitForClick();
      setTimeout(() => this.takeParkedState());
    }
    if (parked.get(this.packed) === this.state) parked.delete(this.packed);
    this.observer.observe(this);
  }

  disconnectedCallback() {
    this.observer.disconnect();
    this.setVisible(false);
    if (!this.state) return;
    parked.set(this.packed, this.state);
    setTimeout(() => parked.get(this.packed) === this.state && parked.delete(this.packed), PARKED_MILLISECONDS);
  }

  /** @param {KeyboardEvent} event */
  shareKey(event) {
    this.toggleAttribute("data-lm-suppress-shortcuts", !isForPage(event));
    if (event.key !== "Escape") return;
    /** @type {HTMLElement | null} */ (this.root.activeElement)?.blur();
    /** @type {HTMLElement | null} */ (this.closest(".jp-Cell"))?.focus({ preventScroll: true });
  }

  get packed() {
    return this.dataset.scene ?? "";
  }

  takeParkedState() {
    const state = parked.get(this.packed);
    if (!state || this.laidOut) return;
    parked.delete(this.packed);
    Object.assign(this, { state, stopped: false }).redraw();
  }

  /** @param {Node[]} beneath */
  showStill(...beneath) {
    this.root.replaceChildren(element("style", {}, STYLE), element("slot", {}), element("section", {}, element("footer", {}, ...beneath)));
  }

  waitForClick() {
    const onclick = () => Object.assign(this, { stopped: false }).redraw();
    this.showStill(element("button", { type: "button", onclick }, "Start"), element("small", {}, "This notebook is not trusted, so its shader waits for you."));
    this.stopped = true;
  }

  // Off screen, a view does no work, and holds no GL objects unless they are a simulation's state.
  /** @param {boolean} visible */
  setVisible(visible) {
    this.visible = visible;
    this.lastTime = 0;
    if (visible) this.redraw();
    else if (!this.isConnected || !this.state?.isSimulation) this.release();
  }

  release() {
    this.machine?.objects.release();
    this.machine = null;
  }

  /** @param {Control} control */
  get(control) {
    return this.state.movedValue(control) ?? control.start;
  }

  /** @param {Control} control @param {number[]} value */
  set(control, value) {
    this.state.values.set(this.state.keyOf(control), value);
    this.redraw();
  }

  redraw() {
    if (this.stopped) return;
    this.request ||= requestAnimationFrame(async (time) => {
      try {
        const panel = this.state?.panel ?? (await unpack(this.packed));
        this.state ??= new State(panel);
        const { variant } = this.state;
        const picture = "png" in variant ? await createImageBitmap(new Blob([bytesOf(variant.png)])) : null;
        this.request = 0;
        if (variant !== this.state.variant) this.redraw();
        else if (this.visible) this.frame(picture, time);
      } catch (error) {
        this.fail(error);
      }
    });
  }

  /** @param {unknown} error */
  fail(error) {
    // A view that has played, and then lost its context, starts again in a new one.
    const mayGoOn = this.laidOut && this.machine?.gl.isContextLost();
    this.release();
    this.request = 0;
    if (mayGoOn) return this.redraw();
    this.stopped = true;
    this.showStill(element("small", {}, `This is a still, because ${error instanceof Error ? error.message : error}.`));
  }

  /** @param {ImageBitmap | null} picture @param {number} time */
  frame(picture, time) {
    const { state } = this;
    const canvas = state.variant === this.laidOut ? this.canvas : element("canvas", {});
    if (picture) paint(canvas, picture);
    else this.render(/** @type {Scene} */ (state.variant), canvas, time);
    for (const end of this.afterFrame.splice(0)) end();
    if (canvas !== this.canvas) this.layOut(canvas);
    for (const row of this.rows.flat()) row.update();
    if (state.playing && state.moves) this.redraw();
  }

  /** @param {Scene} scene @param {HTMLCanvasElement} canvas @param {number} time */
  render(scene, canvas, time) {
    const { state } = this;
    if (this.machine?.gl !== context() || this.machine.scene !== scene) {
      this.release();
      this.machine = new Machine(scene, state.panel.resources, (control) => state.movedValue(control));
      // Its buffers are gone, and its shaders fill them at frame 0.
      if (state.isSimulation) state.seconds = state.frames = 0;
    }
    const advance = state.playing && state.moves && this.lastTime > 0 && this.machine.frames > 0;
    if (advance) [state.seconds, state.frames] = [state.seconds + (time - this.lastTime) / 1000, state.frames + 1];
    this.lastTime = state.playing ? time : 0;
    this.machine.render(canvas, advance);
  }

  // The parameters' rows stay in the page, so that a drag on one goes on.
  /** @param {HTMLCanvasElement} canvas */
  layOut(canvas) {
    if (!this.laidOut) {
      this.rows = [parameterRows(this), []];
      this.root.replaceChildren(element("style", {}, STYLE), this.canvas, element("section", {}, ...this.rows[0].map(({ node }) => node)));
    }
    this.canvas.replaceWith(canvas);
    for (const { node } of this.rows[1]) node.remove();
    Object.assign(this, { canvas, laidOut: this.state.variant });
    this.rows[1] = variantRows(this);
    this.root.querySelector("section")?.append(...this.rows[1].map(({ node }) => node));
  }
}
