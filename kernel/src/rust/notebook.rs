//! What the Rust cells so far have left for the next.

use shaderbook::host::is_constant;
use shaderbook::runtime::map_paths;

use super::cell::Cell;
use super::diagnostic::CompileError;
use super::errors;
use super::item::{Item, Kind};
use super::items::Items;
use super::program::Formats;
use super::scope::Scope;
use super::source_map::{Sources, Span};
use super::variable::Loss;
use crate::evcxr::Error;
use crate::frontend::Failure;

#[derive(Default)]
pub struct Notebook {
    pub sources: Sources,
    pub scope: Scope,
    pub formats: Formats,
    /// The constants of GLSL cells, which `:clear` leaves.
    pub shaders: Items,
    /// The statics inside macro calls that a cell has used.
    pub spent_statics: Vec<(String, Span)>,
    /// rustc's long account of the last errors, for `:explain`.
    pub explanation: String,
}

impl Notebook {
    /// Why a GLSL cell cannot give Rust a constant of this name, if it cannot. One that `yields` replaces no item.
    pub fn name_clash(&self, name: &str, yields: bool) -> Option<String> {
        let items = || self.scope.items.iter();
        let is_shader =
            items().any(|item| item.key == name && self.shaders.iter().any(|one| one.span == item.span));
        let uses = |item: &Item| if item.key == name { yields } else { item.words.contains(name) };
        let is_used =
            !is_shader && (items().any(uses) || (yields && self.scope.variables.contains_key(name)));
        let constant = is_constant(name).then(|| format!("`{name}` is one of WebGL's constants"));
        constant.or(is_used.then(|| format!("an earlier Rust cell uses `{name}` for something else")))
    }

    /// The type of a variable that an earlier cell has stored, without its paths.
    pub fn type_of(&self, name: &str) -> Option<String> {
        let variable = self.scope.variables.get(name)?;
        Some(map_paths(&variable.type_name, |path| path.last().map_or_default(|name| name.to_string())))
    }

    pub fn name_shader(&mut self, name: &str) {
        if self.shaders.iter().all(|shader| shader.key != name) {
            let code = format!("const {name}: shaderbook::NamedShader = shaderbook::NamedShader({name:?});");
            let cell = Cell::parse(self.sources.add(0, code.clone()), &code);
            cell.into_iter().flat_map(|cell| cell.items).for_each(|item| self.shaders.add(item));
        }
        let items = &mut self.scope.items;
        items.remove(|item| item.key == name && item.kind != Kind::Macro);
        self.shaders.iter().filter(|shader| shader.key == name).for_each(|shader| items.add(shader.clone()));
    }

    pub fn failure(&mut self, error: Error) -> Failure {
        match error {
            Error::Compile(log) => {
                errors::compile_errors(&CompileError::all_in(&log), |_| None, &self.sources)
            }
            Error::Crash(cause) => {
                let lost = self.scope.lose(Loss::Restarted, |_| true);
                Failure::new("Crash", cause + &errors::lost_variables(&lost))
            }
            Error::Command(_, message) | Error::Other(message) => Failure::new("Error", message),
        }
    }
}
