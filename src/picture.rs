//! A picture that no longer changes.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::client::{self, PixelReader};
use crate::display::{Bundle, file, shows_itself};
use crate::lock::lock;
use crate::values::constants::RGBA8;
use crate::values::error::{OrPanic, Result};
use crate::values::format::TargetFormat;
use crate::values::image::Image;
use crate::values::number::Number;
use crate::values::pixels::Pixels;
use crate::values::protocol::Sheet;
use crate::values::shared::Shared;

/// A view of a canvas, such as its depth, or a canvas as it was at one moment.
#[derive(Clone)]
pub struct Picture {
    /// What it shows, with its scale.
    pub caption: String,
    /// The least and the greatest value that a false-colour picture shows.
    pub range: Option<[f32; 2]>,
    pub(crate) image: Shared<Image>,
    /// The picture with its colour bar, which is shown under the caption.
    pub(crate) with_scale: Option<Shared<Image>>,
    pub(crate) reader: Arc<Mutex<PixelReader>>,
}

impl Picture {
    pub(crate) fn new(caption: String, image: Shared<Image>) -> Picture {
        Picture { caption, range: None, image, with_scale: None, reader: Arc::default() }
    }

    pub(crate) fn of_rgba(caption: String, [width, height]: [u32; 2], rgba: Vec<u8>) -> Picture {
        Picture::new(caption, Image::Pixels(Pixels::rgba(width, height, rgba)).share())
    }

    /// In pixels.
    pub fn width(&self) -> i32 {
        self.image.size()[0] as i32
    }

    /// In pixels.
    pub fn height(&self) -> i32 {
        self.image.size()[1] as i32
    }

    /// The colour at (x, y), with (0, 0) at the bottom left.
    #[track_caller]
    pub fn pixel(&self, x: impl Number, y: impl Number) -> [u8; 4] {
        self.read_pixel(x.get(), y.get()).or_panic()
    }

    fn read_pixel(&self, x: f64, y: f64) -> Result<[u8; 4]> {
        let [width, height, _] = self.image.size();
        let at @ [x, y] = TargetFormat::single(width, height, RGBA8).pixel_at(x, y)?;
        match &*self.image {
            Image::Rendered(recording, attachment) => {
                lock(&self.reader).read(recording, *attachment, at, Pixels::color_bytes)
            }
            image => Ok(image.pixels(&mut client::read)?.color_bytes((y * width as i32 + x) as usize)),
        }
    }

    /// Every pixel as RGBA, bottom row first.
    #[track_caller]
    pub fn pixels(&self) -> Vec<u8> {
        client::pixels(&self.image).or_panic().into_rgba()
    }

    /// The picture as it is shown, with any scale, as a PNG file's bytes.
    #[track_caller]
    pub fn png(&self) -> Vec<u8> {
        self.encode().or_panic()
    }

    /// Writes [`Picture::png`] to a `.png` file.
    #[track_caller]
    pub fn save(&self, path: impl AsRef<Path>) {
        self.try_save(path).or_panic();
    }

    /// Like [`Picture::save`], with the error as a value.
    pub fn try_save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::save(path.as_ref(), &["png"], &mut |_| self.encode())
    }

    /// Enlarged by a whole factor or reduced, so that its longer side is about within `sides`.
    pub(crate) fn fitted(&self, sides: RangeInclusive<usize>) -> Result<Picture> {
        let [width, height] = [self.width(), self.height()].map(|side| side as usize);
        let longer = width.max(height);
        let side = (longer * (sides.start() / longer).max(1)).min(*sides.end());
        if side == longer {
            return Ok(self.clone());
        }
        let (source, size) =
            (client::pixels(&self.image)?, [width, height].map(|own| (own * side / longer).max(1)));
        let nearest = |at: usize, axis: usize| (2 * at + 1) * [width, height][axis] / (2 * size[axis]);
        let pixel =
            |at: usize| source.color_bytes(nearest(at / size[0], 1) * width + nearest(at % size[0], 0));
        Ok(Picture::of_rgba(
            self.caption.clone(),
            size.map(|side| side as u32),
            (0..size[0] * size[1]).flat_map(pixel).collect(),
        ))
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>> {
        match &self.with_scale {
            Some(image) => {
                client::ask_bytes(Sheet { tiles: vec![(self.caption.clone(), image.clone())], columns: 1 })
            }
            None => client::png(self.image.clone()),
        }
    }

    pub(crate) fn bundle(&self) -> Result<Bundle> {
        Ok(Bundle { text: self.to_string(), png: Some(self.encode()?), ..Bundle::default() })
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({}×{})", self.caption, self.width(), self.height())
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

shows_itself!(Picture);
