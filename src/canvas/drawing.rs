//! Programs, their inputs, and the calls that clear and draw.

use super::buffer::{Buffer, IntoBuffer, buffer};
use super::input::{Data, Given, Value};
use super::program::Program;
use super::settings::{low_byte, unit};
use super::target::Target;
use super::uniforms::{Argument, UniformValue};
use super::{Canvas, Context};
use crate::spelling::suggest;
use crate::values::constants::*;
use crate::values::draw::{Draw, Range};
use crate::values::error::{OrPanic, Result, bail, counted};
use crate::values::interface::names;
use crate::values::number::{LARGEST, Number, whole};
use crate::values::shared::Shared;
use crate::values::step::{Clear, Step};
use crate::values::validate::{check_clear, check_draw};

impl Context {
    fn program(&self, call: &str) -> Result<Program> {
        match &self.program {
            Some(program) => Ok(program.clone()),
            None => bail!(
                "{call} needs a program, and this canvas has none in use: call `gl.use_program(&program)` first"
            ),
        }
    }

    pub(super) fn new_draw(
        &mut self,
        mode: Mode,
        range: Result<Range>,
        instances: f64,
        target: &Target,
    ) -> Result<Draw> {
        let (program, format) = (self.program("a draw")?, target.format());
        let linked = program.current()?;
        // Without a stencil buffer, WebGL lets every fragment through.
        let state = if format.depth.planes().contains(STENCIL) {
            self.state
        } else {
            self.state.without(&[STENCIL_TEST])
        };
        if *self.last_state != state {
            self.last_state = Shared::new(state);
        }
        let draw = Draw {
            uniforms: self.uniforms.for_draw(&program, &linked.interface, target)?,
            program: linked,
            program_id: program.id,
            state: self.last_state.clone(),
            attributes: self.attributes.clone(),
            mode,
            range: range?,
            instances: whole("the number of instances", instances, 0, LARGEST)?,
            time_limit: self.time_limit,
            is_repeated: false,
        };
        check_draw(&draw, &format).map(|()| draw)
    }

    fn record_clear(&self, clear: Clear) -> Result<()> {
        check_clear(&clear, &self.bound.format())?;
        self.bound.record(Step::Clear(clear))
    }
}

impl Canvas {
    /// Fills buffers with their clear values: `gl.clear(COLOR | DEPTH)`. The scissor test and the masks apply.
    #[track_caller]
    pub fn clear(&self, planes: Planes) {
        let context = self.context();
        context.record_clear(Clear { planes, state: context.state, ..context.clear }).or_panic();
    }

    /// Fills one buffer with a value of its own: `gl.clear_buffer(COLOR, 1, [0, 0, 0, 1])`, or `(DEPTH, 0, 1.0)`.
    ///
    /// This is the only way to clear integers. `DEPTH | STENCIL` takes `[depth, stencil]`.
    #[track_caller]
    pub fn clear_buffer(&self, planes: Planes, index: impl Number, value: impl Value) {
        self.clear_one(planes, index.get(), value.given()).or_panic();
    }

    fn clear_one(&self, planes: Planes, index: f64, value: Given) -> Result<()> {
        let (context, values) = (self.context(), value.numbers.iter().collect::<Vec<_>>());
        let (mut clear, colors) =
            (Clear { planes, ..Clear::fresh(context.state) }, context.bound.format().colors.len());
        let buffers = if planes == COLOR { colors } else { 1 };
        if !(0.0..buffers as f64).contains(&index) {
            bail!(
                "there is no buffer {index} to clear: what is bound has {buffers} of that kind, counted from 0"
            );
        }
        match values[..] {
            [red, green, blue, alpha] if planes == COLOR => {
                (clear.color, clear.buffer) = ([red, green, blue, alpha], Some(index as usize));
            }
            [depth] if planes == DEPTH => clear.depth = unit(depth),
            [stencil] if planes == STENCIL => clear.stencil = low_byte(stencil),
            [depth, stencil] if planes == DEPTH | STENCIL => {
                (clear.depth, clear.stencil) = (unit(depth), low_byte(stencil))
            }
            _ => bail!(
                "clear_buffer was given {}: it takes 4 for COLOR, 1 for DEPTH or STENCIL, and 2 for DEPTH | STENCIL",
                counted(values.len(), "number")
            ),
        }
        context.record_clear(clear)
    }

    /// Chooses the program for later calls of `uniform` and for later draws.
    pub fn use_program(&self, program: &Program) {
        self.context().program = Some(program.clone());
    }

    /// Sets a uniform of the program in use, to numbers, bools, glam values or a texture.
    ///
    /// Parts are named as in GLSL: `"lights[1].color"`, `"weights[2]"`, `"Camera.view"`. Matrices go column by column.
    #[track_caller]
    pub fn uniform(&self, name: &str, value: impl UniformValue) {
        self.set_uniform(name, value.argument()).or_panic();
    }

