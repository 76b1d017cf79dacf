//! A program's interface, from its declarations. The driver would drop unused names and shorten arrays.

use super::checked::Checked;
use super::link_rules;
use crate::glsl::{Declaration, Shape};
use crate::values::error::{Result, bail};
use crate::values::glsl_type::{Base, GlslType};
use crate::values::interface::{BlockPlace, Interface, Variable};
use crate::values::limits::*;
use crate::values::shader_text::Stage;

fn variable(name: &str, ty: GlslType, len: Option<u32>, used: bool) -> Variable {
    Variable {
        name: name.into(),
        ty,
        len,
        used,
        used_in_vertex: false,
        location: 0,
        place: None,
        alias: None,
        initial: None,
    }
}

/// Walks a declaration down to its variables, and lays them out by std140 as it goes.
struct Leaves {
    found: Vec<Variable>,
    used: bool,
    block: Option<u32>,
    offset: u32,
}

impl Leaves {
    fn of(declaration: &Declaration, shader: &Checked) -> Vec<Variable> {
        let mut leaves =
            Leaves { found: Vec::new(), used: shader.uses(&declaration.name), block: None, offset: 0 };
        leaves.add("", declaration, false);
        leaves.found
    }

    fn add(&mut self, prefix: &str, declaration: &Declaration, row_major: bool) {
        let row_major = declaration.is("row_major") || (row_major && !declaration.is("column_major"));
        let name = format!("{prefix}{}", declaration.name);
        match declaration.shape {
            Shape::Basic(ty) if ty.sampler.is_some() => {
                self.found.extend(
                    elements(&name, declaration.len).iter().map(|name| variable(name, ty, None, self.used)),
                );
            }
            Shape::Basic(ty) => {
                let row_major = row_major && ty.columns > 1;
                let vectors = u32::from(if row_major { ty.rows } else { ty.columns });
                let (align, size) = match (declaration.len, vectors, u32::from(ty.rows)) {
                    (None, 1, rows) => (4 * rows.next_power_of_two(), 4 * rows),
                    (len, ..) => (16, (16 * vectors).saturating_mul(len.unwrap_or(1))),
                };
                let offset = self.align(align);
                let place = self.block.map(|block| BlockPlace { block, offset, row_major });
                self.found.push(Variable { place, ..variable(&name, ty, declaration.len, self.used) });
                self.offset = offset.saturating_add(size);
            }
            _ => {
                for element in elements(&name, declaration.len) {
                    // Past this the block or the program is refused anyway.
                    if self.found.len() > MAX_BLOCK_BYTES as usize {
                        return;
                    }
                    self.align(16);
                    declaration
                        .fields()
                        .iter()
                        .for_each(|field| self.add(&format!("{element}."), field, row_major));
                    self.align(16);
                }
            }
        }
    }

    fn align(&mut self, bytes: u32) -> u32 {
        self.offset = self.offset.checked_next_multiple_of(bytes).unwrap_or(u32::MAX);
        self.offset
    }
}

fn elements(name: &str, len: Option<u32>) -> Vec<String> {
    len.map_or(vec![name.into()], |len| {
        (0..len.min(MAX_BLOCK_BYTES)).map(|index| format!("{name}[{index}]")).collect()
    })
}

/// A shader's uniforms. `blocks` gathers the names of the program's uniform blocks.
pub fn uniforms(shader: &Checked, blocks: &mut Vec<String>) -> Result<Vec<Variable>> {
    let mut found = Vec::new();
    for declaration in shader.uniforms() {
        let Shape::Block { name, fields } = &declaration.shape else {
            found.extend(Leaves::of(declaration, shader));
            continue;
        };
        for (block_name, instance) in
            elements(name, declaration.len).into_iter().zip(elements(&declaration.name, declaration.len))
        {
            let block = blocks.iter().position(|known| *known == block_name).unwrap_or_else(|| {
                blocks.push(block_name.clone());
                blocks.len() - 1
            });
            let mut leaves = Leaves { found: Vec::new(), used: false, block: Some(block as u32), offset: 0 };
            for field in fields.iter() {
                leaves.used = shader.uses_member(declaration, field);
                leaves.add("", field, declaration.is("row_major"));
            }
            if leaves.offset > MAX_BLOCK_BYTES {
                bail!(
                    "uniform block `{name}` takes {} bytes, and the limit is {MAX_BLOCK_BYTES}: shorten its arrays",
                    leaves.offset
                );
            }
            found.extend(leaves.found.into_iter().map(|leaf| {
                let qualified = format!("{block_name}.{}", leaf.name);
                match instance.as_str() {
                    "" => Variable { alias: Some(qualified), ..leaf },
                    _ => Variable {
                        alias: Some(format!("{instance}.{}", leaf.name)),
                        name: qualified.into(),
                        ..leaf
                    },
                }
            }));
        }
    }
    for uniform in &mut found {
        uniform.used_in_vertex = uniform.used && shader.source.stage == Stage::Vertex;
        uniform.initial = shader.source.initial_values.get(&uniform.name).cloned();
    }
    let samplers = found.iter().filter(|uniform| uniform.used && uniform.ty.sampler.is_some()).count();
    if samplers > MAX_TEXTURES {
        bail!(
            "the {} shader reads {samplers} textures, and the limit is {MAX_TEXTURES}: use a texture array",
            shader.source.stage
        );
    }
    Ok(found)
}

