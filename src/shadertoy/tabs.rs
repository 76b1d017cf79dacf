//! Turns each tab of a shader into a GLSL cell.

use std::path::Path;

use serde_json::Value;

use super::json::{self, Info, Input, RenderPass, flag};
use crate::cells::channel::STAND_IN;
use crate::cells::stand_in::{self, StandIn};
use crate::cells::textures::face_paths;
use crate::cells::{GlslCell, GlslCells, Kind};
use crate::display::file;
use crate::figures::frames::Tell;
use crate::glsl::{lines, tokens};
use crate::playback::Playback;
use crate::values::constants::{TEXTURE_2D, TEXTURE_3D, TEXTURE_CUBE_MAP};
use crate::values::error::{Error, Result, bail};

const DEFAULT_SIZE: [u32; 2] = [640, 360];
/// The ids of Buffer A to D, in the API and in an export.
const BUFFER_IDS: [(u64, &str); 4] = [(257, "4dXGR8"), (258, "XsXGR8"), (259, "4sXGR8"), (260, "XdfGR8")];
const CUBE_ID: (u64, &str) = (41, "4dX3Rr");

/// In the order of their cells, which for the last three is the order in which they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Common,
    Sound,
    Buffer,
    Cube,
    Image,
}

pub(super) struct Tab {
    pub role: Role,
    /// As Shadertoy shows it.
    title: String,
    /// Those that follow `%%shader` or `%%glsl`, from the cell's name on.
    pub words: Vec<String>,
    pub code: String,
}

pub struct Project {
    file: String,
    pub(super) info: Info,
    pub(super) tabs: Vec<Tab>,
    /// What differs from Shadertoy.
    pub(super) notes: Vec<String>,
}

fn is_id(id: &Value, (number, text): (u64, &str)) -> bool {
    *id == number || *id == text || id.as_str() == Some(&number.to_string())
}

fn buffer_title(id: &Value) -> Option<String> {
    ('A'..).zip(BUFFER_IDS).find(|(_, known)| is_id(id, *known)).map(|(letter, _)| format!("Buffer {letter}"))
}

fn cell_name(title: &str) -> String {
    title.to_uppercase().replace(' ', "_")
}

/// Shadertoy has no includes, and a stranger's shader must not read this machine's files.
fn without_includes(code: &str) -> String {
    let mut code = code.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let all = tokens(&code);
    let names =
        lines(&all).filter_map(|line| line.get(1).filter(|name| name.in_directive && name.text == "include"));
    for name in names.collect::<Vec<_>>().into_iter().rev() {
        code.replace_range(name.span.clone(), "error Shadertoy has no include:");
    }
    code
}

impl Tab {
    /// `earlier` are the tabs before it in the file.
    fn new(pass: &RenderPass, earlier: &[Tab]) -> Result<Tab> {
        let (role, title) = match pass.kind.as_str() {
            "common" => (Role::Common, "Common".into()),
            "sound" => (Role::Sound, "Sound".into()),
            "cubemap" => (Role::Cube, "Cube A".into()),
            "image" => (Role::Image, "Image".into()),
            "buffer" => {
                let by_id = pass.outputs.first().and_then(|output| buffer_title(&output.id));
                let letter = pass
                    .name
                    .as_deref()
                    .and_then(|name| name.chars().last())
                    .filter(|last| ('A'..='D').contains(last));
                (Role::Buffer, by_id.unwrap_or_else(|| format!("Buffer {}", letter.unwrap_or('A'))))
            }
            other => bail!("it has a tab of the unknown type {other:?}"),
        };
        let title = match earlier.iter().filter(|tab| tab.title.starts_with(&title)).count() {
            0 => title,
            namesakes => format!("{title} {}", namesakes + 1),
        };
        Ok(Tab { role, words: vec![cell_name(&title)], title, code: without_includes(&pass.code) })
    }

    pub fn kind(&self) -> Kind {
        if matches!(self.role, Role::Common | Role::Sound) { Kind::Snippet } else { Kind::Picture }
    }
}

