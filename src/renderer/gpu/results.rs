//! The surfaces that the current request still needs. They are kept outside the cache, so that it cannot evict them.

use std::collections::HashMap;
use std::ops::Index;

use super::surface::Surface;
use crate::values::shared::{Id, IdSet};

#[derive(Default)]
pub struct Results {
    surfaces: HashMap<Id, Surface>,
    /// How many more times each is needed.
    uses: HashMap<Id, usize>,
    old_frames: IdSet,
    pub cost: usize,
}

impl Results {
    pub fn new(uses: HashMap<Id, usize>, old_frames: IdSet) -> Results {
        Results { uses, old_frames, ..Results::default() }
    }

    pub fn insert(&mut self, id: Id, surface: Surface) {
        self.cost += surface.cost();
        self.surfaces.insert(id, surface);
    }

    pub fn mark_sampled(&mut self, id: Id) {
        self.surfaces
            .entry(id)
            .and_modify(|surface| surface.is_worth_keeping = !self.old_frames.contains(&id));
    }

    /// Counts off one use of a result, and gives it up after the last.
    pub fn use_up(&mut self, id: Id) -> Option<Surface> {
        let left = self.uses.get_mut(&id)?;
        *left -= 1;
        let surface = (*left == 0).then(|| self.surfaces.remove(&id))??;
        self.cost -= surface.cost();
        Some(surface)
    }

    pub fn into_rest(self) -> impl Iterator<Item = (Id, Surface)> {
        self.surfaces.into_iter()
    }
}

impl Index<Id> for Results {
    type Output = Surface;

    fn index(&self, id: Id) -> &Surface {
        &self.surfaces[&id]
    }
}
