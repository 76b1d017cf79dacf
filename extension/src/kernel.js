// Asks what kernel/src/jupyter/extension.rs answers.

/**
 * Gives `null` where the notebook has another kernel or none, and if the kernel dies meanwhile.
 * @param {import("@jupyterlab/notebook").NotebookPanel} panel @param {any} question @returns {Promise<any>}
 */
export const ask = async (panel, question) => {
  const kernel = panel.sessionContext.session?.kernel;
  if (!kernel || (await kernel.info).implementation !== "shaderbook") return null;
  const comm = kernel.createComm("shaderbook");
  let answer = null;
  comm.onClose = ({ content }) => void (answer = content.data);
  await comm.open(question).done.catch(() => {});
  return answer;
};
