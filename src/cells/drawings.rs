//! The last picture that draws made in each cell, as against a grid or a view of one.

use std::collections::HashMap;

use crate::playback::Playback;
use crate::values::recording::Recording;
use crate::values::shared::Id;

pub(super) enum Drawing {
    Shader(Playback),
    Scene(Recording),
    /// A Rust cell showed it, and has not handed it over.
    InRust,
}

/// Cells go by the ids that the front end gives them. Where it gives none, they all count as one.
#[derive(Default)]
pub struct Drawings {
    /// The cell that is running.
    pub running: String,
    /// The cell whose picture a `%` line is about.
    pub last: String,
    /// Each with the id of the PNG that it was shown as.
    by_cell: HashMap<String, (Id, Drawing)>,
}

impl Drawings {
    pub(super) fn show(&mut self, png: Id, drawing: Drawing) {
        self.last = self.running.clone();
        self.by_cell.insert(self.running.clone(), (png, drawing));
    }

    pub(super) fn hand_over(&mut self, recording: Recording) {
        if let Some((_, drawing)) = self.by_cell.get_mut(&self.last) {
            *drawing = Drawing::Scene(recording);
        }
    }

    pub(super) fn last_drawing(&self) -> Option<&Drawing> {
        self.by_cell.get(&self.last).map(|(_, drawing)| drawing)
    }

    pub fn is_of(&self, cell: &str, png: &[u8]) -> bool {
        self.by_cell.get(cell).is_some_and(|(id, _)| *id == Id::of_bytes(png))
    }
}