fn attributes(vertex: &Checked) -> Result<Vec<Variable>> {
    let mut declared: Vec<_> = vertex.inputs().collect();
    declared.sort_by_key(|declaration| declaration.location.is_none());
    let mut owners: [Option<&str>; MAX_ATTRIBUTES as usize] = Default::default();
    let mut found = Vec::new();
    for declaration in declared {
        let Some(mut attribute) = Leaves::of(declaration, vertex).pop() else { continue };
        // In GLSL ES 3.00 an attribute takes its locations even if it is never read.
        if attribute.used || vertex.is_es3() {
            let (name, columns) = (&declaration.name, usize::from(attribute.ty.columns));
            let free = owners.windows(columns).position(|slots| slots.iter().all(Option::is_none));
            let first =
                declaration.location.map(|location| location as usize).or(free).unwrap_or(owners.len());
            let Some(slots) = owners.get_mut(first..first + columns) else {
                bail!(
                    "attribute `{name}` does not fit in the {MAX_ATTRIBUTES} locations: pack small attributes into a vec4"
                );
            };
            if let Some(other) = slots.iter().flatten().next() {
                bail!("attributes `{other}` and `{name}` overlap at location {first}: give each its own");
            }
            slots.fill(Some(name));
            attribute.location = first as u32;
        }
        found.push(attribute);
    }
    Ok(found)
}

fn outputs(fragment: &Checked) -> Vec<Variable> {
    let built_in = ["gl_FragColor", "gl_FragData"].into_iter().filter(|name| fragment.uses(name));
    let declared = fragment.outputs().flat_map(|declaration| {
        let location = declaration.location.unwrap_or(0);
        Leaves::of(declaration, fragment).into_iter().map(move |output| Variable { location, ..output })
    });
    declared
        .chain(built_in.map(|name| variable(name, GlslType::numeric(Base::Float, 1, 4), None, true)))
        .collect()
}

fn inlined_size(shader: &Checked) -> Result<u64> {
    let main = shader.translated.function_body("main");
    let size = main.as_ref().map_or(0, shader.translated.inlined_sizes());
    if size > MAX_INLINED_TOKENS {
        bail!(
            "a driver copies each function to every place that calls it, which gives the {} shader {size} tokens, and the \
             limit is {MAX_INLINED_TOKENS}: make repeated calls from a loop",
            shader.source.stage
        );
    }
    Ok(size)
}

pub fn interface(vertex: &Checked, fragment: &Checked) -> Result<Interface> {
    link_rules::check(vertex, fragment)?;
    let mut blocks = Vec::new();
    let mut all_uniforms = uniforms(vertex, &mut blocks)?;
    for uniform in uniforms(fragment, &mut blocks)? {
        let is_same = |known: &&mut Variable| known.name == uniform.name;
        match all_uniforms.iter_mut().find(is_same) {
            Some(known) => {
                known.used |= uniform.used;
                known.initial = uniform.initial.or(known.initial.take());
            }
            None => all_uniforms.push(uniform),
        }
    }
    let samplers = all_uniforms.iter_mut().filter(|uniform| uniform.used && uniform.ty.sampler.is_some());
    samplers.zip(0..).for_each(|(sampler, unit)| sampler.location = unit);
    link_rules::check_varying_room(fragment.inputs().flat_map(|input| Leaves::of(input, fragment)))?;
    Ok(Interface {
        attributes: attributes(vertex)?,
        uniforms: all_uniforms,
        blocks,
        varyings: vertex.outputs().flat_map(|output| Leaves::of(output, vertex)).collect(),
        outputs: outputs(fragment),
        is_es3: vertex.is_es3(),
        writes_position: vertex.uses("gl_Position"),
        writes_point_size: vertex.uses("gl_PointSize"),
        discards: fragment.translated.discards().next().is_some(),
        has_loops: [vertex, fragment].iter().any(|shader| !shader.translated.loops.is_empty()),
        inlined_sizes: [inlined_size(vertex)?, inlined_size(fragment)?],
        executed_size: fragment.translated.executed_size(),
    })
}
