//! The things that can change a target.

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::draw::Draw;
use super::format::TargetFormat;
use super::recording::Recording;
use super::shared::Id;
use super::state::State;

#[derive(Clone, Serialize, Deserialize)]
pub struct Clear {
    pub planes: Planes,
    pub color: [f32; 4],
    pub depth: f32,
    pub stencil: u8,
    pub state: State,
}

impl Clear {
    /// A clear to what a new canvas holds.
    pub fn fresh(state: State) -> Clear {
        Clear { planes: COLOR | DEPTH | STENCIL, color: [0.0; 4], depth: 1.0, stencil: 0, state }
    }

    /// The planes that it overwrites completely.
    pub fn wiped_planes(&self, format: &TargetFormat) -> Planes {
        let state = &self.state;
        let unmasked = COLOR.only_if(state.color_mask == [true; 4])
            | DEPTH.only_if(state.depth_mask)
            | STENCIL.only_if(state.stencil[0].write_mask == 255);
        Planes(self.planes.0 & unmasked.0)
            .only_if(state.scissor_covers(format.rect()) && !state.is_on(RASTERIZER_DISCARD))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Step {
    Clear(Clear),
    Draw(Draw),
}

impl Step {
    pub fn id(&self) -> Id {
        Id::of(self)
    }

    pub fn as_draw(&self) -> Option<&Draw> {
        if let Step::Draw(draw) = self { Some(draw) } else { None }
    }

    pub fn state(&self) -> &State {
        match self {
            Step::Clear(clear) => &clear.state,
            Step::Draw(draw) => &draw.state,
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = &Recording> {
        self.as_draw().into_iter().flat_map(Draw::sources)
    }

    pub fn held_recordings(&self) -> impl Iterator<Item = &Recording> {
        self.as_draw().into_iter().flat_map(Draw::held_recordings)
    }
}
