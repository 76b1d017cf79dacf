// The one WebGL context, and the objects that a view holds in it.

// A browser allows only about 16 contexts, so all views share one and copy their pictures out of it.
/** @type {GL | null} */
let shared = null;

export const context = () => {
  if (!shared || shared.isContextLost()) {
    shared = document.createElement("canvas").getContext("webgl2", { antialias: false, depth: false });
    const extensions = ["EXT_color_buffer_float", "EXT_float_blend", "OES_texture_float_linear", "EXT_texture_filter_anisotropic"];
    for (const name of extensions) shared?.getExtension(name);
    shared?.pixelStorei(shared.UNPACK_ALIGNMENT, 1);
  }
  if (!shared) throw new Error("this browser has no WebGL2");
  return shared;
};

/** @param {string} base64 */
export const bytesOf = (base64) => {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
};

/** @param {HTMLCanvasElement} canvas @param {CanvasImageSource & { width: number, height: number }} picture */
export const paint = (canvas, picture) => {
  const { width, height } = picture;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const flat = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  flat.globalCompositeOperation = "copy";
  flat.drawImage(picture, 0, 0);
};

export class Objects {
  gl = context();
  /** @type {Map<string, any>} */
  made = new Map();
  /** @type {(() => void)[]} */
  deletions = [];

  /** @param {string} kind @param {any[]} parameters */
  create(kind, ...parameters) {
    const gl = /** @type {any} */ (this.gl);
    const object = gl[`create${kind}`](...parameters);
    this.deletions.push(() => gl[`delete${kind}`](object));
    return object;
  }

  /** @param {string} key @param {() => any} make */
  once(key, make) {
    if (!this.made.has(key)) this.made.set(key, make());
    return this.made.get(key);
  }

  release() {
    for (const deletion of this.deletions.splice(0)) deletion();
    this.made.clear();
  }
}
