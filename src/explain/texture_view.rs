//! A look at a texture or an attachment: all of it, or one level, layer or channel.

use std::fmt;
use std::path::Path;

use super::history::{self, History};
use super::scale::{Field, Ramp, false_color};
use super::views;
use crate::client;
use crate::display::{Bundle, file, shows_itself};
use crate::picture::Picture;
use crate::values::constants::*;
use crate::values::error::{OrPanic, Result, bail, counted};
use crate::values::format::{Attachment, TargetFormat};
use crate::values::glsl_type::Base;
use crate::values::image::{Image, Sampled, Sampler, face_number, layer_name, level_size};
use crate::values::number::{Number, whole};
use crate::values::pixels::{Pixels, to_byte};
use crate::values::protocol::{EncodeTexels, ReadLevel, Sheet};
use crate::values::recording::Recording;
use crate::values::shared::Id;

const CHANNELS: [&str; 4] = ["red", "green", "blue", "alpha"];
const MOST_LAYERS: u32 = 16;

/// A [`Texture`](crate::Texture) as it was at one moment, or a part of it. Its row at v = 0 is at the bottom.
#[derive(Clone)]
pub struct TextureView {
    sampled: Sampled,
    level: u32,
    layer: Option<u32>,
    channel: Option<usize>,
}

/// Sets labelled pictures in rows, with small ones enlarged and large ones reduced.
pub(crate) fn sheet(tiles: Vec<(String, Picture)>) -> Result<Vec<u8>> {
    let (columns, most) =
        if tiles.len() > 2 { (if tiles.len() == 6 { 3 } else { 4 }, 256) } else { (2, 1024) };
    let tiles = tiles
        .into_iter()
        .map(|(label, picture)| Ok((label, picture.fitted(192..=most)?.image)))
        .collect::<Result<Vec<_>>>()?;
    client::ask_bytes(Sheet { columns: tiles.len().min(columns), tiles })
}

impl TextureView {
    pub(crate) fn new(sampled: Sampled) -> TextureView {
        TextureView { sampled, level: 0, layer: None, channel: None }
    }

    pub(crate) fn of_attachment(recording: &Recording, attachment: Attachment) -> TextureView {
        let image = Image::Rendered(recording.clone(), attachment).share();
        TextureView::new(Sampled { image, sampler: Sampler::new(NEAREST) })
    }

    pub(super) fn id(&self) -> Id {
        self.sampled.image.id()
    }

    /// Width, height and layers at its level.
    fn size(&self) -> [u32; 3] {
        level_size(self.sampled.image.kind(), self.sampled.image.size(), self.level)
    }

    /// In texels, at its level.
    pub fn width(&self) -> i32 {
        self.size()[0] as i32
    }

    /// In texels, at its level.
    pub fn height(&self) -> i32 {
        self.size()[1] as i32
    }

    /// One mipmap level. Level 0 is the texture itself.
    #[track_caller]
    pub fn level(&self, level: impl Number) -> TextureView {
        self.at_level(level.get()).or_panic()
    }

    fn at_level(&self, level: f64) -> Result<TextureView> {
        if level >= 1.0 && !self.sampled.has_mipmaps() {
            bail!("this texture has no level {level}, since it has no mipmaps: call generate_mipmap()");
        }
        Ok(TextureView { level: whole("the level", level, 0, self.sampled.last_level())?, ..self.clone() })
    }

    /// One layer of an array, or one slice of a 3D texture.
    #[track_caller]
    pub fn layer(&self, layer: impl Number) -> TextureView {
        TextureView {
            layer: Some(whole("the layer", layer.get(), 0, self.size()[2] - 1).or_panic()),
            ..self.clone()
        }
    }

    /// One face of a cube: `"+x"`, `"-x"`, `"+y"`, `"-y"`, `"+z"` or `"-z"`.
    #[track_caller]
    pub fn face(&self, face: &str) -> TextureView {
        self.layer(face_number(self.sampled.image.kind(), face).or_panic())
    }

