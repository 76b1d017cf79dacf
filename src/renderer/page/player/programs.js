// Links a program, and finds its uniforms.

/** @param {import("./objects.js").Objects} objects @param {any} source @param {string | undefined} captured */
export const link = (objects, { vertex, fragment, attributes, uniforms, blocks }, captured) => {
  const { gl } = objects;
  const program = objects.create("Program");
  for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = objects.create("Shader", type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  for (const [name, location] of attributes) gl.bindAttribLocation(program, location, name);
  if (captured) gl.transformFeedbackVaryings(program, [captured], gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? "");
  gl.useProgram(program);
  const buffers = blocks.map((/** @type {string} */ name, /** @type {number} */ binding) => {
    const [index, buffer] = [gl.getUniformBlockIndex(program, name), objects.create("Buffer")];
    if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, index, binding);
    gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
    gl.bufferData(gl.UNIFORM_BUFFER, 65536, gl.DYNAMIC_DRAW);
    return buffer;
  });
  const locations = uniforms.map((/** @type {any} */ { name, unit }) => {
    const location = gl.getUniformLocation(program, name);
    if (unit !== null) gl.uniform1i(location, unit);
    return location;
  });
  return { program, uniforms, locations, buffers };
};
