// Binds the mouse or an orbit to the pointer and to the keys that stand in for it.

/**
 * `afterFrame` takes what ends something that lasts for one frame, such as a click.
 * @typedef {{ canvas: HTMLCanvasElement, get(control: Control): number[], set(control: Control, value: number[]): void,
 *   afterFrame: (() => void)[] }} Stage
 */

/** @param {HTMLCanvasElement} canvas @param {PointerEvent} event */
const placeOf = (canvas, event) => {
  const box = canvas.getBoundingClientRect();
  return [((event.clientX - box.left) / box.width) * canvas.width, ((box.bottom - event.clientY) / box.height) * canvas.height];
};

/** @param {HTMLCanvasElement} canvas @param {string} description @param {Record<string, () => void>} keys */
const takeInput = (canvas, description, keys) => {
  Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: description });
  canvas.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, event.key) || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });
};

/** @param {(right: number, up: number) => void} move */
const arrows = (move) => ({
  ArrowLeft: () => move(-10, 0),
  ArrowRight: () => move(10, 0),
  ArrowUp: () => move(0, 10),
  ArrowDown: () => move(0, -10),
});

/** @param {Stage} stage @param {Control} control */
export const followMouse = (stage, control) => {
  const [{ canvas }, { length }] = [stage, control.start];
  const current = () => stage.get(control);
  const place = (/** @type {number[]} */ at) => stage.set(control, [...at, ...current().slice(2)]);
  // Shadertoy marks the end of a click, and of a drag, by a minus sign.
  const negate = (/** @type {number} */ first) => stage.set(control, current().map((part, at) => (at < first ? part : -Math.abs(part))));
  canvas.addEventListener("pointerdown", (event) => {
    // In JupyterLab, that asks about the pixel.
    if (event.altKey) return;
    canvas.setPointerCapture(event.pointerId);
    stage.set(control, [...placeOf(canvas, event), ...placeOf(canvas, event)].slice(0, length));
    stage.afterFrame.push(() => negate(3));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (length === 2 || canvas.hasPointerCapture(event.pointerId)) place(placeOf(canvas, event));
  });
  canvas.addEventListener("lostpointercapture", () => negate(2));
  takeInput(canvas, `${control.label}: drag, or use the arrow keys`, arrows((right, up) => place([current()[0] + right, current()[1] + up])));
  canvas.style.cursor = "crosshair";
};

/** @param {Stage} stage @param {Control} control */
export const followOrbit = (stage, control) => {
  const { canvas } = stage;
  const move = (/** @type {number} */ right, /** @type {number} */ up, factor = 1) => {
    const [yaw, pitch, zoom] = stage.get(control);
    stage.set(control, [yaw + right / 100, pitch - up / 100, control.zooms ? Math.min(Math.max(zoom * factor, 0.01), 100) : 1]);
  };
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  const spread = () => {
    const [[x, y], [otherX, otherY]] = pointers.values();
    return Math.max(Math.hypot(x - otherX, y - otherY), 1);
  };
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(canvas, event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [last, now] = [pointers.get(event.pointerId), placeOf(canvas, event)];
    if (!last) return;
    const before = pointers.size > 1 && spread();
    pointers.set(event.pointerId, now);
    if (before) move(0, 0, spread() / before);
    else move(now[0] - last[0], now[1] - last[1]);
  });
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  // The wheel scrolls the page until the picture is clicked. A pinch on a touchpad comes with Ctrl.
  canvas.addEventListener("wheel", (event) => {
    if (!control.zooms || !(event.ctrlKey || canvas.matches(":focus"))) return;
    event.preventDefault();
    move(0, 0, 2 ** (-event.deltaY / (event.deltaMode ? 12 : 400)));
  }, { passive: false });
  const zoom = (/** @type {number} */ factor) => () => move(0, 0, factor);
  takeInput(canvas, `${control.label}: drag, or use the arrow keys`, { ...arrows(move), "+": zoom(1.25), "=": zoom(1.25), "-": zoom(0.8) });
  canvas.style.cursor = "grab";
};