    /// One channel in greys: `"r"`, `"g"`, `"b"` or `"a"`.
    #[track_caller]
    pub fn channel(&self, channel: &str) -> TextureView {
        let at =
            (0..4).find(|at| [CHANNELS[*at], &CHANNELS[*at][..1], &"xyzw"[*at..=*at]].contains(&channel));
        assert!(at.is_some(), r#"a texture has no channel {channel:?}: give "r", "g", "b" or "a""#);
        TextureView { channel: at, ..self.clone() }
    }

    /// `None` for a level that is generated.
    fn level_image(&self) -> Option<&Image> {
        self.sampled.image.levels().get(self.level as usize).copied()
    }

    /// Every layer of its level.
    fn read(&self) -> Result<Pixels> {
        let generated = || client::ask(ReadLevel { image: self.sampled.image.clone(), level: self.level });
        self.level_image().map_or_else(generated, client::pixels)
    }

    /// The recording that drew its one layer, if one did.
    fn rendered(&self) -> Result<Option<(&Recording, Attachment)>> {
        let layer = self.own_layer()? as usize;
        Ok(self
            .level_image()
            .and_then(Image::rendered)
            .map(|(layers, attachment)| (&layers[layer], attachment)))
    }

    fn own_layer(&self) -> Result<u32> {
        match (self.layer, self.size()[2]) {
            (None, layers @ 2..) => {
                bail!("this is a {self}, with {layers} layers or faces: choose one with `layer` or `face`")
            }
            (layer, layers) => whole("the layer", layer.unwrap_or(0).into(), 0, layers - 1),
        }
    }

    fn color(&self, pixels: &Pixels, at: usize) -> [f32; 4] {
        let color =
            if self.sampled.image.is_depth() { [pixels.depth(at), 0.0, 0.0, 1.0] } else { pixels.color(at) };
        self.channel.map_or(color, |channel| [color[channel], color[channel], color[channel], 1.0])
    }

    fn texel(&self, x: f64, y: f64) -> Result<([f32; 4], Base)> {
        let ([width, height, _], layer) = (self.size(), self.own_layer()?);
        let at @ [x, y] = TargetFormat::single(width, height, RGBA8).pixel_at(x, y)?;
        let index = (layer as usize * height as usize + y as usize) * width as usize + x as usize;
        let read = |pixels: &Pixels, at| (self.color(pixels, at), pixels.base());
        Ok(match (self.level_image(), self.rendered()?) {
            (Some(Image::Pixels(pixels)), _) => read(pixels, index),
            (_, Some((recording, attachment))) => read(&client::read_pixel(recording, attachment, at)?, 0),
            _ => read(&self.read()?, index),
        })
    }

    /// The stored texel at (x, y), not clamped. A depth is in the first channel.
    #[track_caller]
    pub fn float_pixel(&self, x: impl Number, y: impl Number) -> [f32; 4] {
        self.texel(x.get(), y.get()).or_panic().0
    }

    /// Like [`TextureView::float_pixel`], as bytes.
    #[track_caller]
    pub fn pixel(&self, x: impl Number, y: impl Number) -> [u8; 4] {
        let (texel, base) = self.texel(x.get(), y.get()).or_panic();
        texel.map(|value| {
            if base == Base::Float || self.sampled.image.is_depth() {
                to_byte(value.into())
            } else {
                value as u8
            }
        })
    }

    /// The history of a texel of a framebuffer's texture.
    #[track_caller]
    pub fn explain(&self, x: impl Number, y: impl Number) -> History {
        self.history(x.get(), y.get()).or_panic()
    }

    fn history(&self, x: f64, y: f64) -> Result<History> {
        let Some((recording, attachment)) = self.rendered()? else {
            bail!(
                "no draw made this {self}, so it has no history: only what is drawn into a framebuffer has one"
            );
        };
        let output = if let Attachment::Color(index) = attachment { index } else { 0 };
        history::of_output(recording, recording.format.pixel_at(x, y)?, output)
    }

    /// One layer, opaque, since alpha is often data. Anything but bytes is on a scale that holds 0, 1 and all its values.
    fn picture_of(&self, pixels: &Pixels) -> Result<Picture> {
        if self.sampled.image.is_depth() {
            let (values, [width, height, _]) =
                ((0..pixels.count()).map(|at| pixels.depth(at)).collect(), pixels.size);
            return Ok(views::depths(&Field { size: [width, height], channels: 1, values, covered: None }));
        }
        let ([width, height, _], colors) =
            (pixels.size, (0..pixels.count()).map(|at| self.color(pixels, at)));
        let channels = if self.channel.is_some() { 1 } else { usize::from(pixels.channels.min(3)) };
        if pixels.data.scalar == UNSIGNED_BYTE && channels > 1 {
            let rgba = (0..pixels.count())
                .map(|at| pixels.color_bytes(at))
                .flat_map(|[red, green, blue, _]| [red, green, blue, 255]);
            return Ok(Picture::of_rgba("colour".into(), [width, height], rgba.collect()));
        }
        let values = colors.flat_map(|color| color.into_iter().take(channels)).collect();
        let name = if channels == 1 { CHANNELS[self.channel.unwrap_or(0)] } else { "values" };
        let field = Field { size: [width, height], channels, values, covered: None };
        Ok(false_color(name, &field, Ramp::Grey, |[low, high]| [low.min(0.0), high.max(1.0)]))
    }

    pub(crate) fn try_picture(&self) -> Result<Picture> {
        self.picture_of(&self.read()?.layer(self.own_layer()?))
    }

    pub(crate) fn thumbnail(&self) -> Result<Picture> {
        self.picture_of(&self.read()?.layer(0))
    }

    /// A picture for each of its layers, or for its one layer and any alpha of that.
    pub(crate) fn tiles(&self) -> Result<Vec<(String, Picture)>> {
        let (pixels, layers) = (self.read()?, self.size()[2]);
        let labelled = |picture: Picture| (picture.caption.clone(), picture);
        if self.layer.is_some() || layers == 1 {
            let pixels = pixels.layer(self.own_layer()?);
            let is_translucent =
                pixels.channels == 4 && (0..pixels.count()).any(|at| self.color(&pixels, at)[3] != 1.0);
            let alpha =
                is_translucent.then(|| TextureView { channel: Some(3), ..self.clone() }.picture_of(&pixels));
            return [self.picture_of(&pixels)]
                .into_iter()
                .chain(alpha)
                .map(|picture| picture.map(labelled))
                .collect();
        }
        let count = layers.min(MOST_LAYERS);
        let tile = |layer: u32| {
            let picture = self.picture_of(&pixels.layer(layer))?;
            let scale = picture.range.map_or_default(|_| format!("\n{}", picture.caption));
            Ok((self.layer_name(layer) + &scale, picture))
        };
        (0..count).map(|at| tile(at * (layers - 1) / (count - 1))).collect()
    }

    fn layer_name(&self, layer: u32) -> String {
        layer_name(self.sampled.image.kind(), layer)
    }

    /// Writes a `.png` file. One layer of bytes is saved as it is stored, and anything else as it shows, with its scale.
    #[track_caller]
    pub fn save(&self, path: impl AsRef<Path>) {
        self.try_save(path).or_panic();
    }

    /// Like [`TextureView::save`], with the error as a value.
    pub fn try_save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::save(path.as_ref(), &["png"], &mut |_| self.encode())
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let Ok(layer) = self.own_layer() else { return sheet(self.tiles()?) };
        match self.read()?.layer(layer) {
            pixels if pixels.data.scalar == UNSIGNED_BYTE && self.channel.is_none() => {
                client::ask_bytes(EncodeTexels { pixels })
            }
            pixels => self.picture_of(&pixels)?.encode(),
        }
    }

