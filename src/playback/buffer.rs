//! What a pass has drawn in its last frames.

use serde::{Deserialize, Serialize};

use crate::client;
use crate::values::constants::TEXTURE_CUBE_MAP;
use crate::values::error::Result;
use crate::values::format::{Attachment, TargetFormat};
use crate::values::image::Image;
use crate::values::recording::Recording;
use crate::values::shared::Shared;
use crate::values::step::Step;

/// Each frame has one face, or six for a cube. The latest frame is first.
#[derive(Clone, Serialize, Deserialize)]
pub struct Buffer(Vec<Vec<Recording>>);

impl Buffer {
    /// Zeros.
    pub fn blank(format: &TargetFormat, [frames, faces]: [usize; 2], pass: usize) -> Buffer {
        let blank = |frame: usize, face: usize| {
            Recording::new(format.clone()).followed_by(Step::marker((pass * 2 + frame) * 6 + face))
        };
        Buffer((0..frames).map(|frame| (0..faces).map(|face| blank(frame, face)).collect()).collect())
    }

    pub fn latest(&self) -> Shared<Image> {
        match &self.0[0][..] {
            [flat] => flat.picture(),
            faces => Image::RenderedLayers(TEXTURE_CUBE_MAP, faces.to_vec(), Attachment::Color(0)).share(),
        }
    }

    /// What the next frame is drawn over.
    pub fn oldest(&self) -> &[Recording] {
        &self.0[self.0.len() - 1]
    }

    pub fn swap_in(&mut self, faces: Vec<Recording>) {
        self.0.pop();
        self.0.insert(0, faces);
    }

    pub fn recordings(&self) -> impl Iterator<Item = &Recording> {
        self.0.iter().flatten()
    }

    /// Replaces the draws by their pixels. No pass tests depth, so that is left out.
    pub fn freeze(&mut self) -> Result<()> {
        self.0.iter_mut().flatten().try_for_each(|face| {
            *face = face.frozen(vec![client::read(face, Attachment::Color(0))?]);
            Ok(())
        })
    }

    /// The copies that turn this buffer into `next`. The older frame goes first, while the newer is still there to copy.
    pub fn feedback(&self, next: &Buffer) -> Vec<[Recording; 2]> {
        let faces = self.0.iter().zip(&next.0).rev().flat_map(|(to, from)| to.iter().zip(from));
        faces.map(|(to, from)| [to.clone(), from.clone()]).collect()
    }
}
