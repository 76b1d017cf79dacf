//! Makes one pass of a `%%shader` cell: compiles it, and gives each of its uniforms a value.

use std::collections::BTreeMap;

use super::binding::{Binding, Reader, Texels, target_of};
use super::channel::{Channel, Source, sampler};
use super::comments::{Comments, numbers};
use super::dialect::{Dialect, Program, Written};
use super::header::{GlslCell, Named, size};
use super::textures::Textures;
use super::{inputs, levels};
use crate::canvas::layers::canvas_format;
use crate::glsl::tokens;
use crate::playback::drawing::{self, Conversion, OPAQUE};
use crate::playback::pass::{BufferRead, FACE, ShaderPass};
use crate::spelling::suggest;
use crate::values::constants::*;
use crate::values::draw::{ProgramId, Uniform};
use crate::values::error::{Result, counted};
use crate::values::glsl_type::Base;
use crate::values::image::Sampled;
use crate::values::interface::{Variable, names};
use crate::values::validate::check_texture;
use crate::values::view::{Control, ControlKind};

/// A cell, or one of the buffers that glslViewer draws with the same text.
#[derive(Clone, PartialEq)]
pub struct PassName {
    /// Empty for a cell with no name.
    pub cell: String,
    /// Whether it is a `u_doubleBuffer`, and its number.
    pub buffer: Option<(bool, u8)>,
}

impl PassName {
    /// glslViewer's sampler for the buffer, and the macro under which the shader draws it.
    fn spelling(&self) -> Option<(String, String)> {
        self.buffer.map(|(is_double, number)| match is_double {
            true => (format!("u_doubleBuffer{number}"), format!("DOUBLE_BUFFER_{number}")),
            false => (format!("u_buffer{number}"), format!("BUFFER_{number}")),
        })
    }

    fn buffer_for(&self, sampler: &str) -> Option<PassName> {
        let (is_double, number) = match sampler.strip_prefix("u_doubleBuffer") {
            Some(number) => (true, number),
            None => (false, sampler.strip_prefix("u_buffer")?),
        };
        Some(PassName { cell: self.cell.clone(), buffer: Some((is_double, number.parse().ok()?)) })
    }
}

pub struct CellPass {
    /// Its `kept_frames` and the numbers of the passes that it reads are not yet known.
    pub pass: ShaderPass,
    /// The pass behind each of `pass.reads`.
    pub sources: Vec<PassName>,
    /// The cells that its channels name, whether or not it samples them.
    pub named_cells: Vec<String>,
    pub controls: Vec<Control>,
    pub notes: Vec<String>,
}

/// What the first line gives the uniforms, by their names.
#[derive(Default)]
pub struct Settings<'a> {
    numbers: BTreeMap<&'a str, Vec<f64>>,
    pub channels: BTreeMap<&'a str, Channel<'a>>,
}

impl<'a> Settings<'a> {
    pub fn of(cell: &'a GlslCell, named: &Named) -> Result<Settings<'a>> {
        let mut settings = Settings::default();
        for (uniform, value) in &cell.options.settings {
            let channel = Channel::parse(value, &|name| named.contains_key(name));
            let is_file = matches!(channel, Ok(Channel { source: Source::File(path), .. }) if path.is_file());
            match numbers(&value.replace("true", "1").replace("false", "0")).filter(|_| !is_file) {
                Some(numbers) => _ = settings.numbers.insert(uniform, numbers),
                None => {
                    _ = settings.channels.insert(
                        uniform,
                        channel.map_err(|(message, help)| cell.fault(value, &message, &help))?,
                    )
                }
            }
        }
        Ok(settings)
    }

    fn check(&self, cell: &GlslCell, Program { linked, source, .. }: &Program) -> Result<()> {
        let uniforms = &linked.interface.uniforms;
        for (name, value) in &cell.options.settings {
            let Some(uniform) = uniforms.iter().find(|uniform| *uniform.name == **name) else {
                // It may be declared in a branch that only one of glslViewer's buffers takes.
                let all = tokens(&source.text);
                let names =
                    |prefix: &str| all.iter().any(|token| token.in_directive && token.text.contains(prefix));
                if names("BUFFER_") && all.iter().any(|token| token.text == *name) {
                    continue;
                }
                let message = format!("`{name}` is neither `time`, `frame` nor a uniform of this shader");
                let known = self::names(uniforms).into_iter().filter(|known| ![OPAQUE, FACE].contains(known));
                return Err(cell.fault(
                    name,
                    &message,
                    &suggest(name, &known.chain(["time", "frame"]).collect::<Vec<_>>()),
                ));
            };
            let help = match (uniform.ty.sampler, self.numbers.get(name.as_str())) {
                (Some(_), None) => continue,
                (None, Some(numbers)) if numbers.len() == uniform.components() => continue,
                (Some(_), Some(_)) => "give it a file or a cell".into(),
                (None, _) => format!(
                    "give it {}, with commas between several",
                    counted(uniform.components(), "number")
                ),
            };
            return Err(cell.fault(
                value,
                &format!("`{name}` is a {}, but was given `{value}`", uniform.type_name()),
                &help,
            ));
        }
        Ok(())
    }
}

/// glslViewer takes a buffer's size from a comment after its sampler: `// 512x512`, or `// 0.5` for a share of the picture's.
fn buffer_size(comment: &str, whole: [u32; 2]) -> Option<[u32; 2]> {
    let scaled = |share: f64| whole.map(|side| (f64::from(side) * share).max(1.0) as u32);
    size(comment.trim()).or_else(|| comment.trim().parse().ok().map(scaled))
}

/// The name whose channel a uniform reads. Shadertoy leaves a sampler of the shader's own on the unit of `iChannel0`.
fn source_of<'a>(uniform: &'a Variable, dialect: Dialect, bindings: &BTreeMap<&str, Binding>) -> &'a str {
    let is_unset = !bindings.contains_key(&*uniform.name)
        && inputs::SHADERTOY.iter().all(|input| *input.name != *uniform.name);
    let fits =
        bindings.get("iChannel0").zip(uniform.ty.sampler).is_some_and(|(first, own)| first.kind == own.kind);
    if dialect != Dialect::Plain && is_unset && fits { "iChannel0" } else { &uniform.name }
}

