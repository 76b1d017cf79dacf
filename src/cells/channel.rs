//! How a channel is spelled: its source, and then options after commas, as in `photo.jpg,nearest,clamp`.

use std::path::Path;

use super::header::{Complaint, is_cell_name, is_identifier};
use super::stand_in::{self, StandIn};
use crate::spelling::suggest;
use crate::values::constants::*;
use crate::values::image::Sampler;

pub const OPTIONS: [&str; 12] = [
    "nearest", "linear", "mipmap", "clamp", "repeat", "mirror", "flip", "srgb", "raw", "red", "cube",
    "volume",
];
pub const KEYWORDS: [&str; 5] = ["self", "keyboard", "sound", "video", "camera"];
pub const STAND_IN: &str = "stand-in:";

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// It may not have been run yet.
    Cell(&'a str),
    /// The cell's own previous frame.
    Own,
    File(&'a Path),
    Variable(&'a str),
    Keyboard,
    Sound,
    /// Or a camera.
    Video,
    StandIn(&'static StandIn),
}

#[derive(Clone, Copy)]
pub struct Channel<'a> {
    /// The source as it was written.
    pub word: &'a str,
    pub source: Source<'a>,
    pub filter: Option<Filter>,
    wrap: Option<Wrap>,
    pub kind: Option<TextureKind>,
    pub flips: bool,
    pub is_srgb: bool,
    /// Whether a file's colour profile is ignored.
    pub is_raw: bool,
    /// Whether a grey picture has only its red channel.
    pub is_red: bool,
}

fn source<'a>(word: &'a str, is_cell: &dyn Fn(&str) -> bool) -> Result<Source<'a>, Complaint> {
    Ok(match word {
        "self" => Source::Own,
        _ if is_cell(word) => Source::Cell(word),
        _ if Path::new(word).is_file() => Source::File(Path::new(word)),
        "keyboard" => Source::Keyboard,
        "sound" => Source::Sound,
        "video" | "camera" => Source::Video,
        _ if is_cell_name(word) => Source::Cell(word),
        _ if is_identifier(word) => Source::Variable(word),
        _ => match word.strip_prefix(STAND_IN) {
            Some(name) => Source::StandIn(stand_in::named(name).ok_or_else(|| {
                (
                    format!("there is no stand-in `{name}`"),
                    suggest(name, &stand_in::names().collect::<Vec<_>>()),
                )
            })?),
            None => Source::File(Path::new(word)),
        },
    })
}

impl<'a> Channel<'a> {
    pub fn parse(mut word: &'a str, is_cell: &dyn Fn(&str) -> bool) -> Result<Channel<'a>, Complaint> {
        let mut options = Vec::new();
        // A file's own name may hold commas.
        while let Some((rest, option)) = word.rsplit_once(',')
            && is_identifier(option)
            && !Path::new(word).is_file()
        {
            options.insert(0, option);
            word = rest;
        }
        let (source, has) = (source(word, is_cell)?, |option| options.contains(&option));
        let mut channel = Channel {
            word,
            source,
            filter: None,
            wrap: None,
            kind: None,
            flips: has("flip"),
            is_srgb: has("srgb"),
            is_raw: has("raw"),
            is_red: has("red"),
        };
        for option in options {
            match option {
                "nearest" => channel.filter = Some(NEAREST),
                "linear" => channel.filter = Some(LINEAR),
                "mipmap" => channel.filter = Some(LINEAR_MIPMAP_LINEAR),
                "clamp" => channel.wrap = Some(CLAMP_TO_EDGE),
                "repeat" => channel.wrap = Some(REPEAT),
                "mirror" => channel.wrap = Some(MIRRORED_REPEAT),
                "cube" => channel.kind = Some(TEXTURE_CUBE_MAP),
                "volume" => channel.kind = Some(TEXTURE_3D),
                _ if OPTIONS.contains(&option) => {}
                _ => return Err((format!("a channel has no option `{option}`"), suggest(option, &OPTIONS))),
            }
        }
        Ok(channel)
    }

    /// `usual` with this channel's filter and wrap.
    pub fn sampler(&self, usual: Sampler) -> Sampler {
        let wrap = self.wrap.map_or(usual.wrap, |wrap| [wrap; 3]);
        self.filter.map_or(Sampler { wrap, ..usual }, |filter| Sampler {
            compare: usual.compare,
            wrap,
            ..sampler(filter, REPEAT)
        })
    }
}

pub fn sampler(min: Filter, wrap: Wrap) -> Sampler {
    let mag = if min == NEAREST { NEAREST } else { LINEAR };
    Sampler { mag, wrap: [wrap; 3], generates_mipmaps: min.needs_mipmaps(), ..Sampler::new(min) }
}
