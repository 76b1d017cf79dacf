// The JupyterLab extension's plugins.

import { EditorExtensionRegistry, IEditorExtensionRegistry } from "@jupyterlab/codemirror";
import { INotebookTracker } from "@jupyterlab/notebook";
import { IRenderMimeRegistry } from "@jupyterlab/rendermime";

import { underlineErrors } from "./errors.js";
import { glslInCells } from "./language.js";
import { followPixels } from "./pixels.js";
import { viewRenderer } from "./views.js";
import "./style.css";

/** @type {import("@jupyterlab/application").JupyterFrontEndPlugin<void>[]} */
export default [
  {
    id: "shaderbook:editor",
    autoStart: true,
    requires: [IEditorExtensionRegistry, INotebookTracker],
    activate: (_, /** @type {IEditorExtensionRegistry} */ registry, /** @type {INotebookTracker} */ notebooks) => {
      registry.addExtension({
        name: "shaderbook",
        factory: ({ model, inline }) => (inline ? EditorExtensionRegistry.createImmutableExtension([glslInCells(model), underlineErrors(model, notebooks)]) : null),
      });
    },
  },
  {
    id: "shaderbook:views",
    autoStart: true,
    requires: [IRenderMimeRegistry],
    activate: (_, /** @type {IRenderMimeRegistry} */ registry) => registry.addFactory(viewRenderer),
  },
  {
    id: "shaderbook:pixels",
    autoStart: true,
    requires: [INotebookTracker],
    activate: (_, /** @type {INotebookTracker} */ notebooks) => void notebooks.widgetAdded.connect((_, panel) => followPixels(panel)),
  },
];
