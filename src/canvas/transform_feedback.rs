//! Fills buffers with what a vertex shader outputs.

use super::Canvas;
use super::buffer::Buffer;
use super::drawing::arrays;
use super::target::Target;
use crate::client;
use crate::values::by_name::ByName;
use crate::values::constants::*;
use crate::values::draw::{Attribute, Draw, TransformFeedback};
use crate::values::error::{OrPanic, Result, bail};
use crate::values::format::TargetFormat;
use crate::values::limits::{MAX_IMAGE_BYTES, RECORDED_FEEDBACKS};
use crate::values::number::Number;
use crate::values::recording::Recording;
use crate::values::shared::Shared;
use crate::values::step::Step;

/// What a transform feedback is drawn into, since it needs no pixels.
pub(super) fn nowhere() -> Recording {
    Recording::new(TargetFormat { colors: Vec::new(), ..TargetFormat::single(1, 1, RGBA8) })
}

/// Ends a long chain of buffers, each filled from the last, with a snapshot.
fn shallow(attributes: &ByName<Attribute>) -> Shared<ByName<Attribute>> {
    let mut attributes = attributes.clone();
    let feedbacks = attributes.values_mut().filter_map(|attribute| attribute.feedback.as_mut());
    for feedback in feedbacks.filter(|feedback| feedback.pass.nesting() >= RECORDED_FEEDBACKS) {
        *feedback =
            Shared::new(TransformFeedback { pass: feedback.pass.frozen(Vec::new()), ..(**feedback).clone() });
    }
    Shared::new(attributes)
}

impl Canvas {
    /// Runs the vertex shader in use on `count` vertices, and gives a new buffer of each named output. It draws nothing.
    ///
    /// ```
    /// use shaderbook::prelude::*;
    ///
    /// let gl = canvas(1, 1);
    /// gl.use_program(&gl.program(
    ///     "#version 300 es
    ///      in float height; out float lower;
    ///      void main() { lower = height - 1.0; }",
    ///     "#version 300 es
    ///      void main() {}",
    /// ));
    /// gl.attribute("height", 1, [5.0, 7.0]);
    /// let [lower] = gl.transform_feedback(["lower"], 0, 2);
    /// assert_eq!(lower.numbers(), [4.0, 6.0]);
    /// ```
    #[track_caller]
    pub fn transform_feedback<const N: usize>(
        &self,
        outputs: [&str; N],
        first: impl Number,
        count: impl Number,
    ) -> [Buffer; N] {
        let buffers = self.capture(&outputs, first.get(), count.get()).or_panic();
        std::array::from_fn(|at| buffers[at].clone())
    }

    fn capture(&self, outputs: &[&str], first: f64, count: f64) -> Result<Vec<Buffer>> {
        let target = Target::new(nowhere());
        let draw = self.context().new_draw(POINTS, arrays(first, count), 1.0, &target)?;
        let draw = Draw {
            attributes: shallow(&draw.attributes),
            ..draw.with_state(draw.state.with(RASTERIZER_DISCARD))
        };
        let pass = nowhere().followed_by(Step::Draw(draw.clone()));
        let fill = |varying: &&str| {
            let bytes = draw.program.interface.vertex_output(varying)?.1 * 4 * draw.range.count();
            if bytes > MAX_IMAGE_BYTES {
                bail!(
                    "`{varying}` would fill {} MB, and the limit is {} MB",
                    bytes >> 20,
                    MAX_IMAGE_BYTES >> 20
                );
            }
            let numbers = client::transform_feedback(&draw, varying)?.share();
            Ok(Buffer::filled_by(TransformFeedback {
                pass: pass.clone(),
                varying: varying.to_string(),
                numbers,
            }))
        };
        outputs.iter().map(fill).collect()
    }
}

impl Buffer {
    /// The transform feedback that filled it, as a canvas of one draw, for `vertices` and `trace_vertex`.
    #[track_caller]
    pub fn canvas(&self) -> Canvas {
        let feedback = self
            .layout
            .feedback
            .as_ref()
            .expect("only a buffer from transform_feedback has a draw to examine");
        Canvas::holding(feedback.pass.clone()).or_panic()
    }
}
