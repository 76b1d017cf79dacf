// The rows of a panel: a name, an input and a value. All text goes in as text.

/**
 * `update` makes it show what `get` gives.
 * @typedef {{ node: HTMLElement, update(): void }} Row
 */

/** @param {string} name @param {object} properties @param {(Node | string)[]} children @returns {any} */
export const element = (name, properties, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
};

/** @param {string} name @param {HTMLElement} input @param {() => string} show Sets the input, and gives the value's text. @returns {Row} */
const row = (name, input, show) => {
  const output = element("output", { ariaLive: "off" });
  input.ariaLabel = name || "picture";
  const update = () => {
    const text = show();
    if (output.textContent !== text) output.textContent = text;
  };
  return { node: element("label", {}, element("span", {}, name), input, output), update };
};

/** @param {string} name @param {{ min: number, max: number, whole: boolean }} range @param {() => number} get @param {(value: number) => void} set */
export const numberRow = (name, { min, max, whole }, get, set) => {
  // A thousand steps are finer than a slider's pixels, and the shader gets just the number that is shown.
  const decimals = whole ? 0 : Math.min(Math.max(Math.ceil(3 - Math.log10(max - min)), 0), 100);
  const input = element("input", { type: "range", min, max, step: whole ? 1 : "any" });
  const rounded = (/** @type {number} */ value) => Number(value.toFixed(decimals));
  input.oninput = () => set([min, max].includes(input.valueAsNumber) ? input.valueAsNumber : Math.min(Math.max(rounded(input.valueAsNumber), min), max));
  return row(name, input, () => {
    const value = (input.value = get());
    // A recorded float has noise past its seventh digit.
    return String(value === rounded(value) ? value : Number(value.toPrecision(7)));
  });
};

/** @param {string} name @param {() => number[]} get @param {(value: number[]) => void} set */
export const colorRow = (name, get, set) => {
  const input = element("input", { type: "color" });
  input.oninput = () => set([...[1, 3, 5].map((at) => parseInt(input.value.slice(at, at + 2), 16) / 255), ...get().slice(3)]);
  return row(name, input, () => {
    const parts = get().slice(0, 3);
    const hex = `#${parts.map((part) => Math.round(Math.min(Math.max(part, 0), 1) * 255).toString(16).padStart(2, "0")).join("")}`;
    if (input.value !== hex) input.value = hex;
    return parts.map((part) => part.toFixed(2)).join(", ");
  });
};

/** @param {Parameter} parameter @param {() => number} get @param {(choice: number) => void} set */
export const choiceRow = ({ name, widget, values }, get, set) => {
  if (widget === "tickBox") {
    const box = element("input", { type: "checkbox", onchange: () => set(values.indexOf(String(box.checked))) });
    return row(name, box, () => ((box.checked = values[get()] === "true"), ""));
  }
  if (widget === "menu") {
    const menu = element("select", { onchange: () => set(menu.selectedIndex) }, ...values.map((value) => element("option", {}, value)));
    return row(name, menu, () => (menu.selectedIndex !== get() && (menu.selectedIndex = get()), ""));
  }
  const slider = element("input", { type: "range", max: values.length - 1, oninput: () => set(slider.valueAsNumber) });
  return row(name, slider, () => (slider.ariaValueText = values[(slider.value = get())]));
};

/** @param {() => number} get @param {(seconds: number) => void} set */
export const timeRow = (get, set) => {
  const slider = element("input", { type: "range", max: 10, step: "any", oninput: () => set(Number(slider.valueAsNumber.toFixed(2))) });
  return row("time", slider, () => {
    while (get() > Number(slider.max)) slider.max *= 2;
    slider.value = get();
    return `${get().toFixed(2)} s`;
  });
};
