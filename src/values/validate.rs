//! WebGL's rules for each step, as pure functions that new steps and replays both pass.

use super::constants::*;
use super::draw::{Attribute, Draw, Range, Uniform};
use super::error::{Result, bail, counted};
use super::format::{Attachment, TargetFormat};
use super::glsl_type::{Base, GlslType, SamplerType};
use super::image::{Sampled, Sampler};
use super::interface::Variable;
use super::state::State;
use super::step::{Blit, Clear};

pub fn check_draw(draw: &Draw, target: &TargetFormat) -> Result<()> {
    let interface = &draw.program.interface;
    for variable in interface.uniforms.iter().filter(|variable| variable.used) {
        match draw.uniforms.get(&variable.name) {
            Some(Uniform::Texture(Sampled { image, sampler })) => {
                check_texture(variable, image.kind(), image.base(), *sampler)?
            }
            Some(Uniform::Numbers(ty, _))
                if ty.components() != variable.ty.components() || variable.ty.sampler.is_some() =>
            {
                bail!(
                    "uniform `{}` is now a {}, but it was set as a {ty}: set it again",
                    variable.name,
                    variable.ty
                )
            }
            _ => {}
        }
    }
    for variable in interface.attributes.iter().filter(|variable| variable.used) {
        match draw.attributes.get(&variable.name) {
            Some(attribute) => check_attribute(variable, attribute, draw)?,
            None if variable.ty.base != Base::Float => {
                bail!(
                    "attribute `{0}` is a {1} and has no data: call attribute(\"{0}\", …)",
                    variable.name,
                    variable.ty
                )
            }
            None => {}
        }
    }
    check_stencil(&draw.state)?;
    check_outputs(draw, target)
}

pub fn check_texture(variable: &Variable, kind: TextureKind, base: Base, sampler: Sampler) -> Result<()> {
    let shadow = sampler.compare.is_some();
    let given = GlslType { sampler: Some(SamplerType { kind, shadow }), ..GlslType::numeric(base, 1, 1) };
    if given == variable.ty {
        return Ok(());
    }
    let fix = match variable.ty.sampler {
        Some(wanted) if wanted.shadow && !shadow => "give it `target.depth_texture().compare(LEQUAL)`".into(),
        _ => format!("declare it as {given}, or give it another texture"),
    };
    bail!("uniform `{}` is a {}, but its texture is for a {given}: {fix}", variable.name, variable.ty)
}

fn check_attribute(variable: &Variable, attribute: &Attribute, draw: &Draw) -> Result<()> {
    let Variable { name, ty, .. } = variable;
    let fits = if ty.columns > 1 { attribute.size as usize == ty.components() } else { attribute.size <= 4 };
    if !fits {
        bail!(
            "attribute `{name}` is a {ty}, but its size was given as {}: give {}",
            attribute.size,
            ty.components()
        );
    }
    let scalar = attribute.scalar;
    let wrong_sign = scalar.bytes() < 4 && scalar.is_unsigned() != (ty.base == Base::Uint);
    if ty.base != Base::Float && (scalar == FLOAT || attribute.normalized || wrong_sign) {
        let wanted = if ty.base == Base::Uint { "u8, u16 or u32" } else { "i8, i16 or i32" };
        let given = if attribute.normalized { "normalized".into() } else { scalar.to_string() };
        bail!("attribute `{name}` is a {ty}, but its data is {given}: give it plain {wanted} values");
    }
    if draw.range.count() == 0 || draw.instances == 0 {
        return Ok(());
    }
    let available = attribute.available();
    let has = |noun| {
        format!("attribute `{name}` has data for {} of size {}", counted(available, noun), attribute.size)
    };
    match draw.range {
        _ if attribute.divisor > 0 => {
            let needed = draw.instances.div_ceil(attribute.divisor) as usize;
            if needed > available {
                bail!(
                    "{}, but the draw needs {needed}: give more data or draw fewer instances",
                    has("instance")
                );
            }
        }
        Range::Arrays { first, count } if (first + count) as usize > available => {
            let needed = first + count;
            bail!(
                "{}, but the draw needs {needed} (first {first}, count {count}): give more data or draw fewer",
                has("vertex")
            )
        }
        Range::Elements { largest: Some(index), .. } if index as usize >= available => {
            bail!("{}, but index {index} needs {}: indices count from 0", has("vertex"), u64::from(index) + 1)
        }
        _ => {}
    }
    Ok(())
}