    pub(crate) fn bundle(&self) -> Result<Bundle> {
        let tiles = self.tiles()?;
        let scales = tiles
            .iter()
            .filter(|(_, picture)| picture.range.is_some())
            .map(|(label, _)| format!("\n{label}"));
        Ok(Bundle {
            text: self.to_string() + &scales.collect::<String>(),
            png: Some(sheet(tiles)?),
            ..Bundle::default()
        })
    }
}

impl fmt::Display for TextureView {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (image, [width, height, layers]) = (&self.sampled.image, self.size());
        match image.kind() {
            TEXTURE_CUBE_MAP => write!(f, "cube texture {width}×{height}")?,
            TEXTURE_2D => {
                write!(f, "{}texture {width}×{height}", if image.is_depth() { "depth " } else { "" })?
            }
            _ => write!(f, "texture {width}×{height} of {}", counted(layers as usize, "layer"))?,
        }
        let level = (self.level > 0).then(|| format!("level {}", self.level));
        let parts = [
            level,
            self.layer.map(|layer| self.layer_name(layer)),
            self.channel.map(|at| CHANNELS[at].into()),
        ];
        parts.into_iter().flatten().try_for_each(|part| write!(f, ", {part}"))
    }
}

impl fmt::Debug for TextureView {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

shows_itself!(TextureView);
