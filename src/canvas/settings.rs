//! WebGL's state calls, under their own names.

use super::Canvas;
use crate::values::constants::*;
use crate::values::error::{OrPanic, Result};
use crate::values::number::{LARGEST, Number, whole};
use crate::values::state::{Rect, Stencil};

fn rect(what: &str, [x, y, width, height]: [f64; 4]) -> Result<Rect> {
    let side =
        |name: &str, value| whole(&format!("the {what}'s {name}"), value, 0, LARGEST).map(|side| side as i32);
    Ok([x as i32, y as i32, side("width", width)?, side("height", height)?])
}

pub(super) fn unit(value: f64) -> f32 {
    value.clamp(0.0, 1.0) as f32
}

/// The stencil buffer has eight bits.
pub(super) fn low_byte(value: f64) -> u8 {
    value as i64 as u8
}

impl Canvas {
    /// Turns on a test or a stage, such as `DEPTH_TEST` or `BLEND`. All but `DITHER` start off.
    ///
    /// ```compile_fail
    /// use shaderbook::prelude::*;
    /// canvas(8, 8).enable(LEQUAL);
    /// ```
    pub fn enable(&self, capability: Capability) {
        self.switch(capability, true);
    }

    /// Turns off what [`Canvas::enable`] turns on.
    pub fn disable(&self, capability: Capability) {
        self.switch(capability, false);
    }

    fn switch(&self, capability: Capability, on: bool) {
        let mut context = self.context();
        context.state.switch(capability, on);
        context.switched_depth_test |= capability == DEPTH_TEST;
    }

    /// Whether a capability is on.
    pub fn is_enabled(&self, capability: Capability) -> bool {
        self.context().state.is_on(capability)
    }

    /// The pixels that −1 to 1 map to. It starts as the whole canvas.
    #[track_caller]
    pub fn viewport(&self, x: impl Number, y: impl Number, width: impl Number, height: impl Number) {
        self.context().state.viewport =
            rect("viewport", [x.get(), y.get(), width.get(), height.get()]).or_panic();
    }

    /// The only pixels that draws and clears may change, under `SCISSOR_TEST`.
    #[track_caller]
    pub fn scissor(&self, x: impl Number, y: impl Number, width: impl Number, height: impl Number) {
        self.context().state.scissor =
            rect("scissor box", [x.get(), y.get(), width.get(), height.get()]).or_panic();
    }

    /// The colour that `clear` writes, each channel from 0 to 1. It starts as transparent black.
    pub fn clear_color(&self, red: impl Number, green: impl Number, blue: impl Number, alpha: impl Number) {
        self.context().clear.color = [red.get(), green.get(), blue.get(), alpha.get()];
    }

    /// The depth that `clear` writes. It starts as 1, the farthest.
    pub fn clear_depth(&self, depth: impl Number) {
        self.context().clear.depth = unit(depth.get());
    }

    /// The stencil value that `clear` writes. It starts as 0.
    pub fn clear_stencil(&self, value: impl Number) {
        self.context().clear.stencil = low_byte(value.get());
    }

    /// Which channels draws and clears may change.
    pub fn color_mask(&self, red: bool, green: bool, blue: bool, alpha: bool) {
        self.context().state.color_mask = [red, green, blue, alpha];
    }

    /// How a fragment's depth must compare with the stored one, under `DEPTH_TEST`. It starts as `LESS`.
    pub fn depth_func(&self, func: Compare) {
        let mut context = self.context();
        context.state.depth_func = func;
        context.called_depth_func = true;
    }

    /// Whether draws and clears may change the stored depth.
    pub fn depth_mask(&self, write: bool) {
        self.context().state.depth_mask = write;
    }

    /// The depths that the near and the far plane map to. They start as 0 and 1.
    #[track_caller]
    pub fn depth_range(&self, near: impl Number, far: impl Number) {
        self.set_depth_range(near.get(), far.get());
    }

    #[track_caller]
    fn set_depth_range(&self, near: f64, far: f64) {
        assert!(
            near <= far,
            "WebGL refuses a depth range whose near, {near}, is past its far, {far}: reverse depth_func instead"
        );
        self.context().state.depth_range = [unit(near), unit(far)];
    }

    /// Adds `factor` × the slope + `units` × the smallest step to a triangle's depth, under `POLYGON_OFFSET_FILL`.
    pub fn polygon_offset(&self, factor: impl Number, units: impl Number) {
        self.context().state.polygon_offset = [factor.get() as f32, units.get() as f32];
    }

    /// What the new and the stored colour are multiplied by, under `BLEND`. They start as `ONE` and `ZERO`.
    #[track_caller]
    pub fn blend_func(&self, source: impl Into<BlendFactor>, destination: impl Into<BlendFactor>) {
        let (source, destination) = (source.into(), destination.into());
        self.set_blend_func([source, destination, source, destination]);
    }

