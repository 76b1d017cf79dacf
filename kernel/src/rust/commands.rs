//! The `:commands` at the top of a cell. evcxr gets most, and the kernel answers those about variables.

use std::path::Path;

use shaderbook::runtime::short_name;

use super::notebook::Notebook;
use super::scope::Scope;
use super::source_map::Span;
use super::variable::{Loss, Variable};
use crate::evcxr::{Error, Evcxr};
use crate::frontend::{Data, Failure, text_data};

const PREBUILT: &str =
    "cells link a library that is already built. To change Rust, run `rustup default` and restart the kernel";
/// Only the stock kernel needs these.
const PRELUDE: &str = "use shaderbook::prelude::*;";
const LIBRARY: &str = "shaderbook";

pub struct Command<'a> {
    pub name: &'a str,
    pub argument: &'a str,
    pub span: Span,
}

/// The commands, and the cell with spaces in their place, so that every offset holds.
pub fn split(id: usize, text: &str) -> (Vec<Command<'_>>, String) {
    let (mut commands, mut code) = (Vec::new(), String::new());
    for line in text.split_inclusive('\n') {
        let content = line.trim();
        if content.starts_with(':') && !content.starts_with("::") {
            let (name, argument) = content.split_once(' ').unwrap_or((content, ""));
            let start = code.len() + line.len() - line.trim_start().len();
            if (name, argument.split('=').next().map(str::trim)) != (":dep", Some(LIBRARY)) {
                let span = Span::new(id, start..start + content.len());
                commands.push(Command { name, argument: argument.trim(), span });
            }
        } else if content.is_empty() || content.starts_with("//") {
            code += line;
            continue;
        } else if content != PRELUDE {
            break;
        }
        code.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    code += &text[code.len()..];
    (commands, code)
}

fn typed(variable: &Variable) -> String {
    format!("{}: {}\n", variable.binding.name, short_name(&variable.type_name))
}

/// For a `:dep` on a folder that holds no crate, cargo says only that it found no such package.
fn missing_manifest((name, argument): (&str, &str)) -> Option<String> {
    let crates: toml::Table = argument.parse().ok().filter(|_| name == ":dep")?;
    let manifest = Path::new(crates.values().next()?.get("path")?.as_str()?).join("Cargo.toml");
    (!manifest.is_file()).then(|| {
        format!("there is no {}: give the folder that has the crate's Cargo.toml", manifest.display())
    })
}

impl Notebook {
    pub fn obey(&mut self, commands: &[Command], evcxr: &mut Evcxr) -> Result<Data, Failure> {
        let (mut passed, mut own) = (Vec::new(), String::new());
        for &Command { name, argument, span } in commands {
            match name {
                ":linker" | ":toolchain" | ":codegen_backend" if !argument.is_empty() => {
                    return Err(Failure::new("Error", format!("`{name}` is not supported: {PREBUILT}")));
                }
                ":vars" => own.extend(self.scope.variables.values().map(typed)),
                ":type" | ":t" => {
                    let unknown = || self.sources.failure(span, "no variable has this name", None);
                    own += &typed(self.scope.variables.get(argument).ok_or_else(unknown)?);
                }
                ":doc" => own.extend(self.inspect(argument, argument.len(), evcxr).map(|(text, _)| text)),
                ":explain" => own += &self.explanation,
                _ => passed.push(((name, argument), span)),
            }
        }
        let (passed, spans): (Vec<_>, Vec<_>) = passed.into_iter().unzip();
        let result = if passed.is_empty() { Ok(Data::new()) } else { evcxr.obey(&passed) };
        for (name, argument) in passed.iter().copied().filter(|_| result.is_ok()) {
            match name {
                ":clear" => self.scope = Scope { items: self.shaders.clone(), ..Scope::default() },
                ":restart" => drop(self.scope.lose(Loss::Restarted, |_| true)),
                ":fmt" => self.formats.value = Some(argument.to_string()).filter(|format| !format.is_empty()),
                ":types" => self.formats.shows_types ^= true,
                ":timing" => self.formats.shows_time ^= true,
                ":efmt" => self.formats.set_error(argument),
                _ => {}
            }
        }
        let answers = result.map_err(|error| match error {
            Error::Command(index, message) if index < spans.len() => {
                self.sources.failure(spans[index], &message, missing_manifest(passed[index]))
            }
            other => self.failure(other),
        })?;
        Ok(if own.is_empty() { answers } else { text_data(own) })
    }
}
