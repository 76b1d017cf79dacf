// The element that plays a scene, and its controls. `tag` is the element's name.

import { Machine } from "./machine.js";
import { bytesOf, context } from "./objects.js";
import { followMouse, followOrbit } from "./pointer.js";

/** @param {string} name @param {object} properties @param {(Node | string)[]} children @returns {any} */
const element = (name, properties, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
};

class LiveView extends HTMLElement {
  visible = false;
  playing = false;
  /** @type {Machine | null} */
  machine = null;
  /** @type {Promise<Scene> | null} */
  scene = null;
  /** @type {HTMLCanvasElement} */
  canvas = element("canvas", { style: "display:block;max-width:100%" });
  /** @type {((seconds: number) => void)[]} */
  tickers = [];
  // Each ends something that lasts for one frame, such as a click.
  /** @type {(() => void)[]} */
  afterFrame = [];
  request = 0;
  lastTime = 0;
  observer = new IntersectionObserver((entries) => this.setVisible(entries[entries.length - 1].isIntersecting));

  connectedCallback() {
    this.style.display = "block";
    // Keeps JupyterLab's shortcuts off the arrow keys.
    this.dataset.lmSuppressShortcuts = "true";
    this.observer.observe(this);
  }

  disconnectedCallback() {
    this.observer.disconnect();
    this.setVisible(false);
  }

  // Off screen, a view does no work, and holds no GL objects unless they are a simulation's state.
  /** @param {boolean} visible */
  setVisible(visible) {
    this.visible = visible;
    this.lastTime = 0;
    if (visible) this.redraw();
    else if (!this.isConnected || !this.machine?.scene.feedback.length) this.release();
  }

  release() {
    this.machine?.objects.release();
    this.machine = null;
  }

  async load() {
    const stream = new Blob([bytesOf(this.dataset.scene ?? "")]).stream().pipeThrough(new DecompressionStream("deflate"));
    return /** @type {Scene} */ (await new Response(stream).json());
  }

  redraw() {
    this.request ||= requestAnimationFrame(async (time) => {
      try {
        const scene = await (this.scene ??= this.load());
        this.request = 0;
        if (this.visible) this.frame(scene, time);
      } catch (error) {
        this.release();
        this.title = `Showing a still picture: ${error}`;
        this.shadowRoot?.replaceChildren(element("slot", {}));
      }
    });
  }

  /** @param {Scene} scene @param {number} time */
  frame(scene, time) {
    if (this.machine?.gl !== context()) this.machine = new Machine(scene);
    const advance = this.playing && this.lastTime > 0;
    if (advance) for (const tick of this.tickers) tick((time - this.lastTime) / 1000);
    this.lastTime = this.playing ? time : 0;
    const { width, height } = this.machine.pass(scene.shown);
    if (!this.shadowRoot) Object.assign(this.canvas, { width, height });
    this.machine.render(this.canvas, advance);
    for (const end of this.afterFrame.splice(0)) end();
    if (!this.shadowRoot) this.attachShadow({ mode: "open" }).append(this.canvas, ...this.panel(scene));
    if (this.playing) this.redraw();
  }

  /** @param {Scene} scene */
  panel({ controls, feedback }) {
    const row = (/** @type {(Node | string)[]} */ ...parts) => element("label", { style: "display:flex;gap:0.6em;align-items:center;margin-top:0.3em" }, ...parts);
    const rows = controls.map((control) => {
      const output = element("output", { style: "font-variant-numeric:tabular-nums" });
      const shown = (/** @type {number[]} */ value) => (control.kind === "keyboard" ? [] : value);
      const show = (/** @type {number[]} */ value) => (output.textContent = shown(value).map((part) => Number(part.toPrecision(4))).join(", "));
      show(control.start);
      const input = this.input(control, (value) => {
        show((control.value = value));
        this.redraw();
      });
      return row(control.label, input, output);
    });
    if (this.tickers.length || feedback.length) {
      const button = element("button", { type: "button", style: "margin-top:0.3em;min-width:4.5em" });
      const play = (/** @type {boolean} */ playing) => {
        this.playing = playing;
        button.textContent = playing ? "Pause" : "Play";
        this.redraw();
      };
      button.onclick = () => play(!this.playing);
      play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
      rows.push(button);
    }
    return rows;
  }

  /** @param {Control} control @param {(value: number[]) => void} set @returns {Node | string} */
  input(control, set) {
    const { kind, start } = control;
    const current = () => control.value ?? start;
    if (kind.slider) {
      const { min, max, whole } = kind.slider;
      const sliders = start.map((value, at) => {
        const slider = element("input", { type: "range", min, max, step: whole ? 1 : "any", style: `width:${start.length > 1 ? 7 : 14}em` });
        if (start.length > 1) slider.ariaLabel = `${control.label}.${"xyzw"[at]}`;
        return Object.assign(slider, { value, oninput: () => set(current().map((part, other) => (other === at ? slider.valueAsNumber : part))) });
      });
      return element("span", {}, ...sliders);
    }
    if (kind === "color") {
      const hex = start.slice(0, 3).map((part) => Math.round(Math.min(Math.max(part, 0), 1) * 255).toString(16).padStart(2, "0"));
      const picker = element("input", { type: "color", value: `#${hex.join("")}` });
      picker.oninput = () => set([...[1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16) / 255), ...start.slice(3)]);
      return picker;
    }
    if (kind === "time" || kind === "frame") {
      this.tickers.push((seconds) => set([...start.slice(0, -1), current()[start.length - 1] + (kind === "time" ? seconds : 1)]));
      return "";
    }
    if (kind === "keyboard") return this.listen(set);
    const stage = { canvas: this.canvas, afterFrame: this.afterFrame, set: (/** @type {Control} */ _, /** @type {number[]} */ value) => set(value) };
    (kind === "orbit" ? followOrbit : followMouse)(stage, control);
    return kind === "orbit" ? " (drag to turn)" : " (follows the pointer)";
  }

  // Keeps Shadertoy's three rows of keys: held, pressed in this frame, and toggled.
  /** @param {(value: number[]) => void} set */
  listen(set) {
    const keys = Array(3 * 256).fill(0);
    // Shaders know keys by their legacy codes.
    const hold = (/** @type {KeyboardEvent} */ event, /** @type {number} */ level) => {
      const code = event.keyCode & 255;
      if (event.key !== "Tab" && !event.ctrlKey && !event.metaKey) event.preventDefault();
      if (level && !keys[code]) {
        [keys[256 + code], keys[512 + code]] = [255, 255 - keys[512 + code]];
        this.afterFrame.push(() => set(keys.fill(0, 256, 512)));
      }
      keys[code] = level;
      set(keys);
    };
    this.canvas.addEventListener("keydown", (event) => hold(event, 255), { capture: true });
    this.canvas.addEventListener("keyup", (event) => hold(event, 0));
    this.canvas.addEventListener("blur", () => set(keys.fill(0, 0, 256)));
    Object.assign(this.canvas, { tabIndex: 0, role: "application", ariaLabel: "takes the keyboard" });
    return " (click the picture, then type)";
  }
}

if (!customElements.get(tag)) customElements.define(tag, LiveView);
