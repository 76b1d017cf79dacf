// Lays out the controls of the variant that is shown, and binds those that live on its canvas.

import { followKeyboard } from "./keyboard.js";
import { followMouse, followOrbit } from "./pointer.js";
import { choiceRow, colorRow, element, numberRow, timeRow } from "./widgets.js";

/**
 * @typedef {import("./pointer.js").Stage & { state: import("./state.js").State, redraw(): void, release(): void }} Host
 * @typedef {import("./widgets.js").Row} Row
 */

/** @param {Host} host @param {() => void} change */
const changing = (host, change) => () => {
  change();
  host.redraw();
};

/** @param {Host} host @returns {Row[]} */
export const parameterRows = (host) =>
  host.state.panel.parameters.map((parameter, at) =>
    choiceRow(parameter, () => host.state.choices[at], (choice) => changing(host, () => (host.state.choices[at] = choice))()),
  );

/** @param {Host} host @param {Control} control @returns {Row[]} */
const controlRows = (host, control) => {
  const { kind, label, start } = control;
  if (kind === "color") return [colorRow(label, () => host.get(control), (value) => host.set(control, value))];
  if (!kind.slider) return [];
  return start.map((_, at) => {
    const set = (/** @type {number} */ value) => host.set(control, host.get(control).map((part, other) => (other === at ? value : part)));
    return numberRow(start.length > 1 ? `${label}.${"xyzw"[at]}` : label, kind.slider, () => host.get(control)[at], set);
  });
};

// Gives what to tell the reader.
/** @param {Host} host @param {Control} control */
const bind = (host, control) => {
  switch (control.kind) {
    case "orbit":
      followOrbit(host, control);
      return control.zooms ? "Drag to turn it. Click it, and the wheel zooms." : "Drag to turn it.";
    case "mouse":
      followMouse(host, control);
      return control.start.length === 2 ? "It follows the pointer." : "Drag on it.";
    case "keyboard":
      followKeyboard(host, control);
      return "Click it, then type.";
    default:
      return [];
  }
};

/** @param {Host} host @returns {Row} */
const footer = (host) => {
  const { state } = host;
  const button = (/** @type {string} */ text, /** @type {string} */ title, /** @type {() => void} */ change) =>
    element("button", { type: "button", title, onclick: changing(host, change) }, text);
  const play = button("", "", () => (state.playing = !state.playing));
  const restart = button("Restart", "Back to time 0", () => ((state.time = 0), host.release()));
  const reset = button("Reset", "Back to what the cell drew", () => (state.reset(), host.release()));
  const [count, hints] = [element("output", { ariaLive: "off" }), new Set(state.controls.flatMap((control) => bind(host, control)))];
  const parts = [...(state.moves ? [play, restart] : []), reset, ...(state.isSimulation ? [count] : []), element("small", {}, [...hints].join(" "))];
  const update = () => {
    // Replacing the text under a pressed pointer would lose the click in some browsers.
    const text = state.playing ? "Pause" : "Play";
    if (play.textContent !== text) play.textContent = text;
    count.textContent = `frame ${state.frames}`;
  };
  return { node: element("footer", {}, ...parts), update };
};

/** @param {Host} host @returns {Row[]} */
export const variantRows = (host) => {
  const { state } = host;
  // A simulation cannot jump, since each frame comes from the last.
  const seek = (/** @type {number} */ time) => changing(host, () => Object.assign(state, { time, playing: false }))();
  const clock = state.moves && !state.isSimulation ? [timeRow(() => state.time, seek)] : [];
  return [...state.controls.flatMap((control) => controlRows(host, control)), ...clock, footer(host)];
};
