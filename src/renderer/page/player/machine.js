// Executes a scene's calls.

import { Objects, bytesOf, paint } from "./objects.js";
import { orbited } from "./orbit.js";
import { link } from "./programs.js";
import { copy, readFrom, targetOf } from "./targets.js";
import { allocate, checkFiltering, faceTarget, hasLayers, upload } from "./textures.js";

// The name may come from a notebook that is not trusted.
/** @param {any} gl @param {string} name @param {any[]} values */
const callByName = (gl, name, ...values) => {
  if (!Object.hasOwn(WebGL2RenderingContext.prototype, name)) throw new Error("it makes a call that WebGL does not have");
  gl[name](...values);
};

export class Machine {
  objects = new Objects();
  gl = this.objects.gl;
  /** @type {any} */
  program = null;
  frames = 0;
  // The textures that are up to date in this frame.
  /** @type {Map<string, WebGLTexture>} */
  textures = new Map();

  /** @param {Scene} scene @param {Panel["resources"]} resources @param {(control: Control) => number[] | undefined} movedValue */
  constructor(scene, resources, movedValue) {
    this.scene = scene;
    this.resources = resources;
    this.movedValue = movedValue;
    this.passes = new Map(scene.passes.map((pass) => [pass.id, pass]));
  }

  /** @param {string} id */
  pass(id) {
    return /** @type {Pass} */ (this.passes.get(id));
  }

