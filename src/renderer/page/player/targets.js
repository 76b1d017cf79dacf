// The framebuffers that passes draw into.

import { allocate, upload } from "./textures.js";

/** @typedef {{ framebuffer: WebGLFramebuffer, textures: WebGLTexture[] }} Target */

/** @param {import("./objects.js").Objects} objects @param {Pass} pass @param {number} samples @returns {Target} */
export const targetOf = (objects, { id, width, height, attachments, contents }, samples = 0) =>
  objects.once(`${id} target ${samples}`, () => {
    const [{ gl }, framebuffer] = [objects, objects.create("Framebuffer")];
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    const textures = attachments.map(([point, internal]) => {
      if (samples) {
        const renderbuffer = objects.create("Renderbuffer");
        gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
        gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, internal, width, height);
        return gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, renderbuffer);
      }
      const texture = allocate(objects, gl.TEXTURE_2D, 1, internal, [width, height]);
      if (contents?.[point]) upload(gl, gl.TEXTURE_2D, 0, contents[point]);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, texture, 0);
      gl.bindTexture(gl.TEXTURE_2D, null);
      return texture;
    });
    if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) throw new Error("this browser cannot draw into such a target");
    return { framebuffer, textures };
  });

/** @param {GL} gl @param {WebGLFramebuffer} framebuffer @param {number[]} attachment */
export const readFrom = (gl, framebuffer, [point, , planes]) => {
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
  if (planes === gl.COLOR_BUFFER_BIT) gl.readBuffer(point);
};

// Copies one attachment to the same point of another framebuffer, or with `null` to the canvas.
/** @param {GL} gl @param {Pass} pass @param {number} at @param {WebGLFramebuffer} from @param {WebGLFramebuffer | null} to */
export const copy = (gl, { width, height, attachments }, at, from, to) => {
  const [point, , planes] = attachments[at];
  gl.disable(gl.SCISSOR_TEST);
  gl.disable(gl.RASTERIZER_DISCARD);
  readFrom(gl, from, attachments[at]);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, to);
  if (to && planes === gl.COLOR_BUFFER_BIT) gl.drawBuffers([...Array(at).fill(gl.NONE), point]);
  gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, planes, gl.NEAREST);
};
