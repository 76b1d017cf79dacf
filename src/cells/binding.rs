//! Finds what each channel reads.

use super::channel::{Channel, KEYWORDS, Source, sampler};
use super::dialect::{Dialect, Written};
use super::header::{GlslCell, Kind, Named};
use super::textures::{Textures, adjusted};
use crate::playback::drawing::{Conversion, converted};
use crate::spelling::nearest;
use crate::values::constants::*;
use crate::values::error::{Error, Result};
use crate::values::format::{Attachment, TargetFormat};
use crate::values::image::{Image, Sampled, Sampler};
use crate::values::numbers::Numbers;
use crate::values::pixels::Pixels;
use crate::values::recording::Recording;
use crate::values::shared::Shared;
use crate::values::view::keyboard;

const DEFAULT_SIZE: [u32; 2] = [400, 400];
const CUBE_SIZE: [u32; 2] = [1024, 1024];
const VIDEO_SIZE: [u32; 3] = [640, 360, 1];

/// The size and the shape of what a `%%shader` cell draws into.
pub fn target_of(cell: &GlslCell, dialect: Dialect) -> ([u32; 2], TextureKind) {
    let (size, kind) =
        if dialect == Dialect::Cube { (CUBE_SIZE, TEXTURE_CUBE_MAP) } else { (DEFAULT_SIZE, TEXTURE_2D) };
    (cell.options.size.unwrap_or(size), kind)
}

pub enum Texels {
    Fixed(Shared<Image>),
    /// The result of the cell of this name. A cell with no name knows itself by the empty one.
    Buffer(String, Conversion),
}

pub struct Binding {
    pub texels: Texels,
    pub sampler: Sampler,
    pub kind: TextureKind,
    /// As `iChannelResolution` has it.
    pub size: [u32; 3],
    /// The words that follow the sampler's name in a note.
    pub note: Option<String>,
}

impl Binding {
    pub fn cell(&self) -> Option<String> {
        if let Texels::Buffer(name, _) = &self.texels { Some(name.clone()) } else { None }
    }
}

/// The cell whose channels are being bound.
pub struct Reader<'a> {
    pub cell: &'a GlslCell,
    pub named: &'a Named,
    pub dialect: Dialect,
}

fn one_channel(size: [u32; 3], bytes: Vec<u8>) -> Shared<Image> {
    Image::Pixels(Pixels::new(TEXTURE_2D, size, 1, Numbers { scalar: UNSIGNED_BYTE, bytes })).share()
}

fn conversion(channel: &Channel, kind: TextureKind) -> Result<Conversion> {
    if kind != TEXTURE_2D && (channel.flips || channel.is_srgb) {
        return Err(Error::new("`flip` and `srgb` do not apply to a cube that a cell draws"));
    }
    Ok(Conversion { flips: channel.flips, decodes_srgb: channel.is_srgb, makes_opaque: false })
}

