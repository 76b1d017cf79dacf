//! Copies a rectangle from one framebuffer to another.

use super::Canvas;
use super::framebuffer::Framebuffer;
use super::target::Target;
use super::texture::{Storage, Texture};
use crate::values::constants::*;
use crate::values::error::{OrPanic, Result, bail};
use crate::values::format::Attachment;
use crate::values::image::Image;
use crate::values::number::Number;
use crate::values::state::State;
use crate::values::step::{Blit, Step};
use crate::values::validate::check_blit;

#[doc(hidden)]
pub struct ReadBuffer(Result<(Target, Attachment)>);

/// What a blit reads: a [`Framebuffer`], a [`Canvas`] whatever is bound to it, or one [`Texture`] of a framebuffer.
pub trait BlitSource {
    #[doc(hidden)]
    fn read_buffer(&self) -> ReadBuffer;
}

fn first_buffer(target: Target) -> (Target, Attachment) {
    let first = target.format().attachments().next().expect("every target has depth");
    (target, first)
}

impl BlitSource for Framebuffer {
    fn read_buffer(&self) -> ReadBuffer {
        ReadBuffer(self.target().map(first_buffer))
    }
}

impl BlitSource for Canvas {
    fn read_buffer(&self) -> ReadBuffer {
        ReadBuffer(Ok(first_buffer(self.context().own.clone())))
    }
}

impl BlitSource for Texture {
    fn read_buffer(&self) -> ReadBuffer {
        let flat = || match self.storage() {
            Storage::Drawn(layers, attachment) if layers.shape.kind == TEXTURE_2D => {
                Ok((layers.targets[0][0].clone(), attachment))
            }
            _ => bail!(
                "a blit reads a flat framebuffer, or a `face` or `layer` of one: draw this {self:?} with a shader"
            ),
        };
        ReadBuffer(flat())
    }
}

impl<T: BlitSource> BlitSource for &T {
    fn read_buffer(&self) -> ReadBuffer {
        (**self).read_buffer()
    }
}

impl Canvas {
    /// Copies a rectangle of `source` to one of what is bound. Each is two corners, `[x0, y0, x1, y1]`.
    ///
    /// ```
    /// use shaderbook::prelude::*;
    ///
    /// let (gl, smooth) = (canvas(64, 64), framebuffer(64, 64).multisampled());
    /// gl.bind_framebuffer(&smooth);
    /// gl.clear_color(0, 0, 1, 1);
    /// gl.clear(COLOR);
    /// gl.bind_framebuffer(None);
    /// gl.blit_framebuffer(&smooth, [0, 0, 64, 64], [0, 0, 64, 64], COLOR, NEAREST);
    /// gl.assert_pixel(5, 5, [0, 0, 255, 255]);
    /// ```
    #[track_caller]
    pub fn blit_framebuffer(
        &self,
        source: impl BlitSource,
        from: [impl Number; 4],
        to: [impl Number; 4],
        planes: Planes,
        filter: Filter,
    ) {
        self.blit(source.read_buffer(), [from.map(Number::get), to.map(Number::get)], planes, filter)
            .or_panic();
    }

    fn blit(&self, source: ReadBuffer, corners: [[f64; 4]; 2], planes: Planes, filter: Filter) -> Result<()> {
        let ((source, attachment), context) = (source.0?, self.context());
        let reads_depth = planes.overlaps(DEPTH | STENCIL);
        if source.is(&context.bound) || (reads_depth && source.has_depth_of(&context.bound)) {
            bail!(
                "WebGL refuses a blit from a buffer into itself: bind the framebuffer that it should go to"
            );
        }
        let mut state = State::new(0, 0).scissored_to(context.state.scissor);
        state.switch(SCISSOR_TEST, context.state.is_on(SCISSOR_TEST));
        let blit = Blit {
            source: Image::Rendered(source.source(reads_depth)?, attachment).share(),
            corners: corners.map(|corners| corners.map(|side| side as i32)),
            planes,
            buffer: None,
            filter,
            state,
            is_implied: false,
        };
        check_blit(&blit, &context.bound.format())?;
        context.bound.record(Step::Blit(blit))
    }
}