/// Where the stock pictures are, and how a cell names that folder.
#[derive(Clone, Copy)]
pub(super) struct Media<'a> {
    pub folder: &'a Path,
    pub named: &'a Path,
}

struct Channels<'a> {
    media: Option<Media<'a>>,
    /// The id that each buffer's tab writes, with its cell.
    buffers: Vec<(Value, String)>,
    notes: Vec<String>,
}

impl Channels<'_> {
    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The source of a picture, a cube map or a volume, and the options that it always needs.
    fn stock(&mut self, input: &Input) -> Vec<String> {
        let (kind, any) = match input.kind.as_str() {
            "cubemap" => (TEXTURE_CUBE_MAP, "forest"),
            "volume" => (TEXTURE_3D, "rgba-noise-3d"),
            _ => (TEXTURE_2D, "abstract-3"),
        };
        // Only the last part counts, so that the path cannot lead out of the folder.
        let name = input.filepath.rsplit(['/', '\\']).next().unwrap_or("").replace(char::is_control, "");
        let known = stand_in::for_stock(&name).filter(|stand_in| stand_in.kind() == kind);
        let has_files = |media: &Media| {
            let first = media.folder.join(&name);
            if kind == TEXTURE_CUBE_MAP { face_paths(&first) } else { vec![first] }
                .iter()
                .all(|path| path.is_file())
        };
        let mut words = match self.media.filter(has_files) {
            Some(media) => {
                let option = match kind {
                    TEXTURE_CUBE_MAP => "cube,raw",
                    TEXTURE_3D => "volume",
                    _ => "raw",
                };
                vec![media.named.join(&name).display().to_string(), option.into()]
            }
            None => {
                let stand_in = known.map_or(any, |known| known.name);
                self.note(format!(
                    "`{stand_in}` is a stand-in for Shadertoy's picture {name}, which `--media` can supply."
                ));
                vec![format!("{STAND_IN}{stand_in}")]
            }
        };
        words.extend(known.is_some_and(StandIn::is_red).then(|| "red".into()));
        words
    }

    /// What follows `iChannel0=`.
    fn spelling(&mut self, input: &Input) -> Result<String> {
        let (sampler, kind) = (&input.sampler, input.kind.as_str());
        let is_drawn_cube =
            kind == "cubemap" && (is_id(&input.id, CUBE_ID) || input.filepath.ends_with("cubemap00.png"));
        let (mut words, usual) = match kind {
            "keyboard" => return Ok("keyboard".into()),
            "music" | "musicstream" | "mic" | "video" | "webcam" => {
                let (word, reads) = match kind {
                    "video" => ("video", "black"),
                    "webcam" => ("camera", "black"),
                    _ => ("sound", "silence"),
                };
                self.note(format!("The {word} channel reads {reads}."));
                return Ok(word.into());
            }
            "buffer" => {
                let written =
                    self.buffers.iter().find(|(id, _)| *id == input.id).map(|(_, cell)| cell.clone());
                let Some(cell) = written.or_else(|| buffer_title(&input.id).as_deref().map(cell_name)) else {
                    bail!(
                        "iChannel{} reads a buffer with the id {}, which no tab writes",
                        input.channel,
                        input.id
                    );
                };
                (vec![cell], ["linear", "clamp"])
            }
            _ if is_drawn_cube => (vec!["CUBE_A,cube".into()], ["linear", "clamp"]),
            "texture" | "cubemap" | "volume" => {
                let mut words = self.stock(input);
                // A flat picture is upright unless told otherwise, and a cube lies as its files do.
                let flips = kind != "volume" && flag(&sampler.vflip) == Some(kind == "cubemap");
                let options = [(flips, "flip"), (flag(&sampler.srgb) == Some(true), "srgb")];
                words
                    .extend(options.into_iter().filter(|(is_on, _)| *is_on).map(|(_, option)| option.into()));
                (words, ["mipmap", "repeat"])
            }
            other => bail!("iChannel{} has the unknown type {other:?}", input.channel),
        };
        let known = |word: &&String| {
            ["nearest", "linear", "mipmap", "clamp", "repeat", "mirror"].contains(&word.as_str())
        };
        words.extend(
            sampler
                .filter
                .iter()
                .chain(&sampler.wrap)
                .filter(known)
                .filter(|word| !usual.contains(&word.as_str()))
                .cloned(),
        );
        Ok(words.join(","))
    }
}