    fn set_uniform(&self, name: &str, argument: Argument) -> Result<()> {
        let mut context = self.context();
        let program = context.program("uniform")?;
        context.uniforms.set(&program, name, argument)
    }

    /// Gives an attribute `size` numbers for each vertex, from a slice, an iterator or a [`Buffer`].
    ///
    /// It stays in force for every program that has an attribute of this name.
    #[track_caller]
    pub fn attribute<K>(&self, name: &str, size: impl Number, data: impl IntoBuffer<K>) {
        self.set_attribute(name, size.get(), &data.into_buffer()).or_panic();
    }

    /// Gives an attribute one value for all vertices, like WebGL's `vertexAttrib4f`.
    #[track_caller]
    pub fn constant_attribute(&self, name: &str, value: impl Value) {
        let value = buffer(value).divisor(LARGEST);
        self.set_attribute(name, value.count() as f64, &value).or_panic();
    }

    /// Those of the program in use, if there is one.
    pub(crate) fn attribute_names(&self) -> Result<Vec<String>> {
        let linked = self.context().program.as_ref().map(Program::current).transpose()?;
        Ok(linked.iter().flat_map(|linked| names(&linked.interface.attributes)).map(String::from).collect())
    }

    fn set_attribute(&self, name: &str, size: f64, data: &Buffer) -> Result<()> {
        if let Some(linked) = self.context().program.as_ref().map(Program::current).transpose()? {
            let known = names(&linked.interface.attributes);
            if !known.contains(&name) {
                bail!("the program in use has no attribute `{name}`: {}", suggest(name, &known));
            }
        }
        self.store_attribute(name, size, data)
    }

    pub(crate) fn store_attribute(&self, name: &str, size: f64, data: &Buffer) -> Result<()> {
        let (mut context, attribute) = (self.context(), data.attribute(name, size)?);
        if context.attributes.get(name) != Some(&attribute) {
            let mut attributes = (*context.attributes).clone();
            attributes.insert(name.into(), attribute);
            context.attributes = Shared::new(attributes);
        }
        Ok(())
    }

    /// Draws `count` vertices, with `gl_VertexID` counting from `first`.
    ///
    /// ```
    /// use shaderbook::prelude::*;
    ///
    /// let gl = canvas(64, 64);
    /// let red = gl.program(
    ///     "#version 300 es
    ///      in vec2 position;
    ///      void main() { gl_Position = vec4(position, 0.0, 1.0); }",
    ///     "#version 300 es
    ///      precision highp float;
    ///      out vec4 color;
    ///      void main() { color = vec4(1.0, 0.0, 0.0, 1.0); }",
    /// );
    /// gl.use_program(&red);
    /// gl.attribute("position", 2, [0.0, 0.5, -0.5, -0.5, 0.5, -0.5]);
    /// gl.draw_arrays(TRIANGLES, 0, 3);
    /// gl.assert_pixel(32, 32, [255, 0, 0, 255]);
    /// ```
    #[track_caller]
    pub fn draw_arrays(&self, mode: Mode, first: impl Number, count: impl Number) {
        self.draw(mode, arrays(first.get(), count.get()), 1.0).or_panic();
    }

    /// Like [`Canvas::draw_arrays`], once for each `gl_InstanceID`.
    #[track_caller]
    pub fn draw_arrays_instanced(
        &self,
        mode: Mode,
        first: impl Number,
        count: impl Number,
        instances: impl Number,
    ) {
        self.draw(mode, arrays(first.get(), count.get()), instances.get()).or_panic();
    }

    /// Draws the vertices that `indices` name. The largest `u8`, `u16` or `u32` restarts a strip.
    #[track_caller]
    pub fn draw_elements<K>(&self, mode: Mode, indices: impl IntoBuffer<K>) {
        self.draw(mode, indices.into_buffer().indices(), 1.0).or_panic();
    }

    /// Like [`Canvas::draw_elements`], once for each `gl_InstanceID`.
    #[track_caller]
    pub fn draw_elements_instanced<K>(
        &self,
        mode: Mode,
        indices: impl IntoBuffer<K>,
        instances: impl Number,
    ) {
        self.draw(mode, indices.into_buffer().indices(), instances.get()).or_panic();
    }

    fn draw(&self, mode: Mode, range: Result<Range>, instances: f64) -> Result<()> {
        let mut context = self.context();
        let bound = context.bound.clone();
        let draw = context.new_draw(mode, range, instances, &bound)?;
        context.bound.record(Step::Draw(draw))?;
        let is_idle = context.called_depth_func && !context.switched_depth_test;
        context.bound.note_idle_depth_func(is_idle.then_some(context.state.depth_func));
        Ok(())
    }
}

pub(super) fn arrays(first: f64, count: f64) -> Result<Range> {
    let first = whole("the draw's first vertex", first, 0, LARGEST)?;
    Ok(Range::Arrays { first, count: whole("the draw's count", count, 0, LARGEST - first)? })
}