fn unset_note(cell: &GlslCell, uniform @ Variable { name, ty, .. }: &Variable) -> String {
    let (place, option) = if cell.file.is_some() { ("", true) } else { (" on the first line", false) };
    match ty.sampler {
        Some(_) => format!(
            "`{name}` reads as black. Give it a picture{place}, as in {}{name}=photo.jpg",
            if option { "--channel " } else { "" }
        ),
        None if option => {
            format!("nothing sets uniform `{name}`, so it is 0. Set it with --uniform {name}=…")
        }
        None if ty.columns == 1 && uniform.len.is_none() => {
            format!(
                "nothing sets uniform `{name}`, so it is 0. A comment such as `// slider 0..1` gives it a control"
            )
        }
        None => {
            format!("nothing sets uniform `{name}`, so it is 0. Give it numbers{place}, as in {name}=1,0,…")
        }
    }
}

impl CellPass {
    pub fn new(name: &PassName, cell: &GlslCell, named: &Named, textures: &mut Textures) -> Result<CellPass> {
        let (written, settings) = (Written::new(cell, named)?, Settings::of(cell, named)?);
        let reader = Reader { cell, named, dialect: written.dialect };
        let (mut size, kind) = target_of(cell, reader.dialect);
        let check_size = |size: [u32; 2]| {
            canvas_format(size.map(f64::from), false).map_err(|error| cell.fault("", &error.to_string(), ""))
        };
        check_size(size)?;
        if kind == TEXTURE_CUBE_MAP && size[0] != size[1] {
            return Err(cell.fault(
                "",
                &format!("a cube's faces cannot be {}×{}", size[0], size[1]),
                "give a square size, such as 256x256",
            ));
        }
        let mut bindings = BTreeMap::new();
        for (uniform, channel) in &settings.channels {
            bindings.insert(*uniform, reader.bind(channel, written.declared_kind(uniform), textures)?);
        }
        let (own_sampler, define) = name.spelling().unzip();
        let program = written.compile(define.as_deref(), &|name| {
            bindings.get(name).map_or(TEXTURE_2D, |binding| binding.kind)
        })?;
        settings.check(cell, &program)?;
        let comments = Comments::new(&program.source, &program.shader);
        if let Some((_, comment)) = own_sampler.and_then(|sampler| comments.after(&sampler)) {
            size = buffer_size(comment, size).unwrap_or(size);
            check_size(size)?;
        }

        let mut draw = drawing::covering(program.linked.clone(), size)?;
        // The same for each run of a cell, so that the renderer may still have its draws.
        draw.program_id = ProgramId(u64::MAX, xxhash_rust::xxh3::xxh3_64(name.cell.as_bytes()));
        let (is_cube, is_opaque) = (kind == TEXTURE_CUBE_MAP, reader.dialect == Dialect::Shadertoy);
        let mut made = CellPass {
            pass: ShaderPass {
                draw,
                size,
                is_cube,
                is_opaque,
                kept_frames: 0,
                clocks: Vec::new(),
                reads: Vec::new(),
            },
            sources: Vec::new(),
            named_cells: bindings.values().filter_map(Binding::cell).collect(),
            controls: comments.controls(&program.linked.interface.uniforms)?,
            notes: Vec::new(),
        };
        made.notes.extend(
            program
                .refusal
                .iter()
                .map(|reason| format!("this is drawn as GLSL ES 3.00. WebGL 1 would refuse it: {reason}")),
        );
        // A trace or a probe may read what the compiler has found to be unused.
        for uniform in &program.linked.interface.uniforms {
            let is_named = uniform.used || program.shader.uses_global(&uniform.name);
            let source = source_of(uniform, reader.dialect, &bindings);
            let is_set = match (uniform.ty.sampler, bindings.get(source)) {
                (Some(_), _) if !is_named => true,
                (Some(_), Some(binding)) => {
                    made.bind(cell, uniform, binding, &settings.channels[source], &program)?;
                    true
                }
                (Some(_), None) => uniform.used && made.read_own_buffer(name, uniform, &program),
                (None, _) => made
                    .set_numbers(uniform, &settings, &|name| bindings.get(name).map(|binding| binding.size)),
            };
            made.notes.extend((uniform.used && !is_set).then(|| unset_note(cell, uniform)));
        }
        Ok(made)
    }

