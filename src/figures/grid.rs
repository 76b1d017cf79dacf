//! Labelled pictures side by side.

use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::path::Path;

use super::frames::{self, MAX_FRAMES};
use super::live::Live;
use super::parameters;
use super::pictured::Pictured;
use crate::client;
use crate::display::{Bundle, file, html, shows_itself, text};
use crate::picture::Picture;
use crate::values::error::{OrPanic, Result, bail};
use crate::values::image::Image;
use crate::values::number::{LARGEST, Number, whole};
use crate::values::panel::{Panel, Variant};
use crate::values::protocol::{Page, Sheet};
use crate::values::shared::{Id, Shared};
use crate::values::view::View;

/// Pictures are set in rows about this wide, unless told otherwise.
const ROW_PIXELS: usize = 1700;

/// One picture of a [`Grid`].
#[derive(Clone, Debug)]
pub struct Tile {
    /// The text above it.
    pub label: String,
    /// The picture as it was when taken.
    pub picture: Picture,
}

/// Labelled pictures side by side.
#[derive(Clone)]
pub struct Grid {
    /// Row by row.
    pub tiles: Vec<Tile>,
    columns: Option<usize>,
    is_scrubbed: bool,
    /// The live views among the pictures, by their position and their still.
    views: HashMap<(usize, Id), View>,
}

/// A value as a label: no quotes, and no float noise.
fn label(value: &dyn Debug) -> String {
    let label = format!("{value:?}");
    match (label.parse::<f64>(), label.strip_circumfix('"', '"')) {
        (Ok(number), _) if label.contains('.') => text::float(number),
        (_, Some(quoted)) => quoted.replace("\\\"", "\"").replace("\\\\", "\\"),
        _ => label,
    }
}

/// A picture for each value, labelled with it.
///
/// ```
/// use shaderbook::prelude::*;
///
/// let greys = sweep([0.0, 0.5, 1.0], |grey| {
///     let gl = canvas(32, 32);
///     gl.clear_color(grey, grey, grey, 1.0);
///     gl.clear(COLOR);
///     gl
/// });
/// assert_eq!(greys.named("grey").tiles[2].label, "grey = 1.0");
/// ```
#[track_caller]
pub fn sweep<T: Debug, P: Pictured>(
    values: impl IntoIterator<Item = T>,
    mut draw: impl FnMut(T) -> P,
) -> Grid {
    let mut grid = Grid::new(None);
    let values = values.into_iter();
    check_count(values.size_hint().0);
    for value in values {
        grid.push(label(&value), &draw(value));
    }
    grid
}

/// A picture for each pair of values, with a row for each of the first.
#[track_caller]
pub fn sweep2<A: Debug + Clone, B: Debug + Clone, P: Pictured>(
    rows: impl IntoIterator<Item = A>,
    columns: impl IntoIterator<Item = B>,
    mut draw: impl FnMut(A, B) -> P,
) -> Grid {
    let columns: Vec<B> = columns.into_iter().take(MAX_FRAMES + 1).collect();
    let mut grid = Grid::new(Some(columns.len()));
    for row in rows.into_iter().take(MAX_FRAMES + 1) {
        for column in &columns {
            grid.push(format!("{}\n{}", label(&row), label(column)), &draw(row.clone(), column.clone()));
        }
    }
    grid
}

/// Pictures in a row, each under its label. To mix canvases and views, call `picture()` on the canvases.
#[track_caller]
pub fn side_by_side<L: AsRef<str>, P: Pictured>(pictures: impl IntoIterator<Item = (L, P)>) -> Grid {
    let mut grid = Grid::new(None);
    for (label, picture) in pictures {
        grid.push(label.as_ref().into(), &picture);
    }
    grid
}

#[track_caller]
fn check_count(count: usize) {
    assert!(count <= MAX_FRAMES, "a sweep cannot have {count} or more pictures: the limit is {MAX_FRAMES}");
}

impl Grid {
    fn new(columns: Option<usize>) -> Grid {
        Grid { tiles: Vec::new(), columns, is_scrubbed: false, views: HashMap::new() }
    }

    #[track_caller]
    fn push(&mut self, label: String, pictured: &dyn Pictured) {
        check_count(self.tiles.len() + 1);
        let picture = pictured.picture();
        self.views.extend(pictured.as_view().map(|view| ((self.tiles.len(), picture.image.id()), view)));
        self.tiles.push(Tile { label, picture });
    }

    /// Names the swept parameter in each label: `w = 0.5`. For two, give `"z, w"`.
    pub fn named(&self, names: &str) -> Grid {
        let mut grid = self.clone();
        for tile in &mut grid.tiles {
            let mut names = names.splitn(tile.label.lines().count(), ',');
            let lines = tile
                .label
                .lines()
                .map(|value| names.next().map_or(value.into(), |name| format!("{} = {value}", name.trim())));
            tile.label = lines.collect::<Vec<_>>().join("\n");
        }
        grid
    }

