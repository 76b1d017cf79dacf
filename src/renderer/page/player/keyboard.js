// Keeps Shadertoy's three rows of keys: held, pressed in this frame, and toggled.

// JupyterLab keeps Shift+Enter, Ctrl+S, Esc and their like, whatever has the focus.
/** @param {KeyboardEvent} event */
export const isForPage = ({ key, ctrlKey, metaKey, shiftKey, altKey }) => ctrlKey || metaKey || key === "Escape" || key === "Tab" || (key === "Enter" && (shiftKey || altKey));

/** @param {import("./pointer.js").Stage} stage @param {Control} control */
export const followKeyboard = (stage, control) => {
  const { canvas } = stage;
  const keys = () => Object.assign(Array(3 * 256).fill(0), stage.get(control));
  /** @param {KeyboardEvent} event @param {number} level */
  const hold = (event, level) => {
    // Shaders know keys by their legacy codes.
    const [code, now] = [event.keyCode & 255, keys()];
    if (!isForPage(event)) event.preventDefault();
    if (level && !now[code]) {
      [now[256 + code], now[512 + code]] = [255, 255 - now[512 + code]];
      stage.afterFrame.push(() => stage.set(control, keys().fill(0, 256, 512)));
    }
    now[code] = level;
    stage.set(control, now);
  };
  canvas.addEventListener("keydown", (event) => hold(event, 255), { capture: true });
  canvas.addEventListener("keyup", (event) => hold(event, 0));
  canvas.addEventListener("blur", () => stage.set(control, keys().fill(0, 0, 256)));
  Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: "takes the keyboard" });
};