  /** @param {string} id @param {number} target */
  bindBuffer(id, target) {
    const { gl, objects } = this;
    // WebGL never lets one buffer hold both vertices and indices.
    gl.bindBuffer(target, objects.once(id + (target === gl.ELEMENT_ARRAY_BUFFER), () => {
      const [buffer, capture] = [objects.create("Buffer"), this.passes.get(id)?.capture];
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, capture ? new Uint8Array(capture.bytes) : bytesOf(this.resources[id].bytes), gl.DYNAMIC_COPY);
      return buffer;
    }));
  }

  // A flat picture that one pass draws is read where it lies. Any other is put together, which disturbs GL's state.
  /** @param {any[]} call @returns {WebGLTexture} */
  prepareTexture([, target, id, { mipmaps: { generated, range } }]) {
    const { gl, objects } = this;
    const { size, internal, levels, parts } = /** @type {Picture} */ (this.resources[id]);
    const [first] = parts;
    if (target === gl.TEXTURE_2D && parts.length === 1 && !first.texels && !generated) {
      return targetOf(objects, this.pass(first.pass)).textures[first.attachment];
    }
    const key = `${id} ${generated} ${range}`;
    if (first.texels && objects.made.has(key)) return objects.made.get(key);
    const texture = objects.once(key, () => allocate(objects, target, generated ? range[1] + 1 : levels, internal, size));
    gl.bindTexture(target, texture);
    gl.texParameteri(target, gl.TEXTURE_BASE_LEVEL, 0);
    for (const { level, layer, texels, pass, attachment } of parts) {
      if (texels) {
        upload(gl, target, level, texels);
        continue;
      }
      const [from, holder] = [targetOf(objects, this.pass(pass)), objects.once(`${key} holder`, () => objects.create("Framebuffer"))];
      const [point] = this.pass(pass).attachments[attachment];
      gl.bindFramebuffer(gl.FRAMEBUFFER, holder);
      if (hasLayers(gl, target)) gl.framebufferTextureLayer(gl.FRAMEBUFFER, point, texture, level, layer);
      else gl.framebufferTexture2D(gl.FRAMEBUFFER, point, faceTarget(gl, target, layer), texture, level);
      copy(gl, this.pass(pass), attachment, from.framebuffer, holder);
    }
    if (generated) gl.generateMipmap(target);
    gl.texParameteri(target, gl.TEXTURE_BASE_LEVEL, range[0]);
    gl.texParameteri(target, gl.TEXTURE_MAX_LEVEL, range[1]);
    return texture;
  }

  /** @param {any[]} call */
  textureOf(call) {
    const key = JSON.stringify([call[2], call[3].mipmaps]);
    if (call[2] && !this.textures.has(key)) this.textures.set(key, this.prepareTexture(call));
    return this.textures.get(key) ?? null;
  }

  /** @param {any[]} call @param {number[] | undefined} keys */
  bindTexture(call, keys) {
    const [{ gl, objects }, [unit, target, id, { parameters }]] = [this, call];
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, this.textureOf(call));
    if (keys) gl.texSubImage2D(target, 0, 0, 0, 256, 3, gl.RED, gl.UNSIGNED_BYTE, new Uint8Array(keys));
    if (id && !this.frames) checkFiltering(gl, this.resources[id], parameters);
    gl.bindSampler(unit, objects.once(String(parameters), () => {
      const sampler = objects.create("Sampler");
      for (const [parameter, value] of parameters) gl.samplerParameterf(sampler, parameter, value);
      return sampler;
    }));
  }

  /** @param {Pass} pass @param {string} name @param {any} given @param {Driver | undefined} driver */
  call(pass, name, given, driver) {
    const [gl, value] = [/** @type {any} */ (this.gl), driver && this.movedValue(this.scene.controls[driver.control])];
    const driven = (/** @type {number[]} */ recorded) => {
      if (!driver || !value) return recorded;
      return driver.motion ? orbited(driver.motion, recorded, value) : value.map((part, at) => part * (driver.scale?.[at % 2] ?? 1));
    };
    if (name === "useProgram") {
      const captured = pass.capture?.varying;
      this.program = this.objects.once(given + captured, () => link(this.objects, this.resources[given], captured));
      gl.useProgram(this.program.program);
      for (const [binding, buffer] of this.program.buffers.entries()) gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, buffer);
    } else if (name === "uniform") {
      const { setter } = this.program.uniforms[given[0]];
      callByName(gl, setter, this.program.locations[given[0]], ...(setter.includes("Matrix") ? [false] : []), driven(given[1]));
    } else if (name === "blockMember") {
      const [uniform, binding, offset, words] = given;
      const array = this.program.uniforms[uniform].setter.endsWith("fv") ? Float32Array : Int32Array;
      gl.bindBuffer(gl.UNIFORM_BUFFER, this.program.buffers[binding]);
      gl.bufferSubData(gl.UNIFORM_BUFFER, offset, new array(driven([...new array(new Uint32Array(words).buffer)])));
    } else if (name === "texture") {
      this.bindTexture(given, value);
    } else if (name === "readFrom") {
      const [{ pass: source, attachment }] = this.resources[given].parts;
      readFrom(gl, targetOf(this.objects, this.pass(source)).framebuffer, this.pass(source).attachments[attachment]);
    } else if (name === "attribute") {
      const { location, feedback, buffer, size, scalar, integer, normalized, stride, offset, divisor } = given;
      this.bindBuffer(feedback ?? buffer, gl.ARRAY_BUFFER);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribDivisor(location, divisor);
      if (integer) gl.vertexAttribIPointer(location, size, scalar, stride, offset);
      else gl.vertexAttribPointer(location, size, scalar, normalized, stride, offset);
    } else if (name === "drawElements") {
      const [mode, count, type, indices, instances] = given;
      this.bindBuffer(indices, gl.ELEMENT_ARRAY_BUFFER);
      gl.drawElementsInstanced(mode, count, type, 0, instances);
    } else if (name === "drawArraysInstanced" && pass.capture) {
      this.capture(pass.id, given);
    } else {
      callByName(gl, name, ...[given].flat());
    }
  }

  /** @param {string} id @param {[number, number, number, number]} range */
  capture(id, range) {
    const { gl } = this;
    // WebGL refuses a buffer that is bound anywhere else.
    for (const target of [gl.ARRAY_BUFFER, gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER]) gl.bindBuffer(target, null);
    this.bindBuffer(id, gl.TRANSFORM_FEEDBACK_BUFFER);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.getParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING));
    gl.beginTransformFeedback(gl.POINTS);
    gl.drawArraysInstanced(...range);
    gl.endTransformFeedback();
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
  }

  /** @param {Pass} pass */
  run(pass) {
    const { gl, objects } = this;
    const [plain, drawn] = [targetOf(objects, pass), targetOf(objects, pass, pass.samples)];
    for (const { texture } of pass.calls) if (texture) this.textureOf(texture);
    gl.bindVertexArray(objects.once(`${pass.id} vertex array`, () => objects.create("VertexArray")));
    gl.bindFramebuffer(gl.FRAMEBUFFER, drawn.framebuffer);
    gl.drawBuffers(pass.attachments.slice(0, -1).map(([point]) => point));
    for (const [at, call] of pass.calls.entries()) {
      for (const name in call) this.call(pass, name, call[name], pass.driven[at]);
    }
    if (pass.samples) for (const at of pass.attachments.keys()) copy(gl, pass, at, drawn.framebuffer, plain.framebuffer);
  }

  /** @param {string} to @param {Pass} from */
  feedBack(to, from) {
    const { gl, objects } = this;
    if (from.capture) {
      this.bindBuffer(from.id, gl.COPY_READ_BUFFER);
      this.bindBuffer(to, gl.COPY_WRITE_BUFFER);
      return gl.copyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, 0, 0, from.capture.bytes);
    }
    const [source, target] = [from, this.pass(to)].map((pass) => targetOf(objects, pass).framebuffer);
    for (const at of from.attachments.keys()) copy(gl, from, at, source, target);
  }

  // With `advance`, what the last frame left first becomes this one's start.
  /** @param {HTMLCanvasElement} canvas @param {boolean} advance */
  render(canvas, advance) {
    const { gl, scene: { passes, feedback } } = this;
    if (!this.frames) while (gl.getError() && !gl.isContextLost());
    for (const [to, from] of advance && this.frames ? feedback : []) this.feedBack(to, this.pass(from));
    this.textures.clear();
    for (const pass of passes) if (!this.frames || !feedback.some(([to]) => to === pass.id)) this.run(pass);
    const last = this.pass(this.scene.shown);
    if (gl.canvas.width !== last.width || gl.canvas.height !== last.height) Object.assign(gl.canvas, { width: last.width, height: last.height });
    copy(gl, last, 0, targetOf(this.objects, last).framebuffer, null);
    if (!this.frames++ && gl.getError()) throw new Error("this browser refuses one of its calls");
    paint(canvas, gl.canvas);
  }
}
