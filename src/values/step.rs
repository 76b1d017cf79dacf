//! The things that can change a target.

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::draw::Draw;
use super::format::{Attachment, TargetFormat};
use super::image::Image;
use super::recording::Recording;
use super::shared::{Id, Shared};
use super::state::State;

#[derive(Clone, Serialize, Deserialize)]
pub struct Clear {
    pub planes: Planes,
    /// An `f64` holds any float, int or uint.
    pub color: [f64; 4],
    /// The one colour buffer that it clears, if not all.
    pub buffer: Option<usize>,
    pub depth: f32,
    pub stencil: u8,
    pub state: State,
}

impl Clear {
    /// A clear to what a new canvas holds.
    pub fn fresh(state: State) -> Clear {
        Clear {
            planes: COLOR | DEPTH | STENCIL,
            color: [0.0; 4],
            buffer: None,
            depth: 1.0,
            stencil: 0,
            state,
        }
    }

    pub fn writes_color(&self, buffer: usize) -> bool {
        self.planes.contains(COLOR) && self.buffer.is_none_or(|own| own == buffer)
    }
}

/// A copy from another target.
#[derive(Clone, Serialize, Deserialize)]
pub struct Blit {
    /// One attachment of a recording. Depth and stencil come from that same recording.
    pub source: Shared<Image>,
    /// Two corners of the source, and two of the target.
    pub corners: [[i32; 4]; 2],
    pub planes: Planes,
    /// The one colour buffer that it writes, if not all.
    pub buffer: Option<usize>,
    pub filter: Filter,
    /// Of this, only the scissor test applies.
    pub state: State,
    /// Whether it is the library's own way to hand contents on, and no call of the user's.
    pub is_implied: bool,
}

impl Blit {
    /// Hands all of an attachment on to the same one of a target of the same size.
    pub fn implied(source: &Recording, attachment: Attachment, planes: Planes) -> Blit {
        Blit {
            source: Image::Rendered(source.clone(), attachment).share(),
            corners: [source.format.rect(); 2],
            planes,
            buffer: if let Attachment::Color(index) = attachment { Some(index) } else { None },
            filter: NEAREST,
            state: State::new(0, 0),
            is_implied: true,
        }
    }

    pub fn recording(&self) -> &Recording {
        self.source.recordings()[0]
    }

    pub fn writes_color(&self, buffer: usize) -> bool {
        self.planes.contains(COLOR) && self.buffer.is_none_or(|own| own == buffer)
    }

    /// The pixel of the source that lands on this one, if any does.
    pub fn source_pixel(&self, at @ [x, y]: [i32; 2]) -> Option<[i32; 2]> {
        let ([from, to], sides) = (self.corners.map(|corners| corners.map(f64::from)), self.source.size());
        let along = |axis: usize| {
            let share = (f64::from(at[axis]) + 0.5 - to[axis]) / (to[axis + 2] - to[axis]);
            let place = from[axis] + share * (from[axis + 2] - from[axis]);
            let is_inside = (0.0..1.0).contains(&share) && (0.0..f64::from(sides[axis])).contains(&place);
            (is_inside && from[axis] != from[axis + 2]).then_some(place as i32)
        };
        self.state.scissor_covers([x, y, 1, 1]).then_some([along(0)?, along(1)?])
    }

    /// Whether each pixel of the target takes the pixel of the same place.
    pub fn is_whole(&self, format: &TargetFormat) -> bool {
        let whole = format.rect();
        self.corners == [whole; 2]
            && self.recording().format.rect() == whole
            && self.state.scissor_covers(whole)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Step {
    Clear(Clear),
    Draw(Draw),
    Blit(Blit),
}

impl Step {
    /// Changes nothing but its recording's id. A page tells passes apart by their ids.
    pub fn marker(number: usize) -> Step {
        Step::Clear(Clear { planes: Planes(0), buffer: Some(number), ..Clear::fresh(State::new(0, 0)) })
    }

    pub fn id(&self) -> Id {
        Id::of(self)
    }

    pub fn as_draw(&self) -> Option<&Draw> {
        if let Step::Draw(draw) = self { Some(draw) } else { None }
    }

    pub fn as_blit(&self) -> Option<&Blit> {
        if let Step::Blit(blit) = self { Some(blit) } else { None }
    }

    pub fn state(&self) -> &State {
        match self {
            Step::Clear(clear) => &clear.state,
            Step::Draw(draw) => &draw.state,
            Step::Blit(blit) => &blit.state,
        }
    }

    /// The planes that it may change.
    pub fn written_planes(&self) -> Planes {
        match self {
            Step::Clear(Clear { planes, .. }) | Step::Blit(Blit { planes, .. }) => *planes,
            Step::Draw(draw) => draw.state.written_planes(),
        }
    }

    /// The planes that it overwrites completely.
    pub fn wiped_planes(&self, format: &TargetFormat) -> Planes {
        let state = self.state();
        let (buffer, covers) = match self {
            Step::Clear(clear) => {
                (clear.buffer, state.scissor_covers(format.rect()) && !state.is_on(RASTERIZER_DISCARD))
            }
            Step::Blit(blit) => (blit.buffer, blit.is_whole(format)),
            // Nothing reads the depth or the stencil of a repeated draw.
            Step::Draw(draw) => {
                return (COLOR | DEPTH | STENCIL)
                    .only_if(draw.is_repeated && !draw.program.interface.discards);
            }
        };
        let unmasked = COLOR
            .only_if(state.color_mask == [true; 4] && (buffer.is_none() || format.colors.len() == 1))
            | DEPTH.only_if(state.depth_mask)
            | STENCIL.only_if(state.stencil[0].write_mask == 255);
        (self.written_planes() & unmasked).only_if(covers)
    }

    /// The recordings that must be rendered before it.
    pub fn sources(&self) -> impl Iterator<Item = &Recording> {
        self.as_draw().into_iter().flat_map(Draw::sources).chain(self.as_blit().map(Blit::recording))
    }

    pub fn held_recordings(&self) -> impl Iterator<Item = &Recording> {
        self.as_draw().into_iter().flat_map(Draw::held_recordings).chain(self.as_blit().map(Blit::recording))
    }
}