    /// Like [`Canvas::blend_func`], with other factors for alpha.
    #[track_caller]
    pub fn blend_func_separate(
        &self,
        source: impl Into<BlendFactor>,
        destination: impl Into<BlendFactor>,
        source_alpha: impl Into<BlendFactor>,
        destination_alpha: impl Into<BlendFactor>,
    ) {
        self.set_blend_func([
            source.into(),
            destination.into(),
            source_alpha.into(),
            destination_alpha.into(),
        ]);
    }

    #[track_caller]
    fn set_blend_func(&self, factors: [BlendFactor; 4]) {
        let uses = |group: [BlendFactor; 2]| factors[..2].iter().any(|factor| group.contains(factor));
        assert!(
            !(uses([CONSTANT_COLOR, ONE_MINUS_CONSTANT_COLOR])
                && uses([CONSTANT_ALPHA, ONE_MINUS_CONSTANT_ALPHA])),
            "WebGL refuses {} together with {}: use the constant colour or the constant alpha, not both",
            factors[0],
            factors[1]
        );
        self.context().state.blend_func = factors;
    }

    /// How the two products are joined. It starts as `FUNC_ADD`.
    pub fn blend_equation(&self, equation: BlendEquation) {
        self.blend_equation_separate(equation, equation);
    }

    /// Like [`Canvas::blend_equation`], with another equation for alpha.
    pub fn blend_equation_separate(&self, color: BlendEquation, alpha: BlendEquation) {
        self.context().state.blend_equation = [color, alpha];
    }

    /// The colour that `CONSTANT_COLOR` and its kin stand for.
    pub fn blend_color(&self, red: impl Number, green: impl Number, blue: impl Number, alpha: impl Number) {
        self.context().state.blend_color =
            [red.get() as f32, green.get() as f32, blue.get() as f32, alpha.get() as f32];
    }

    /// Which triangles `CULL_FACE` drops. It starts as `BACK`.
    pub fn cull_face(&self, face: Face) {
        self.context().state.cull_face = face;
    }

    /// Which order of corners is the front. It starts as `CCW`, counter-clockwise.
    pub fn front_face(&self, winding: Winding) {
        self.context().state.front_face = winding;
    }

    /// How `reference & mask` must compare with `stored & mask`, under `STENCIL_TEST`.
    pub fn stencil_func(&self, func: Compare, reference: impl Number, mask: impl Number) {
        self.stencil_func_separate(FRONT_AND_BACK, func, reference, mask);
    }

    /// Like [`Canvas::stencil_func`], for one face.
    pub fn stencil_func_separate(
        &self,
        face: Face,
        func: Compare,
        reference: impl Number,
        mask: impl Number,
    ) {
        let values = (func, reference.get() as u8, low_byte(mask.get()));
        self.change_stencil(face, &|side| (side.func, side.reference, side.read_mask) = values);
    }

    /// What happens to the stencil value when the stencil test fails, when the depth test fails, and when both pass.
    pub fn stencil_op(
        &self,
        fail: impl Into<StencilOp>,
        depth_fail: impl Into<StencilOp>,
        pass: impl Into<StencilOp>,
    ) {
        self.stencil_op_separate(FRONT_AND_BACK, fail, depth_fail, pass);
    }

    /// Like [`Canvas::stencil_op`], for one face.
    pub fn stencil_op_separate(
        &self,
        face: Face,
        fail: impl Into<StencilOp>,
        depth_fail: impl Into<StencilOp>,
        pass: impl Into<StencilOp>,
    ) {
        let ops = [fail.into(), depth_fail.into(), pass.into()];
        self.change_stencil(face, &|side| side.ops = ops);
    }

    /// Which bits of the stencil value draws and clears may change.
    pub fn stencil_mask(&self, mask: impl Number) {
        self.stencil_mask_separate(FRONT_AND_BACK, mask);
    }

    /// Like [`Canvas::stencil_mask`], for one face.
    pub fn stencil_mask_separate(&self, face: Face, mask: impl Number) {
        let mask = low_byte(mask.get());
        self.change_stencil(face, &|side| side.write_mask = mask);
    }

    fn change_stencil(&self, face: Face, change: &dyn Fn(&mut Stencil)) {
        let sides = &mut self.context().state.stencil;
        sides[usize::from(face == BACK)..=usize::from(face != FRONT)].iter_mut().for_each(change);
    }

    /// How long each later draw or compile may take before it fails. It starts as 60 s.
    #[track_caller]
    pub fn time_limit(&self, seconds: impl Number) {
        assert!(seconds.get() > 0.0, "the time limit is {} s, and must be above 0", seconds.get());
        self.context().time_limit = seconds.get() as f32;
    }
}
