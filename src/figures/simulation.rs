//! A live view whose frames each go on from the last.

use super::live::Live;
use crate::canvas::Canvas;
use crate::canvas::carried::{Carried, Moment};
use crate::values::error::{OrPanic, Result, bail};
use crate::values::limits::{RECORDED_FEEDBACKS, RECORDED_NESTING};
use crate::values::recording::Recording;
use crate::values::view::View;

impl Canvas {
    /// Calls `frame` once, and gives a live view that repeats its draws, each time from the state that it returned.
    ///
    /// The canvas starts each frame cleared, and the view shows what is bound at the frame's end.
    ///
    /// ```
    /// use shaderbook::prelude::*;
    ///
    /// let gl = canvas(64, 64);
    /// let fade = gl.program(
    ///     "attribute vec2 p; void main() { gl_Position = vec4(p, 0.0, 1.0); }",
    ///     "uniform sampler2D last; void main() { gl_FragColor = texture2D(last, vec2(0.5)) + 0.01; }",
    /// );
    /// gl.use_program(&fade);
    /// gl.attribute("p", 2, [-1, -1, 3, -1, -1, 3]);
    /// let view = gl.simulate([&framebuffer(64, 64), &framebuffer(64, 64)], |[from, to]| {
    ///     gl.bind_framebuffer(to);
    ///     gl.uniform("last", from.texture());
    ///     gl.draw_arrays(TRIANGLES, 0, 3);
    ///     [to, from]
    /// });
    /// assert_eq!(view.picture().pixel(0, 0), [3; 4]);
    /// ```
    #[track_caller]
    pub fn simulate<S: Carried>(&self, mut state: S, frame: impl FnOnce(S) -> S) -> Live {
        let start = Moment::start(self, state.parts()).or_panic();
        self.looped(start, Moment::of(frame(state).parts())).or_panic()
    }

    fn looped(&self, start: Moment, end: Result<Moment>) -> Result<Live> {
        let (end, mut view) = (end?, View::of(self.recording()?, self.lints()));
        let formats = |moment: &Moment| moment.targets.iter().map(|it| it.format.clone()).collect::<Vec<_>>();
        if formats(&start) != formats(&end) {
            bail!(
                "each framebuffer that a frame returns must have the size and the formats of the one whose place it takes"
            );
        }
        for (before, after) in
            start.buffers.iter().zip(&end.buffers).map(|(before, after)| (&before.numbers, &after.numbers))
        {
            if (before.scalar, before.count()) != (after.scalar, after.count()) {
                bail!(
                    "a frame took a buffer of {} × {}, and returned one of {} × {}: they must be alike",
                    before.count(),
                    before.scalar,
                    after.count(),
                    after.scalar
                );
            }
        }
        view.feedback = start.targets.into_iter().zip(end.targets).map(Into::into).collect();
        view.buffer_feedback = start.buffers.into_iter().zip(end.buffers).map(Into::into).collect();
        let is_start =
            |recording: &Recording| view.feedback.iter().any(|[start, _]| start.id() == recording.id());
        let mut passes = view.results().flat_map(Recording::sampled_dependencies).map(|it| it.recording);
        if passes.any(|pass| pass.snapshot.is_some() && !is_start(pass)) {
            bail!(
                "this frame depends on a snapshot, which a page cannot draw again. Clear each framebuffer that is not in the state \
                 before the frame draws into it, add any other to the state, and chain fewer than {RECORDED_NESTING} passes or \
                 {RECORDED_FEEDBACKS} transform feedbacks"
            );
        }
        drop(passes);
        Ok(Live::new(view))
    }
}
