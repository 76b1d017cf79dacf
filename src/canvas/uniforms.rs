//! The uniforms that a canvas has set, for each program.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, Weak};

use super::input::{Data, Given, Value};
use super::program::{Latest, Program};
use super::target::Target;
use super::texture::Texture;
use crate::spelling::suggest;
use crate::values::by_name::ByName;
use crate::values::draw::{ProgramId, Uniform};
use crate::values::error::{Result, bail, counted};
use crate::values::glsl_type::{Base, GlslType};
use crate::values::interface::{Interface, Variable, names};

#[doc(hidden)]
pub enum Argument {
    Numbers(Given),
    Texture(Texture),
}

/// A [`Value`] or a [`Texture`].
pub trait UniformValue {
    #[doc(hidden)]
    fn argument(self) -> Argument;
}

impl<T: Value> UniformValue for T {
    fn argument(self) -> Argument {
        Argument::Numbers(self.given())
    }
}

impl UniformValue for &Texture {
    fn argument(self) -> Argument {
        Argument::Texture(self.clone())
    }
}

impl UniformValue for Texture {
    fn argument(self) -> Argument {
        Argument::Texture(self)
    }
}

enum Setting {
    Numbers(GlslType, Arc<[f64]>),
    /// Read at each draw, since a texture can change.
    Texture(Texture),
}

struct Settings {
    program: Weak<Mutex<Latest>>,
    values: BTreeMap<Arc<str>, Setting>,
}

/// As in WebGL, two programs with one text have their own uniforms.
#[derive(Default)]
pub(super) struct Uniforms(HashMap<ProgramId, Settings>);

/// The variable that a name means, and the array element that it starts from.
fn find<'a>(interface: &'a Interface, name: &str) -> Result<(&'a Variable, usize)> {
    if let Some(variable) = interface.uniform(name) {
        return Ok((variable, 0));
    }
    if let Some((array, index)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('['))
        && let (Some(variable @ Variable { len: Some(len), .. }), Ok(index)) =
            (interface.uniform(array), index.parse::<u32>())
    {
        if index >= *len {
            bail!(
                "`{name}` is past the end of uniform `{array}`, a {}: indices count from 0",
                variable.type_name()
            );
        }
        return Ok((variable, index as usize));
    }
    let known = names(&interface.uniforms);
    match known.iter().find(|known| known.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '['])))
    {
        Some(part) => bail!("uniform `{name}` has parts, which are set one by one: start with `{part}`"),
        None if interface.attributes.iter().any(|attribute| *attribute.name == *name) => {
            bail!("`{name}` is an attribute, not a uniform: set it with `attribute`")
        }
        None => bail!("the program in use has no uniform `{name}`: {}", suggest(name, &known)),
    }
}

/// The given numbers, if they suit the variable from element `first` on.
fn fitted(variable: &Variable, first: usize, Given { numbers, shape }: &Given) -> Result<Vec<f64>> {
    let (Variable { name, ty, .. }, count) = (variable, numbers.count());
    let fills_elements = count > 0
        && count.is_multiple_of(ty.components())
        && count / ty.components() <= variable.elements() - first;
    if ty.sampler.is_some() {
        bail!(
            "uniform `{name}` is a {ty}, but was given a number: there are no texture units, so give it the texture itself"
        );
    }
    if !fills_elements || shape.is_some_and(|shape| (shape.columns, shape.rows) != (ty.columns, ty.rows)) {
        let given = match *shape {
            Some(shape) if count == shape.components() => format!("a {shape}"),
            Some(shape) => format!("a {shape}[{}]", count / shape.components()),
            None if (1..=4).contains(&count) => format!("a {}", GlslType::numeric(ty.base, 1, count as u8)),
            None => counted(count, "number"),
        };
        let wanted = counted(variable.components() - first * ty.components(), "number");
        bail!("uniform `{name}` is a {}, but was given {given}: give it {wanted}", variable.type_name());
    }
    let convert = |value: f64| match ty.base {
        Base::Float => Ok(value),
        Base::Bool => Ok(f64::from(value != 0.0)),
        Base::Int if f64::from(value as i32) == value => Ok(value),
        Base::Uint if f64::from(value as u32) == value => Ok(value),
        _ => bail!(
            "uniform `{name}` is a {ty}, which cannot hold {}: give a whole number in its range, or declare it as a float",
            value as f32
        ),
    };
    numbers.iter().map(convert).collect()
}

impl Uniforms {
    pub fn set(&mut self, program: &Program, name: &str, argument: Argument) -> Result<()> {
        let linked = program.current()?;
        let (variable, first) = find(&linked.interface, name)?;
        let key = program.id;
        if !self.0.contains_key(&key) && self.0.len().is_power_of_two() {
            self.0.retain(|_, settings| settings.program.strong_count() > 0);
        }
        let new = || Settings { program: Arc::downgrade(&program.latest), values: BTreeMap::new() };
        let values = &mut self.0.entry(key).or_insert_with(new).values;
        let setting = match argument {
            Argument::Texture(_) if variable.ty.sampler.is_none() => {
                bail!(
                    "uniform `{name}` is a {}, but was given a texture: declare it as a sampler2D",
                    variable.type_name()
                )
            }
            Argument::Texture(texture) => Setting::Texture(texture),
            Argument::Numbers(given) => {
                let given = fitted(variable, first, &given)?;
                let mut all = variable.fit(match values.remove(&variable.name) {
                    Some(Setting::Numbers(_, old)) => old,
                    _ => variable.initial.clone().unwrap_or_default(),
                });
                // In place, or setting each element of an array would copy all the others.
                Arc::make_mut(&mut all)[first * variable.ty.components()..][..given.len()]
                    .copy_from_slice(&given);
                Setting::Numbers(variable.ty, all)
            }
        };
        values.insert(variable.name.clone(), setting);
        Ok(())
    }

    /// The values for a draw into `target`, as they are now.
    pub fn for_draw(
        &self,
        program: &Program,
        interface: &Interface,
        target: &Target,
    ) -> Result<ByName<Uniform>> {
        let Some(Settings { values, .. }) = self.0.get(&program.id) else {
            return Ok(ByName::default());
        };
        let mut uniforms = Vec::with_capacity(values.len());
        for (name, setting) in values {
            let uniform = match setting {
                Setting::Numbers(ty, values) => Uniform::Numbers(*ty, values.clone()),
                Setting::Texture(texture) if !texture.belongs_to(target) => {
                    Uniform::Texture(texture.sampled()?)
                }
                Setting::Texture(_)
                    if interface.uniforms.iter().any(|uniform| uniform.used && uniform.name == *name) =>
                {
                    bail!(
                        "this draw samples `{name}` while drawing into that same texture, a feedback loop that WebGL refuses: \
                     draw into a second framebuffer, and swap the two"
                    )
                }
                Setting::Texture(_) => continue,
            };
            uniforms.push((name.clone(), uniform));
        }
        Ok(ByName::from_iter(uniforms))
    }
}
