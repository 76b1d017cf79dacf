// A slider over pictures. `tag` is the element's name, and data-frames holds an <img> for each picture.

if (!customElements.get(tag)) {
  customElements.define(
    tag,
    class extends HTMLElement {
      connectedCallback() {
        if (this.shadowRoot) return;
        const template = document.createElement("template");
        template.innerHTML = this.dataset.frames ?? "";
        const frames = [...template.content.querySelectorAll("img")];
        const picture = document.createElement("img");
        const label = document.createElement("label");
        const value = document.createElement("output");
        const slider = Object.assign(document.createElement("input"), { type: "range", max: String(frames.length - 1), value: "0" });
        const show = () => {
          const frame = frames[slider.valueAsNumber];
          picture.src = frame.src;
          picture.alt = value.textContent = slider.ariaValueText = frame.alt;
        };
        slider.addEventListener("input", show);
        picture.style.maxWidth = "100%";
        label.style.cssText = "display:flex;gap:0.6em;align-items:center";
        label.append(slider, value);
        // Keeps JupyterLab's shortcuts off the arrow keys.
        this.dataset.lmSuppressShortcuts = "true";
        this.attachShadow({ mode: "open" }).append(picture, label);
        show();
      }
    },
  );
}
