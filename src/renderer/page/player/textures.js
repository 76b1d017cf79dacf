// Makes textures, and fills them from bytes.

import { bytesOf } from "./objects.js";

/** @param {GL} gl @param {number} target */
export const hasLayers = (gl, target) => target === gl.TEXTURE_3D || target === gl.TEXTURE_2D_ARRAY;

/** @param {GL} gl @param {number} target @param {number} face */
export const faceTarget = (gl, target, face) => (target === gl.TEXTURE_CUBE_MAP ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : target);

// It is left bound.
/** @param {import("./objects.js").Objects} objects @param {number} target @param {number} levels @param {number} internal @param {number[]} size */
export const allocate = (objects, target, levels, internal, [width, height, layers]) => {
  const [{ gl }, texture] = [objects, objects.create("Texture")];
  gl.bindTexture(target, texture);
  if (hasLayers(gl, target)) gl.texStorage3D(target, levels, internal, width, height, layers);
  else gl.texStorage2D(target, levels, internal, width, height);
  return texture;
};

// Fills one level of the bound texture.
/** @param {GL} gl @param {number} target @param {number} level @param {Texels} texels */
export const upload = (gl, target, level, { size: [width, height, layers], format, type, bytes }) => {
  const arrays = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array];
  const data = new (arrays[type - gl.BYTE] ?? Uint32Array)(bytesOf(bytes).buffer);
  if (hasLayers(gl, target)) return gl.texSubImage3D(target, level, 0, 0, 0, width, height, layers, format, type, data);
  for (let face = 0; face < layers; face++) {
    gl.texSubImage2D(faceTarget(gl, target, face), level, 0, 0, width, height, format, type, data, (face * data.length) / layers);
  }
};

// Without the extension, such a texture would read as black.
/** @param {GL} gl @param {Picture} picture @param {number[][]} parameters */
export const checkFiltering = (gl, { internal }, [[, min], [, mag]]) => {
  const isFloat = /** @type {number[]} */ ([gl.R32F, gl.RG32F, gl.RGB32F, gl.RGBA32F]).includes(internal);
  const blends = mag !== gl.NEAREST || (min !== gl.NEAREST && min !== gl.NEAREST_MIPMAP_NEAREST);
  if (isFloat && blends && !gl.getExtension("OES_texture_float_linear")) throw new Error("this browser cannot filter textures of floats");
};
