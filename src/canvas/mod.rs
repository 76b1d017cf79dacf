//! WebGL's state machine in plain Rust. It turns calls into values, and touches no GL.

pub mod blit;
pub mod buffer;
pub mod carried;
mod drawing;
mod explaining;
pub mod framebuffer;
pub mod input;
pub mod layers;
pub mod loading;
pub mod program;
mod reading;
mod resources;
mod sampling;
mod settings;
mod target;
pub mod texture;
mod transform_feedback;
pub mod uniforms;
mod viewing;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use self::layers::canvas_format;
use self::program::Program;
use self::target::Target;
use self::uniforms::Uniforms;
use crate::lock::lock;
use crate::settings::time_limit;
use crate::values::by_name::ByName;
use crate::values::draw::Attribute;
use crate::values::error::{OrPanic, Result};
use crate::values::number::Number;
use crate::values::recording::Recording;
use crate::values::shared::Shared;
use crate::values::state::State;
use crate::values::step::Clear;

/// A picture and the WebGL2 context that draws on it. Clones are the same canvas.
///
/// ```
/// use shaderbook::prelude::*;
///
/// let gl = canvas(64, 64);
/// gl.clear_color(1.0, 0.5, 0.0, 1.0);
/// gl.clear(COLOR);
/// gl.assert_pixel(0, 0, [255, 128, 0, 255]);
/// ```
#[derive(Clone)]
pub struct Canvas(Arc<Mutex<Context>>);

struct Context {
    own: Target,
    bound: Target,
    state: State,
    /// The state of the last draw. The next one shares it if nothing has changed.
    last_state: Shared<State>,
    /// The values that `clear` writes.
    clear: Clear,
    program: Option<Program>,
    uniforms: Uniforms,
    attributes: Shared<ByName<Attribute>>,
    time_limit: f32,
    called_depth_func: bool,
    switched_depth_test: bool,
}

/// A new canvas, transparent black, with WebGL's default state.
#[track_caller]
pub fn canvas(width: impl Number, height: impl Number) -> Canvas {
    try_canvas(width, height).or_panic()
}

/// Like [`canvas`], for a size that comes from outside.
pub fn try_canvas(width: impl Number, height: impl Number) -> Result<Canvas> {
    Canvas::new([width.get(), height.get()], false)
}

/// A canvas with smooth edges: four samples a pixel, as WebGL's `antialias: true` gives.
#[track_caller]
pub fn antialiased_canvas(width: impl Number, height: impl Number) -> Canvas {
    Canvas::new([width.get(), height.get()], true).or_panic()
}

impl Canvas {
    fn new(size: [f64; 2], antialias: bool) -> Result<Canvas> {
        Canvas::holding(Recording::new(canvas_format(size, antialias)?))
    }

    pub(crate) fn holding(recording: Recording) -> Result<Canvas> {
        let state = State::new(recording.format.width, recording.format.height);
        let own = Target::new(recording);
        Ok(Canvas(Arc::new(Mutex::new(Context {
            bound: own.clone(),
            own,
            state,
            last_state: Shared::new(state),
            clear: Clear::fresh(state),
            program: None,
            uniforms: Uniforms::default(),
            attributes: Shared::default(),
            time_limit: time_limit()?,
            called_depth_func: false,
            switched_depth_test: false,
        }))))
    }

    fn context(&self) -> MutexGuard<'_, Context> {
        lock(&self.0)
    }

    fn current_time_limit(&self) -> f32 {
        self.context().time_limit
    }

    /// What draws go to and reads come from.
    fn bound(&self) -> Target {
        self.context().bound.clone()
    }

    /// The canvas's own width in pixels, whatever is bound.
    pub fn width(&self) -> i32 {
        self.context().own.format().width as i32
    }

    /// Width over height, for a camera. Dividing the two yourself would drop the fraction.
    pub fn aspect(&self) -> f32 {
        self.width() as f32 / self.height() as f32
    }

    /// The canvas's own height in pixels, whatever is bound.
    pub fn height(&self) -> i32 {
        self.context().own.format().height as i32
    }
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "canvas {}×{}", self.width(), self.height())
    }
}
