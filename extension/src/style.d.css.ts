// JupyterLab's builder loads the style sheet, which exports nothing.
export {};
