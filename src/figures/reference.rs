//! Compares a canvas with a saved picture.

use std::path::Path;

use super::difference::Difference;
use super::grid::side_by_side;
use crate::canvas::Canvas;
use crate::canvas::loading::load;
use crate::client;
use crate::display::{Bundle, file, in_notebook};
use crate::picture::Picture;
use crate::settings::is_set;
use crate::values::error::{OrPanic, Result, bail};
use crate::values::image::Image;
use crate::values::number::{LARGEST, Number, whole};
use crate::values::pixels::Pixels;
use crate::values::protocol::Decode;

/// Renderers round colours differently.
pub const TOLERANCE: f64 = 1.0;
const UPDATE: &str = "SHADERBOOK_UPDATE";

impl Canvas {
    /// Panics unless the picture matches a PNG file, to within 1 in each channel.
    ///
    /// A missing file fails too. With `SHADERBOOK_UPDATE=1` set, a missing or differing file is written instead.
    #[track_caller]
    pub fn assert_matches(&self, path: impl AsRef<Path>) {
        self.match_file(path.as_ref(), TOLERANCE, 0.0).or_panic();
    }

    /// Like [`Canvas::assert_matches`], where up to `pixels` pixels may be off by more than `levels`.
    #[track_caller]
    pub fn assert_matches_within(&self, path: impl AsRef<Path>, levels: impl Number, pixels: impl Number) {
        self.match_file(path.as_ref(), levels.get(), pixels.get()).or_panic();
    }

    fn match_file(&self, path: &Path, levels: f64, pixels: f64) -> Result<()> {
        let show = |pictures: Bundle| pictures.emit(true);
        compare(self.try_png()?, path, [levels, pixels], in_notebook().then_some(&show)).map(drop)
    }
}

/// As RGBA bytes, bottom row first.
pub(super) fn file_pixels(path: &Path) -> Result<Pixels> {
    let pixels = load(path, true)?.flipped();
    Ok(Pixels::rgba(pixels.size[0], pixels.size[1], pixels.into_rgba()))
}

/// A file's pixels as a canvas would hold them.
pub(super) fn picture_of(pixels: &Pixels) -> Picture {
    Picture::new("picture".into(), Image::Pixels(pixels.clone().premultiplied()).share())
}

/// Fails unless at most `pixels` pixels are off by more than `levels`, and otherwise says what it found.
///
/// `show` takes the pictures of a mismatch. Without it they are saved beside the reference.
pub fn compare(
    png: Vec<u8>,
    path: &Path,
    [levels, pixels]: [f64; 2],
    show: Option<&dyn Fn(Bundle)>,
) -> Result<String> {
    let (levels, allowed) =
        (whole("the tolerance", levels, 0, 255)? as u8, whole("the number of pixels", pixels, 0, LARGEST)?);
    let shown = file::shown(path);
    let update = || {
        path.parent().map(std::fs::create_dir_all);
        file::save(path, &["png"], &mut |_| Ok(png.clone()))
            .map(|()| format!("Wrote the reference {}.", path.display()))
    };
    if !path.exists() {
        return if is_set(UPDATE) {
            update()
        } else {
            bail!("the reference {shown} is missing: run once with {UPDATE}=1 to write it")
        };
    }
    // Both go through a file, so that alpha is treated alike.
    let (actual, expected) = (
        client::ask(Decode { file: png.clone().into(), convert_colors: false })?.flipped(),
        file_pixels(path)?,
    );
    let ([width, height, _], [wanted_width, wanted_height, _]) = (actual.size, expected.size);
    let mut pictures = vec![("expected", picture_of(&expected)), ("actual", picture_of(&actual))];
    let complaint = if actual.size == expected.size {
        let difference = Difference::new(&actual.data.bytes, &expected.data.bytes, [width, height], levels);
        if difference.places.len() <= allowed as usize {
            return Ok(format!("The picture matches {}.", path.display()));
        }
        pictures.push(("difference", difference.picture()));
        difference.describe()
    } else {
        format!("it is {width}×{height}, and should be {wanted_width}×{wanted_height}")
    };
    if is_set(UPDATE) {
        return update();
    }
    let (grid, report) = (side_by_side(pictures), path.with_extension("diff.png"));
    let mut hint = String::new();
    if let Some(show) = show {
        show(grid.bundle()?);
    } else if grid.try_save(&report).is_ok() {
        hint = format!(" See {}.", file::shown(&report));
    }
    bail!(
        "the picture does not match {shown}: {complaint}.{hint} If the change is meant, run with {UPDATE}=1"
    )
}
