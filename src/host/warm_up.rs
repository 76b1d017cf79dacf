//! Starts the renderer before a cell needs it.

use crate::explain::notes;
use crate::prelude::*;
use crate::values::error::Result;

/// A driver's first draw costs several times what later ones do.
pub fn warm_up() -> Result<()> {
    let gl = try_canvas(1, 1)?;
    let vertex = "attribute vec4 corner; void main() { gl_Position = corner; }";
    gl.use_program(&gl.try_program(vertex, "void main() { gl_FragColor = vec4(1); }")?);
    gl.attribute("corner", 2, [-1, -1, 3, -1, -1, 3]);
    gl.draw_arrays(TRIANGLES, 0, 3);
    notes::render(&gl.recording()?, gl.lints()).map(drop)
}
