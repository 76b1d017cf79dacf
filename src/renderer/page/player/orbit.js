// Moves a uniform as values/orbit.rs does.

/** @param {Motion} motion @param {number[]} recorded @param {number[]} orbit */
export const orbited = ({ across, around, zooms }, recorded, [yaw, pitch, zoom]) => {
  const degrees = 180 / Math.PI;
  const rotation = new DOMMatrix().rotateAxisAngle(across[0], across[1], across[2], pitch * degrees).rotateAxisAngle(0, 1, 0, yaw * degrees);
  if (recorded.length <= 4) {
    const { x, y, z } = rotation.inverse().transformPoint(new DOMPoint(...recorded.slice(0, 3)));
    return [x, y, z, ...recorded.slice(3)];
  }
  // A mat3 has columns of three, or in a uniform block of four.
  const rows = recorded.length === 9 ? 3 : 4;
  const padded = Array.from({ length: 16 }, (_, at) => (at % 4 < rows ? recorded[(at >> 2) * rows + (at % 4)] : 0) ?? 0);
  let moved = new DOMMatrix().scale(zooms ? zoom : 1).multiply(new DOMMatrix(padded));
  if (around) moved = moved.multiply(new DOMMatrix(around[0])).multiply(rotation).multiply(new DOMMatrix(around[1]));
  const values = moved.toFloat32Array();
  return recorded.map((_, at) => values[Math.floor(at / rows) * 4 + (at % rows)]);
};