fn tabs(passes: &[RenderPass], size: [u32; 2], channels: &mut Channels) -> Result<Vec<Tab>> {
    let mut tabs = Vec::new();
    for pass in passes {
        let tab = Tab::new(pass, &tabs)?;
        let written = pass.outputs.first().filter(|_| tab.role == Role::Buffer);
        channels.buffers.extend(written.map(|output| (output.id.clone(), tab.words[0].clone())));
        tabs.push(tab);
    }
    for (tab, pass) in tabs.iter_mut().zip(passes).filter(|(tab, _)| tab.kind() == Kind::Picture) {
        tab.words.push(if tab.role == Role::Cube {
            "cube".into()
        } else {
            format!("{}x{}", size[0], size[1])
        });
        let mut inputs: Vec<_> = pass.inputs.iter().collect();
        inputs.sort_by_key(|input| input.channel);
        for input in inputs {
            let spelling =
                channels.spelling(input).map_err(|error| Error::new(format!("in {}, {error}", tab.title)))?;
            tab.words.push(format!("iChannel{}={spelling}", input.channel));
        }
    }
    if tabs.iter().any(|tab| tab.role == Role::Sound) {
        channels.note("The Sound tab is not played.".into());
    }
    tabs.sort_by_key(|tab| (tab.role, tab.title.clone()));
    if tabs.last().is_none_or(|last| last.role != Role::Image) {
        bail!("it has no Image tab");
    }
    Ok(tabs)
}

impl Project {
    /// `id` chooses among the shaders of a file that has several, and `media` holds Shadertoy's stock pictures.
    pub fn read(
        path: &Path,
        id: Option<&str>,
        size: Option<[u32; 2]>,
        media: Option<&Path>,
    ) -> Result<Project> {
        Project::with_media(path, id, size, media.map(|folder| Media { folder, named: folder }))
    }

    pub(super) fn with_media(
        path: &Path,
        id: Option<&str>,
        size: Option<[u32; 2]>,
        media: Option<Media>,
    ) -> Result<Project> {
        if let Some(media) = media.filter(|media| !media.folder.is_dir()) {
            bail!("there is no folder {} for --media", file::shown(media.folder));
        }
        let (bytes, mut channels) =
            (file::read(path)?, Channels { media, buffers: Vec::new(), notes: Vec::new() });
        let placed = |error| Error::new(format!("cannot use {}: {error}", path.display()));
        let shader = json::parse(&String::from_utf8_lossy(&bytes), id).map_err(placed)?;
        let tabs = tabs(&shader.renderpass, size.unwrap_or(DEFAULT_SIZE), &mut channels).map_err(placed)?;
        Ok(Project { file: path.display().to_string(), info: shader.info, tabs, notes: channels.notes })
    }

    /// The cells that stand before every tab.
    pub(super) fn common(&self) -> Vec<String> {
        self.tabs.iter().filter(|tab| tab.role == Role::Common).map(|tab| tab.words[0].clone()).collect()
    }

    pub(super) fn image(&mut self) -> &mut Tab {
        self.tabs.last_mut().expect("a project has its Image tab")
    }

    /// `words` are further options for the Image tab, and `tell` takes the notes.
    pub fn playback(mut self, words: &[String], tell: Tell) -> Result<Playback> {
        self.image().words.extend_from_slice(words);
        let (mut cells, mut last) = (GlslCells::default(), None);
        for tab in &self.tabs {
            let mut cell = GlslCell::of_file(
                tab.kind(),
                format!("{}, {}", self.file, tab.title),
                tab.code.clone(),
                &tab.words,
            )?;
            cell.common = self.common();
            cells.define(&cell);
            last = Some(cell);
        }
        cells.playback(&last.expect("a project has its Image tab"), tell)
    }
}
