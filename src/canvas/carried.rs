//! What a simulation hands on from one frame to the next.

use super::Canvas;
use super::buffer::Buffer;
use super::framebuffer::Framebuffer;
use super::transform_feedback::nowhere;
use crate::values::draw::TransformFeedback;
use crate::values::error::{Result, bail};
use crate::values::recording::Recording;
use crate::values::shared::Shared;
use crate::values::state::State;
use crate::values::step::{Clear, Step};

#[doc(hidden)]
pub enum Part<'a> {
    Framebuffer(&'a Framebuffer),
    Buffer(&'a mut Buffer),
}

/// The state of a [simulation](Canvas::simulate): a `&Framebuffer`, a [`Buffer`], or an array or a pair of such.
pub trait Carried {
    #[doc(hidden)]
    fn parts(&mut self) -> Vec<Part<'_>>;
}

impl Carried for &Framebuffer {
    fn parts(&mut self) -> Vec<Part<'_>> {
        vec![Part::Framebuffer(self)]
    }
}

impl Carried for Buffer {
    fn parts(&mut self) -> Vec<Part<'_>> {
        vec![Part::Buffer(self)]
    }
}

impl<T: Carried, const N: usize> Carried for [T; N] {
    fn parts(&mut self) -> Vec<Part<'_>> {
        self.iter_mut().flat_map(T::parts).collect()
    }
}

impl<A: Carried, B: Carried> Carried for (A, B) {
    fn parts(&mut self) -> Vec<Part<'_>> {
        self.0.parts().into_iter().chain(self.1.parts()).collect()
    }
}

/// What the parts of a state hold at one moment.
#[derive(Default)]
pub struct Moment {
    pub targets: Vec<Recording>,
    pub buffers: Vec<Shared<TransformFeedback>>,
}

impl Moment {
    /// Cuts the parts off from how they were made, and clears the canvas, so that later steps depend on this moment alone.
    pub fn start(canvas: &Canvas, parts: Vec<Part>) -> Result<Moment> {
        let mut start = Moment::default();
        for part in parts {
            match part {
                Part::Framebuffer(framebuffer) if framebuffer.layers.shape.format.antialias => {
                    bail!(
                        "a simulation cannot carry a multisampled framebuffer: blit it into a plain one, and carry that"
                    )
                }
                Part::Framebuffer(framebuffer) => {
                    for target in framebuffer.layers.targets.iter().flatten() {
                        start.targets.push(target.restart(start.targets.len())?);
                    }
                }
                Part::Buffer(buffer) => {
                    let pass = nowhere().followed_by(Step::marker(start.buffers.len()));
                    let numbers = buffer.layout.buffer.clone();
                    let marked = Shared::new(TransformFeedback { pass, varying: String::new(), numbers });
                    buffer.layout.feedback = Some(start.buffers.push_mut(marked).clone());
                }
            }
        }
        canvas.context().own.record(Step::Clear(Clear::fresh(State::new(0, 0))))?;
        Ok(start)
    }

    pub fn of(parts: Vec<Part>) -> Result<Moment> {
        let mut now = Moment::default();
        for part in parts {
            match part {
                Part::Framebuffer(framebuffer) => {
                    for target in framebuffer.layers.targets.iter().flatten() {
                        now.targets.push(target.with_recording(|recording| Ok(recording.clone()))?);
                    }
                }
                Part::Buffer(buffer) => match buffer.layout.feedback.clone().filter(|it| it.draw().is_some())
                {
                    Some(feedback) => now.buffers.push(feedback),
                    None => bail!(
                        "a frame must return buffers that its transform_feedback filled: leave one that never changes out of the state"
                    ),
                },
            }
        }
        Ok(now)
    }
}
