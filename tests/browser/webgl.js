// Runs a scene's calls in plain WebGL2, with helpers for the long set-up rituals, and gives its pixels.
({ code, size, antialias }) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const gl = canvas.getContext("webgl2", { antialias, stencil: true, preserveDrawingBuffer: true });
  for (const name of ["EXT_color_buffer_float", "EXT_float_blend", "OES_texture_float_linear", "EXT_texture_filter_anisotropic"]) gl.getExtension(name);

  const fill = (target, data) => {
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, data, gl.STATIC_DRAW);
    return buffer;
  };
  const newTexture = (target, parameters) => {
    const made = gl.createTexture();
    gl.bindTexture(target, made);
    const names = ["MIN_FILTER", "MAG_FILTER", "WRAP_S", "WRAP_T", "WRAP_R"];
    parameters.forEach((value, at) => gl.texParameteri(target, gl[`TEXTURE_${names[at]}`], gl[value]));
    return made;
  };
  const helpers = {
    gl,
    fill,
    program(vertex, fragment, captured = []) {
      const program = gl.createProgram();
      for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
        const shader = gl.createShader(type);
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.transformFeedbackVaryings(program, captured, gl.SEPARATE_ATTRIBS);
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.bindTexture(gl.TEXTURE_2D, null);
    },
    ink(gain, level) {
      const at = (name) => gl.getUniformLocation(gl.getParameter(gl.CURRENT_PROGRAM), name);
      gl.uniform4fv(at("ink.gain"), gain);
      gl.uniform1f(at("ink.level"), level);
    },
    block: (floats) => gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, fill(gl.UNIFORM_BUFFER, new Float32Array(floats))),
    attributes(positions, tints, nudges) {
      [0, 1, 2].forEach((location) => gl.enableVertexAttribArray(location));
      fill(gl.ARRAY_BUFFER, new Float32Array(positions));
      gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
      fill(gl.ARRAY_BUFFER, new Uint8Array(tints));
      gl.vertexAttribPointer(1, 4, gl.UNSIGNED_BYTE, true, 8, 4);
      fill(gl.ARRAY_BUFFER, new Int32Array(nudges));
      gl.vertexAttribIPointer(2, 1, gl.INT, 0, 0);
      gl.vertexAttribDivisor(2, 1);
    },
    texture(target, layers, texels, [isFloat, mipmaps, ...parameters]) {
      newTexture(target, parameters);
      const [format, type, data] = isFloat ? [gl.RGBA32F, gl.FLOAT, new Float32Array(texels)] : [gl.RGBA8, gl.UNSIGNED_BYTE, new Uint8Array(texels)];
      if (target === gl.TEXTURE_3D || target === gl.TEXTURE_2D_ARRAY) {
        gl.texImage3D(target, 0, format, 4, 4, layers, 0, gl.RGBA, type, data);
      } else {
        const first = layers === 6 ? gl.TEXTURE_CUBE_MAP_POSITIVE_X : target;
        for (let face = 0; face < layers; face++) gl.texImage2D(first + face, 0, format, 4, 4, 0, gl.RGBA, type, data, face * 64);
      }
      if (mipmaps) gl.generateMipmap(target);
    },
    storage(kind, format, levels, side, layers, filter = "NEAREST") {
      const texture = newTexture(gl[kind], [filter, filter.split("_")[0]]);
      if (layers) gl.texStorage3D(gl[kind], levels, gl[format], side, side, layers);
      else gl.texStorage2D(gl[kind], levels, gl[format], side, side);
      gl.bindTexture(gl[kind], null);
      return { kind, format, texture };
    },
    samples(format, side) {
      const renderbuffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, gl[format], side, side);
      return { format, renderbuffer };
    },
    // Binds a new framebuffer of these colour buffers, and then one depth buffer.
    attach(parts, level = 0, layer = 0) {
      const framebuffer = gl.createFramebuffer();
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      const points = parts.map(({ format }, at) => {
        if (!format.startsWith("DEPTH")) return gl.COLOR_ATTACHMENT0 + at;
        return format.includes("STENCIL") ? gl.DEPTH_STENCIL_ATTACHMENT : gl.DEPTH_ATTACHMENT;
      });
      parts.forEach(({ kind, texture, renderbuffer }, at) => {
        const flat = { TEXTURE_2D: gl.TEXTURE_2D, TEXTURE_CUBE_MAP: gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer }[kind];
        if (renderbuffer) gl.framebufferRenderbuffer(gl.FRAMEBUFFER, points[at], gl.RENDERBUFFER, renderbuffer);
        else if (flat) gl.framebufferTexture2D(gl.FRAMEBUFFER, points[at], flat, texture, level);
        else gl.framebufferTextureLayer(gl.FRAMEBUFFER, points[at], texture, level, layer);
      });
      gl.drawBuffers(points.slice(0, -1));
      return framebuffer;
    },
    bind: ({ kind, texture }) => gl.bindTexture(gl[kind], texture),
    capture(first, count, bytes) {
      const buffer = fill(gl.TRANSFORM_FEEDBACK_BUFFER, bytes);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
      gl.enable(gl.RASTERIZER_DISCARD);
      gl.beginTransformFeedback(gl.POINTS);
      gl.drawArrays(gl.POINTS, first, count);
      gl.endTransformFeedback();
      gl.disable(gl.RASTERIZER_DISCARD);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    },
    framebuffer(side, formats) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
      const points = [gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1, gl.DEPTH_STENCIL_ATTACHMENT];
      gl.drawBuffers(points.slice(0, 2));
      return [...formats, "DEPTH24_STENCIL8"].map((format, at) => {
        const made = newTexture(gl.TEXTURE_2D, ["NEAREST", "NEAREST"]);
        gl.texStorage2D(gl.TEXTURE_2D, 1, gl[format], side, side);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, points[at], gl.TEXTURE_2D, made, 0);
        return made;
      });
    },
  };
  new Function(...Object.keys(helpers), code)(...Object.values(helpers));

  const pixels = new Uint8Array(size * size * 4);
  gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const error = gl.getError();
  gl.getExtension("WEBGL_lose_context").loseContext();
  if (error) throw new Error(`GL error ${error}`);
  return btoa(Array.from(pixels, (byte) => String.fromCharCode(byte)).join(""));
};