    /// Returns whether anything gives it a value.
    fn set_numbers(
        &mut self,
        uniform: &Variable,
        settings: &Settings,
        size_of: &dyn Fn(&str) -> Option<[u32; 3]>,
    ) -> bool {
        let (name, given) = (&*uniform.name, settings.numbers.get(&*uniform.name));
        if let Some(at) = self.controls.iter().position(|control| control.uniform == name)
            && let Some(given) = given
        {
            let Control { kind, .. } = self.controls.remove(at);
            // A time that the first line fixes does not run.
            if kind.is_widget() || kind == ControlKind::Mouse {
                self.controls.insert(at, Control::new(name, None, kind, given.clone()));
            }
        }
        let widget = self.controls.iter().find(|control| control.uniform == name && control.kind.is_widget());
        let chosen = given.or(widget.map(|control| &control.start)).cloned();
        match (chosen.or_else(|| inputs::constant(name, self.pass.size, size_of)), inputs::clock(name)) {
            (Some(values), _) => drawing::set(&mut self.pass.draw, name, &values),
            (None, Some(clock)) => self.pass.clocks.push((uniform.name.clone(), clock)),
            (None, None) if [OPAQUE, FACE].contains(&name) => drawing::set(&mut self.pass.draw, name, &[]),
            (None, None) => return false,
        }
        true
    }

    fn read(&mut self, source: PassName, read: BufferRead) {
        self.sources.push(source);
        self.pass.reads.push(read);
    }

    /// Returns whether the sampler is one of glslViewer's buffers, for which the shader has a branch.
    fn read_own_buffer(&mut self, name: &PassName, uniform: &Variable, program: &Program) -> bool {
        let has_branch = |buffer: &PassName| {
            let define = buffer.spelling().unwrap_or_default().1;
            tokens(&program.source.text).iter().any(|token| token.in_directive && token.text == define)
        };
        let Some(buffer) = name.buffer_for(&uniform.name).filter(has_branch) else { return false };
        let (uniform, sampler) = (uniform.name.clone(), sampler(LINEAR, CLAMP_TO_EDGE));
        self.read(buffer, BufferRead { uniform, pass: 0, sampler, conversion: Conversion::default() });
        true
    }

    fn bind(
        &mut self,
        cell: &GlslCell,
        uniform: &Variable,
        binding: &Binding,
        channel: &Channel,
        program: &Program,
    ) -> Result<()> {
        let (name, sampler, word) = (&uniform.name, binding.sampler, channel.word);
        self.notes.extend(binding.note.iter().map(|note| format!("`{name}` {note}")));
        let base = match &binding.texels {
            Texels::Fixed(image) => {
                self.pass
                    .draw
                    .uniforms
                    .insert(name.clone(), Uniform::Texture(Sampled { image: image.clone(), sampler }));
                image.base()
            }
            Texels::Buffer(cell, conversion) => {
                let read = BufferRead { uniform: name.clone(), pass: 0, sampler, conversion: *conversion };
                self.read(PassName { cell: cell.clone(), buffer: None }, read);
                Base::Float
            }
        };
        check_texture(uniform, binding.kind, base, sampler)
            .map_err(|error| cell.fault(word, &error.to_string(), ""))?;
        match channel.source {
            Source::Keyboard => {
                self.controls.push(Control::new("keyboard", None, ControlKind::Keyboard, Vec::new()))
            }
            Source::Own | Source::Cell(_) | Source::Variable(_)
                if channel.filter.is_none()
                    && !sampler.generates_mipmaps
                    && !sampler.min.needs_mipmaps()
                    && levels::sampled_at_a_level(&program.shader).contains(&**name) =>
            {
                self.notes.push(format!(
                    "`{name}` has no mipmaps, so it has only level 0. For more, write {name}={word},mipmap"
                ));
            }
            _ => {}
        }
        Ok(())
    }
}