impl Reader<'_> {
    /// `None` for a name that no cell has yet.
    fn target(&self, channel: &Channel) -> Result<Option<([u32; 2], TextureKind)>> {
        let Source::Cell(name) = channel.source else { return Ok(Some(target_of(self.cell, self.dialect))) };
        let Some(other) = self.named.get(name) else { return Ok(None) };
        if other.kind != Kind::Picture {
            return Err(self.cell.fault(
                name,
                &format!("{name} draws no picture"),
                "a channel takes a `%%shader` cell",
            ));
        }
        Ok(Some(target_of(other, Written::new(other, self.named)?.dialect)))
    }

    /// `declared` is the shape of the sampler, where the shader itself declares it.
    pub fn bind(
        &self,
        channel: &Channel,
        declared: Option<TextureKind>,
        textures: &mut Textures,
    ) -> Result<Binding> {
        let (word, kind) = (channel.word, channel.kind.or(declared));
        let placed = |error: Error| self.cell.fault(word, &error.to_string(), "");
        let (of_buffer, of_file) = (sampler(LINEAR, CLAMP_TO_EDGE), sampler(LINEAR_MIPMAP_LINEAR, REPEAT));
        let (image, usual, note) = match channel.source {
            Source::Own | Source::Cell(_) => match self.target(channel)? {
                Some(([width, height], kind)) => {
                    let name =
                        if word == "self" { self.cell.name.clone().unwrap_or_default() } else { word.into() };
                    let texels = Texels::Buffer(name, conversion(channel, kind).map_err(placed)?);
                    return Ok(Binding {
                        texels,
                        sampler: channel.sampler(of_buffer),
                        kind,
                        size: [width, height, 1],
                        note: None,
                    });
                }
                None => (self.zeros(kind), of_buffer, Some(self.absence(word))),
            },
            Source::File(path) => {
                let is_volume =
                    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin"));
                let kind = kind.unwrap_or(if is_volume { TEXTURE_3D } else { TEXTURE_2D });
                (textures.file(path, kind, channel).map_err(placed)?, of_file, None)
            }
            Source::StandIn(stand_in) => {
                let note = format!(
                    "reads a stand-in for Shadertoy's picture `{}`, so it looks otherwise there",
                    stand_in.name
                );
                (textures.stand_in(stand_in, channel).map_err(placed)?, of_file, Some(note))
            }
            Source::Variable(name) => {
                let Sampled { image, sampler } = self.variable(name)?;
                let image = match &**image {
                    _ if !(channel.flips || channel.is_srgb || channel.is_red) => Ok(image.clone()),
                    Image::Pixels(pixels) => {
                        adjusted(pixels.clone(), channel).map(|pixels| Image::Pixels(pixels).share())
                    }
                    _ => conversion(channel, image.kind())
                        .and_then(|conversion| converted(image.clone(), conversion)),
                };
                (image.map_err(placed)?, *sampler, None)
            }
            Source::Keyboard => (keyboard(), sampler(NEAREST, CLAMP_TO_EDGE), None),
            // The first row is the spectrum, and the second the wave, which rests in the middle.
            Source::Sound => {
                let silence = one_channel([512, 2, 1], [[0; 512], [128; 512]].concat());
                (silence, of_buffer, Some("reads silence, since shaderbook has no sound".into()))
            }
            Source::Video => {
                let black = one_channel(VIDEO_SIZE, vec![0; (VIDEO_SIZE[0] * VIDEO_SIZE[1]) as usize]);
                (black, of_buffer, Some(format!("reads black, since shaderbook has no {word}")))
            }
        };
        let ([width, height, layers], kind) = (image.size(), image.kind());
        let size = [width, height, if kind == TEXTURE_CUBE_MAP { 1 } else { layers }];
        Ok(Binding { texels: Texels::Fixed(image), sampler: channel.sampler(usual), kind, size, note })
    }

    fn zeros(&self, kind: Option<TextureKind>) -> Shared<Image> {
        // In a buffer's own format, so that the driver need not compile the shader again once the cell is there.
        let blank =
            |[width, height]: [u32; 2], color| Recording::new(TargetFormat::single(width, height, color));
        match kind {
            Some(TEXTURE_CUBE_MAP) => {
                Image::RenderedLayers(TEXTURE_CUBE_MAP, vec![blank([1, 1], RGBA16F); 6], Attachment::Color(0))
                    .share()
            }
            _ => blank(target_of(self.cell, self.dialect).0, RGBA32F).picture(),
        }
    }

    fn absence(&self, name: &str) -> String {
        let fix = match nearest(name, self.named.keys().map(String::as_str)) {
            Some(near) => {
                format!(". Did you mean `{near}`? If {name} comes later, run it and then this cell again")
            }
            None => ". Once that has been run, run this cell again".into(),
        };
        format!("reads zeros, since no cell starts `%%shader {name}` yet{fix}")
    }

    fn variable(&self, name: &str) -> Result<&Sampled> {
        self.cell.variables.get(name).ok_or_else(|| {
            let help = nearest(name, self.named.keys().map(String::as_str).chain(KEYWORDS))
                .map_or("a cell's name is in capitals".into(), |near| format!("did you mean `{near}`?"));
            self.cell.fault(name, &format!("there is no cell, file or Rust variable `{name}`"), &help)
        })
    }
}
