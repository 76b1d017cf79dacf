//! Marks an exercise.

use std::fmt;
use std::path::{Path, PathBuf};

use super::difference::{Difference, distance};
use super::grid::side_by_side;
use super::pictured::Pictured;
use super::reference::{file_pixels, picture_of};
use crate::display::{Bundle, html, shows_itself};
use crate::picture::Picture;
use crate::settings::is_set;
use crate::values::error::{OrPanic, Result};
use crate::values::image::Image;
use crate::values::step::Step;

const TOLERANCE: u8 = 2;
/// An answer that rounds otherwise moves a few pixels along the edges: up to one in this many.
const EDGE_PIXELS: usize = 1000;

/// How an exercise went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The answer has no draw in it.
    NotAttempted,
    /// It differs from the target.
    Wrong,
    /// It matches the target.
    Right,
}

/// The answer of [`check`].
#[derive(Clone, Debug)]
pub struct Check {
    /// How the exercise went.
    pub verdict: Verdict,
    /// How many pixels of a wrong answer differ.
    pub differing_pixels: usize,
    message: String,
    pictures: Vec<(&'static str, Picture)>,
}

/// Anything [`Pictured`], or the path of a picture file.
pub trait CheckTarget {
    #[doc(hidden)]
    #[track_caller]
    fn target(&self) -> Picture;
}

impl<T: Pictured> CheckTarget for T {
    fn target(&self) -> Picture {
        self.picture()
    }
}

macro_rules! paths {
    ($($ty:ty),*) => {$(
        impl CheckTarget for $ty {
            fn target(&self) -> Picture {
                picture_of(&file_pixels(self.as_ref()).or_panic())
            }
        }
    )*};
}

paths!(&str, String, &String, &Path, PathBuf, &PathBuf);

/// Compares an answer with its target. The target may be the name of a picture file.
///
/// It fails the cell only while nbgrader runs it, under `SHADERBOOK_STRICT=1`, or when followed by [`Check::strict`].
///
/// ```
/// use shaderbook::prelude::*;
///
/// let (answer, target) = (canvas(8, 8), canvas(8, 8));
/// target.clear_color(1.0, 0.0, 0.0, 1.0);
/// target.clear(COLOR);
/// assert_eq!(check(&answer, &target).verdict, Verdict::NotAttempted);
/// ```
#[track_caller]
pub fn check(answer: impl Pictured, target: impl CheckTarget) -> Check {
    let check = compare(answer.picture(), target.target());
    if is_set("SHADERBOOK_STRICT") || is_set("NBGRADER_EXECUTION") { check.strict() } else { check }
}

/// Whether each differing pixel has, in the other picture, a neighbour of its colour, and there are few.
fn is_only_edges(difference: &Difference) -> bool {
    let [width, height] = difference.size.map(|side| side as usize);
    let has_neighbour_like = |pixels: &[[u8; 4]], at: usize, color| {
        let around = |centre: usize, side: usize| centre.saturating_sub(1)..(centre + 2).min(side);
        around(at / width, height)
            .any(|y| around(at % width, width).any(|x| distance(pixels[y * width + x], color) <= TOLERANCE))
    };
    let Difference { actual, expected, places, .. } = difference;
    places.len() <= actual.len() / EDGE_PIXELS
        && places.iter().all(|at| {
            has_neighbour_like(expected, *at, actual[*at]) && has_neighbour_like(actual, *at, expected[*at])
        })
}

#[track_caller]
fn compare(answer: Picture, target: Picture) -> Check {
    let marked = |verdict, differing_pixels, message: &str, pictures| Check {
        verdict,
        differing_pixels,
        message: message.into(),
        pictures,
    };
    let draws = |picture: &Picture| match &*picture.image {
        Image::Rendered(recording, _) => {
            let made = recording.steps().into_iter().filter(|step| !matches!(step, Step::Clear(_))).count();
            (made + recording.draws_in_snapshot(), recording.step_count())
        }
        _ => (1, 1),
    };
    // Where the target is made of clears alone, a clear is an attempt.
    let is_attempt = draws(&answer).0 > 0 || (draws(&target).0 == 0 && draws(&answer).1 > 0);
    let ([width, height, _], wanted) = (answer.image.size(), target.image.size());
    let (mut actual, expected) = (answer.pixels(), target.pixels());
    // A file cannot hold a colour that is brighter than its alpha.
    if matches!(*target.image, Image::Pixels(_)) {
        for [color @ .., alpha] in actual.as_chunks_mut::<4>().0 {
            *color = color.map(|channel| channel.min(*alpha));
        }
    }
    let difference = ([width, height, 1] == wanted)
        .then(|| Difference::new(&actual, &expected, [width, height], TOLERANCE));
    match difference {
        Some(difference) if is_only_edges(&difference) => {
            marked(Verdict::Right, 0, "Right.", vec![("your picture", answer)])
        }
        _ if !is_attempt => marked(
            Verdict::NotAttempted,
            0,
            "Not attempted. This is the picture to make.",
            vec![("target", target)],
        ),
        Some(difference) => {
            let pictures =
                vec![("your picture", answer), ("target", target), ("difference", difference.picture())];
            marked(
                Verdict::Wrong,
                difference.places.len(),
                &format!("Wrong: {}.", difference.describe()),
                pictures,
            )
        }
        None => {
            let message = format!(
                "Wrong: your picture is {width}×{height}, and the target is {}×{}.",
                wanted[0], wanted[1]
            );
            marked(
                Verdict::Wrong,
                expected.len() / 4,
                &message,
                vec![("your picture", answer), ("target", target)],
            )
        }
    }
}

impl Check {
    /// Panics unless the answer is right, after showing how it differs.
    #[track_caller]
    pub fn strict(&self) -> Check {
        if self.verdict != Verdict::Right {
            self.show();
            panic!("the exercise is not solved. {}", self.message);
        }
        self.clone()
    }

    fn bundle(&self) -> Result<Bundle> {
        let grid = side_by_side(self.pictures.clone());
        let html = html::block(&(html::paragraph(&self.message) + &grid.html()?));
        Ok(Bundle { text: self.to_string(), png: Some(grid.sheet()?), html: Some(html), ..Bundle::default() })
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

shows_itself!(Check);