fn check_stencil(state: &State) -> Result<()> {
    let [front, back] = state.stencil.map(|side| (side.reference, side.read_mask, side.write_mask));
    if state.is_on(STENCIL_TEST) && front != back {
        bail!(
            "WebGL needs one stencil reference, mask and write mask for both faces, but the front has {front:?} and the back {back:?}"
        );
    }
    Ok(())
}

fn check_outputs(draw: &Draw, target: &TargetFormat) -> Result<()> {
    if !draw.state.color_mask.contains(&true) || draw.state.is_on(RASTERIZER_DISCARD) {
        return Ok(());
    }
    for (location, color) in (0..).zip(&target.colors) {
        let writes = |output: &&Variable| {
            (output.location..output.location + output.len.unwrap_or(1)).contains(&location)
        };
        match draw.program.interface.outputs.iter().find(writes) {
            Some(output) if output.ty.base == color.base() => {}
            Some(Variable { name, ty, .. }) => {
                let wanted = GlslType::numeric(color.base(), 1, color.channels());
                bail!(
                    "output `{name}` is a {ty}, but colour buffer {location} is {color}, which stores {}: declare it as {wanted}",
                    nouns(color.base())
                )
            }
            None => bail!(
                "the fragment shader has no output for colour buffer {location}: write a colour, or for depth alone \
                 call color_mask(false, false, false, false)"
            ),
        }
    }
    Ok(())
}

fn nouns(base: Base) -> &'static str {
    match base {
        Base::Int => "signed integers",
        Base::Uint => "unsigned integers",
        _ => "floats",
    }
}

pub fn check_clear(clear: &Clear, target: &TargetFormat) -> Result<()> {
    for (at, color) in target.colors.iter().enumerate() {
        if !clear.writes_color(at) || color.base() == Base::Float {
            continue;
        }
        if clear.buffer.is_none() {
            bail!(
                "colour buffer {at} is {color}, and WebGL's clear refuses integers: call clear_buffer(COLOR, {at}, [0, 0, 0, 0])"
            );
        }
        let count = (8.0 * color.channel_bytes() as f64).exp2();
        let least = if color.base() == Base::Int { -count / 2.0 } else { 0.0 };
        let fits = |value: &&f64| value.fract() == 0.0 && (least..least + count).contains(value);
        if let Some(value) = clear.color[..color.channels().into()].iter().find(|value| !fits(value)) {
            bail!(
                "colour buffer {at} is {color}, which cannot hold {value}: give whole numbers from {least} to {}",
                least + count - 1.0
            );
        }
    }
    Ok(())
}

pub fn check_blit(blit: &Blit, target: &TargetFormat) -> Result<()> {
    let (source, [from, to]) = (&blit.recording().format, blit.corners);
    if target.antialias {
        bail!(
            "WebGL cannot blit into what is multisampled or antialiased: bind a plain framebuffer, or draw the texture"
        );
    }
    if source.antialias && from != to {
        bail!(
            "a blit from a multisampled framebuffer cannot move or scale, but its corners are {from:?} and {to:?}: make them equal"
        );
    }
    if blit.corners.as_flattened().iter().any(|side| side.unsigned_abs() > 1 << 24) {
        bail!("a blit's corners are {from:?} and {to:?}, and the limit is {} from 0", 1 << 24);
    }
    if blit.filter.needs_mipmaps() {
        bail!("a blit's filter cannot be {}: give NEAREST or LINEAR", blit.filter);
    }
    if blit.planes.overlaps(DEPTH | STENCIL) && source.depth != target.depth {
        bail!(
            "a blit cannot turn {} into {}: give both framebuffers one depth format",
            source.depth,
            target.depth
        );
    }
    if blit.filter == LINEAR && (blit.planes.overlaps(DEPTH | STENCIL) || blit.source.base() != Base::Float) {
        bail!("a blit of depths, stencil values or integers cannot be LINEAR: give NEAREST");
    }
    if !blit.planes.contains(COLOR) {
        return Ok(());
    }
    let Some((_, Attachment::Color(read))) = blit.source.rendered() else {
        bail!("the blit's source has no colours: leave COLOR out, or give another source");
    };
    let read = source.colors[read];
    match target.colors.iter().find(|own| own.base() != read.base() || (source.antialias && **own != read)) {
        Some(own) if source.antialias => {
            bail!(
                "a multisampled {read} cannot be resolved into {own}: blit it into a framebuffer of {read} first"
            )
        }
        Some(own) => bail!("a blit cannot turn {read} into {own}: draw its texture with a shader"),
        None => Ok(()),
    }
}
