// Colours come from the page's text, so that they suit a light theme and a dark one.

export const STYLE = `
:host { display: block; }
::slotted(p) { display: none; }
canvas { display: block; max-width: 100%; }
canvas[role] { touch-action: pan-y; }
canvas[role]:focus { touch-action: none; }
section { display: grid; grid-template-columns: max-content minmax(5em, 1fr) minmax(4.5em, max-content); gap: 6px 10px; align-items: center; max-width: 30em; margin-top: 6px; }
label { display: contents; }
output { font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
input, select { margin: 0; accent-color: var(--jp-brand-color1, #1976d2); }
select, input:not([type=range]) { justify-self: start; max-width: 100%; }
input[type=color] { width: 4em; height: 1.8em; padding: 1px 3px; }
button, select, input[type=color] { font: inherit; color: inherit; background: none; border: 1px solid #8888; border-radius: 4px; }
button, select { padding: 2px 10px; cursor: pointer; }
button:hover { background: #8883; }
option { color: var(--jp-ui-font-color1, CanvasText); background: var(--jp-layout-color1, Canvas); }
footer { grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: 6px; align-items: center; }
footer button { min-width: 4.8em; }
small { font: inherit; opacity: 0.75; }
`;