    /// Sets how many pictures go in a row.
    #[track_caller]
    pub fn columns(&self, count: impl Number) -> Grid {
        Grid {
            columns: Some(whole("the number of columns", count.get(), 1, LARGEST).or_panic() as usize),
            ..self.clone()
        }
    }

    /// Shows one picture at a time, with a slider, a menu or a tick box for each parameter.
    ///
    /// This suits parameters that are not uniforms. A sweep of live views keeps their controls too.
    pub fn scrub(&self) -> Grid {
        Grid { is_scrubbed: true, ..self.clone() }
    }

    /// The whole grid as a PNG file's bytes.
    #[track_caller]
    pub fn png(&self) -> Vec<u8> {
        self.sheet().or_panic()
    }

    /// Writes the grid to a `.png` file, or with its controls to a `.html` file.
    #[track_caller]
    pub fn save(&self, path: impl AsRef<Path>) {
        self.try_save(path).or_panic();
    }

    /// Like [`Grid::save`], with the error as a value.
    pub fn try_save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::save(path.as_ref(), &["png", "html"], &mut |extension| match extension {
            "png" => self.sheet(),
            _ => Ok(html::page(&self.scrubbed()?.html.unwrap_or_default()).into()),
        })
    }

    fn column_count(&self) -> Result<usize> {
        let Some(widest) = self.tiles.iter().map(|tile| tile.picture.width() as usize).max() else {
            bail!("this grid has no pictures: its list of values is empty");
        };
        let count = self.tiles.len();
        let rows = count.div_ceil((ROW_PIXELS / widest.max(100)).max(count.isqrt()).max(1));
        Ok(self.columns.unwrap_or(count.div_ceil(rows)).min(count))
    }

    fn labelled(&self) -> Vec<(String, Shared<Image>)> {
        let labelled = |Tile { label, picture }: &Tile| match &picture.with_scale {
            Some(with_scale) => (format!("{label}\n{}", picture.caption), with_scale.clone()),
            None => (label.clone(), picture.image.clone()),
        };
        self.tiles.iter().map(labelled).collect()
    }

    pub(super) fn sheet(&self) -> Result<Vec<u8>> {
        client::ask_bytes(Sheet { columns: self.column_count()?, tiles: self.labelled() })
    }

    /// Its labels are text, so that they can be read in a window of any width.
    pub(super) fn html(&self) -> Result<String> {
        let (columns, labelled) = (self.column_count()?, self.labelled());
        let pngs = frames::encode(labelled.iter().map(|(_, image)| image.clone()).collect())?;
        let tiles = labelled.iter().zip(&pngs).zip(&self.tiles).map(|(((label, image), png), tile)| {
            html::Tile { label, png, width: image.size()[0], is_bare: tile.picture.with_scale.is_none() }
        });
        Ok(html::tiles(&tiles.collect::<Vec<_>>(), columns))
    }

    fn panel(&self) -> Result<Panel> {
        let views =
            self.tiles.iter().enumerate().map(|(at, tile)| self.views.get(&(at, tile.picture.image.id())));
        let stills = self.tiles.iter().zip(views.clone()).filter(|(_, view)| view.is_none());
        let mut pngs =
            frames::encode(stills.map(|(tile, _)| tile.picture.image.clone()).collect())?.into_iter();
        let variants = views.map(|view| match view {
            Some(view) => Live::new(view.clone()).variant(),
            None => Ok(Variant::Png(pngs.next().expect("each still was encoded"))),
        });
        let labels: Vec<_> = self.tiles.iter().map(|tile| tile.label.as_str()).collect();
        Ok(Panel { variants: variants.collect::<Result<_>>()?, parameters: parameters::of(&labels) })
    }

    fn scrubbed(&self) -> Result<Bundle> {
        let png = Grid { tiles: self.tiles.iter().take(1).cloned().collect(), ..Grid::new(None) }.sheet()?;
        let still = html::image("image/png", &png, &self.tiles[0].label);
        let html = Some(html::block(&client::ask(Page { panel: self.panel()?, still })?));
        Ok(Bundle { text: self.to_string(), png: Some(png), html, view_caption: Some(String::new()) })
    }

    pub(super) fn bundle(&self) -> Result<Bundle> {
        if self.is_scrubbed {
            let bundle = self.scrubbed()?;
            frames::check_inline(
                bundle.html.as_ref().map_or(0, String::len),
                "sweep over fewer or smaller pictures",
            )?;
            return Ok(bundle);
        }
        let (png, html) = (Some(self.sheet()?), Some(html::block(&self.html()?)));
        Ok(Bundle { text: self.to_string(), png, html, ..Bundle::default() })
    }
}

impl Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let labels: Vec<_> = self.tiles.iter().map(|tile| tile.label.replace('\n', ", ")).collect();
        write!(f, "pictures: {}", labels.join(" | "))
    }
}

shows_itself!(Grid);
