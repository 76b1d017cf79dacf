//! The GLSL cells of one notebook.

use std::collections::BTreeMap;
use std::path::Path;

use super::channel::Source;
use super::drawings::{Drawing, Drawings};
use super::graph::Graph;
use super::header::{GlslCell, Kind, Named};
use super::pass::Settings;
use super::scenes::Scenes;
use super::textures::Textures;
use super::{include, stages};
use crate::display::{Bundle, file};
use crate::figures::frames::{Remark, Tell};
use crate::playback::Playback;
use crate::session::Session;
use crate::spelling::suggest;
use crate::values::error::{Error, Result, bail};
use crate::values::image::Sampled;

#[derive(Default)]
pub struct GlslCells {
    pub named: Named,
    /// The names of the `%%shader` cells, in the order in which they were first run.
    first_runs: Vec<String>,
    pub(super) textures: Textures,
    pub(super) scenes: Scenes,
    /// The Rust variables that have been handed over since the last Rust cell.
    pub(super) variables: BTreeMap<String, Sampled>,
    /// Of the last `%%shader` cell that was shown.
    pub(super) last: Option<Playback>,
    /// Of each such cell by its name, for a later one to go on from. Those with no name count as one.
    played: BTreeMap<Option<String>, Playback>,
    /// The last picture that any other cell has shown since then.
    pub last_png: Option<Vec<u8>>,
    pub drawings: Drawings,
}

impl GlslCells {
    fn variable_names<'a>(&self, cell: &'a GlslCell) -> Vec<&'a str> {
        let channels = Settings::of(cell, &self.named).unwrap_or_default().channels.into_values();
        channels
            .filter(|channel| matches!(channel.source, Source::Variable(_)))
            .map(|channel| channel.word)
            .collect()
    }

    /// The Rust variables that a cell names as channels, and that have yet to be handed over.
    pub fn missing_variables<'a>(&self, cell: &'a GlslCell) -> Vec<&'a str> {
        self.variable_names(cell).into_iter().filter(|name| !self.variables.contains_key(*name)).collect()
    }

    pub(super) fn lend_variables(&self, cell: &mut GlslCell) {
        let lent = |name: &str| Some((name.to_owned(), self.variables.get(name)?.clone()));
        cell.variables = self.variable_names(cell).into_iter().filter_map(lent).collect();
    }

    /// For when a Rust cell runs, since it may change them.
    pub fn forget_variables(&mut self) {
        self.variables.clear();
    }

    /// Takes a cell in without checking it. Returns the one that had its name.
    pub(crate) fn define(&mut self, cell: &GlslCell) -> Option<GlslCell> {
        let name = cell.name.clone()?;
        if cell.kind == Kind::Picture && !self.first_runs.contains(&name) {
            self.first_runs.push(name.clone());
        }
        self.named.insert(name, cell.clone())
    }

    /// `tell` takes each note and each line of progress. A cell that fails leaves its last good text in force.
    pub fn run(&mut self, mut cell: GlslCell, session: &Session, tell: Tell) -> Result<Bundle> {
        self.lend_variables(&mut cell);
        let last_good = self.define(&cell);
        let output = match (cell.kind, &cell.name) {
            (Kind::Stage(_) | Kind::Snippet, Some(name)) => {
                stages::define(session, &self.scenes, name, &self.named).map(|(output, scene)| {
                    scene
                        .into_iter()
                        .for_each(|scene| self.drawings.show(output.png_id(), Drawing::Scene(scene)));
                    output
                })
            }
            _ => self.show(&cell, tell),
        };
        if let (Err(_), Some(name)) = (&output, cell.name) {
            self.named.remove(&name);
            self.named.extend(last_good.map(|cell| (name, cell)));
        }
        output
    }

    fn show(&mut self, cell: &GlslCell, tell: Tell) -> Result<Bundle> {
        let mut playback = self.playback(cell, tell)?;
        let output = playback.live(tell)?.output()?;
        self.drawings.show(output.png_id(), Drawing::Shader(playback.clone()));
        self.played.insert(cell.name.clone(), playback.clone());
        (self.last, self.last_png) = (Some(playback), None);
        Ok(output)
    }

    /// The passes of a cell that has been defined. `tell` takes the notes.
    pub(crate) fn playback(&mut self, cell: &GlslCell, tell: Tell) -> Result<Playback> {
        let graph = Graph::new(cell, &self.named, &self.first_runs, &mut self.textures)?;
        let mut playback = graph.playback()?;
        graph.notes().iter().for_each(|note| tell(Remark::Note(note)));
        playback.resume(self.played.values());
        Ok(playback)
    }

    /// The passes of a shader in a file. `words` are those that a cell would have after `%%shader`.
    pub fn open(path: &Path, words: &[String], tell: Tell) -> Result<Playback> {
        let text = include::read(path)
            .map_err(|error| Error::new(format!("cannot read {}: {error}", file::shown(path))))?;
        let mut cell = GlslCell::of_file(Kind::Picture, path.display().to_string(), text, words)?;
        cell.folder = path.parent().unwrap_or(path).into();
        GlslCells::default().playback(&cell, tell)
    }

    /// With every cell at its latest text.
    pub(super) fn playback_of(&mut self, name: &str) -> Result<Playback> {
        match self.named.get(name).cloned() {
            Some(cell) if cell.kind == Kind::Picture => self.playback(&cell, &|_| {}),
            Some(_) => bail!("{name} draws no picture by itself: only a `%%shader` cell does"),
            None => {
                let names: Vec<_> = self.named.keys().map(String::as_str).collect();
                let fix = if names.is_empty() { "run it first".into() } else { suggest(name, &names) };
                bail!("this notebook has no cell `%%shader {name}`: {fix}")
            }
        }
    }
}
