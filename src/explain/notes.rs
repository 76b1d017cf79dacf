//! Decides which draws deserve a note. A healthy picture gets none, and costs no replay.

use std::fmt;
use std::ops::Deref;

use super::note::{Cause, Finding, Note};
use super::{empty_draw, geometry_faults, invisible_draw, not_a_number, stale_viewport};
use crate::client;
use crate::display::{Bundle, html, shows_itself};
use crate::values::constants::{DEPTH_TEST, POINTS, Planes};
use crate::values::draw::Draw;
use crate::values::error::{Result, counted};
use crate::values::lints::Lints;
use crate::values::protocol::{Count, Show, Shown, StepStats};
use crate::values::recording::Recording;

const MOST_NOTES: usize = 3;
/// In a scene with more draws than this, some are expected to be hidden.
const FEW_DRAWS: usize = 4;
/// The replays for a note cost time, so only so many draws get them.
const MOST_DIAGNOSED: usize = 6;

/// The answer of [`Canvas::notes`](crate::Canvas::notes): a slice of at most three notes.
#[derive(Clone, Debug, Default)]
pub struct Notes(Vec<Note>);

impl Notes {
    /// Each note's cause, to assert on.
    pub fn causes(&self) -> Vec<Cause> {
        self.iter().map(|note| note.cause).collect()
    }

    /// A cause that has been named already is not named again.
    fn add(&mut self, draw: Option<usize>, cause: Cause, text: String) {
        let repeats = |note: &Note| {
            note.cause == cause
                && note.text.split_once(':').map(|split| split.1) == text.split_once(':').map(|split| split.1)
        };
        if self.len() < MOST_NOTES && !self.iter().any(repeats) {
            self.0.push(Note { draw, cause, text });
        }
    }

    pub(crate) fn html(&self) -> String {
        self.iter().map(|note| html::paragraph(&format!("Note: {note}"))).collect()
    }

    /// As lines to follow a picture's own.
    pub(crate) fn lines(&self) -> String {
        self.iter().map(|note| format!("\nNote: {note}")).collect()
    }

    fn bundle(&self) -> Result<Bundle> {
        Ok(Bundle { text: self.to_string(), ..Bundle::default() })
    }
}

impl Deref for Notes {
    type Target = [Note];

    fn deref(&self) -> &[Note] {
        &self.0
    }
}

impl fmt::Display for Notes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.is_empty() { "No notes.".into() } else { self.lines() }.trim_start())
    }
}

shows_itself!(Notes);

pub fn notes(recording: &Recording, lints: Lints) -> Result<Notes> {
    render(recording, lints).map(|(_, notes)| notes)
}

/// The PNG, and the notes that go under it.
pub fn render(recording: &Recording, lints: Lints) -> Result<(Vec<u8>, Notes)> {
    recording.first_color()?;
    let shown = client::ask(Show { recording: recording.clone() })?;
    // The draws that left a copy blank are those of what it copied.
    let notes = match recording.copied_from().filter(|_| shown.is_one_color) {
        Some(source) => notes(source, Lints::default()).unwrap_or_default(),
        None => find(recording, &shown, lints),
    };
    Ok((shown.png.into_vec(), notes))
}

pub fn picture_with_notes(recording: &Recording, lints: Lints) -> Result<Bundle> {
    let (png, notes) = render(recording, lints)?;
    let title = format!("canvas {}×{}", recording.format.width, recording.format.height);
    // A front end shows one form only, so a picture with notes needs HTML that holds both.
    let html =
        (!notes.is_empty()).then(|| html::block(&(html::image("image/png", &png, &title) + &notes.html())));
    Ok(Bundle { text: title + &notes.lines(), png: Some(png), html, ..Bundle::default() })
}

/// Set-up that is wrong whether or not the draw shows.
fn wrong_set_up(draw: &Draw) -> Option<Finding> {
    let interface = &draw.program.interface;
    let incomplete =
        draw.textures().find_map(|(variable, sampled)| Some((variable, sampled.incompleteness()?)));
    if draw.mode == POINTS && !interface.writes_point_size {
        Some((Cause::PointSize, "the vertex shader never writes gl_PointSize, so a browser may draw its points at any size, or not at all".into()))
    } else {
        incomplete.map(|(variable, why)| {
            (Cause::Texture, format!("texture `{}` reads as black, because {why}", variable.name))
        })
    }
}

/// A note that cannot be worked out is left out, and never costs the picture.
fn find(recording: &Recording, shown: &Shown, lints: Lints) -> Notes {
    let (mut notes, draws): (_, Vec<_>) = (Notes::default(), recording.visible_draws().collect());
    let mut stats = shown.stats.clone();
    if shown.is_one_color
        && stats.len() < recording.step_count()
        && let Ok(counts) = client::ask(Count { recording: recording.clone() })
    {
        stats = counts.into_iter().map(|samples| StepStats { samples, maybe_invisible: false }).collect();
    }
    let is_empty = |step: usize| stats.get(step).is_some_and(|stats| stats.samples == 0);
    let empty_draws = draws.iter().filter(|(step, ..)| is_empty(*step)).count();
    let each_matters = draws.len() <= FEW_DRAWS || empty_draws * 4 > draws.len() * 3;
    let last_painting =
        draws.iter().rfind(|(.., draw)| draw.state.color_mask.contains(&true)).map(|(step, ..)| *step);
    if let Some((draw, text)) = shown.nan_pixel.and_then(|at| not_a_number::diagnose(recording, at).ok()?) {
        notes.add(Some(draw), Cause::NotANumber, text);
    }
    let mut diagnosed = 0;
    for entry @ (step, number, draw) in draws.iter().copied() {
        let writes = draw.state.written_planes();
        // A pass that is there to fill depth or stencil for a later one is not meant to be seen.
        let is_preparation = !draw.state.color_mask.contains(&true)
            && writes != Planes(0)
            && last_painting.is_some_and(|last| last > step);
        let is_suspect = shown.is_one_color
            || draw.state.color_mask != [true; 4]
            || stats.get(step).is_some_and(|stats| stats.maybe_invisible);
        // An antialiased canvas has no spot checks.
        let has_unset_color = (is_suspect || recording.format.antialias) && draw.unset_color().is_some();
        let may_replay = diagnosed < MOST_DIAGNOSED && notes.len() < MOST_NOTES && !is_preparation;
        let (what, finding) = if let Some(finding) = wrong_set_up(draw) {
            ("", Some(finding))
        } else if is_empty(step) {
            let mut finding = geometry_faults::plain_fault(draw)
                .filter(|_| each_matters || (draw.range.count() > 0 && draw.instances > 0));
            if finding.is_none()
                && may_replay
                && (each_matters || geometry_faults::unset_input(draw).is_some())
            {
                diagnosed += 1;
                finding = empty_draw::diagnose(recording, entry).unwrap_or(None);
            }
            (" wrote no pixels", finding.filter(|(cause, _)| each_matters || !is_just_hidden(*cause)))
        } else if may_replay
            && (has_unset_color || (is_suspect && (draws.len() <= FEW_DRAWS || shown.is_one_color)))
        {
            diagnosed += 1;
            invisible_draw::diagnose(recording, step, draw)
                .unwrap_or(None)
                .map_or(("", None), |(what, finding)| (what, Some(finding)))
        } else {
            continue;
        };
        if let Some((cause, text)) = finding {
            notes.add(Some(number), cause, format!("draw {number}{what}: {text}"));
        }
    }
    let some_draw_landed = notes.is_empty() && empty_draws < draws.len();
    about_the_whole(&mut notes, &draws, shown, lints, some_draw_landed);
    if let Some((draw, text)) =
        stale_viewport::diagnose(recording).filter(|_| !notes.causes().contains(&Cause::Viewport))
    {
        notes.add(draw, Cause::Viewport, text);
    }
    notes
}

/// What happens to objects in any sound scene.
fn is_just_hidden(cause: Cause) -> bool {
    !matches!(
        cause,
        Cause::TooFewVertices
            | Cause::NoPosition
            | Cause::UnsetUniform
            | Cause::UnsetAttribute
            | Cause::NotANumber
    )
}

fn about_the_whole(
    notes: &mut Notes,
    draws: &[(usize, usize, &Draw)],
    shown: &Shown,
    lints: Lints,
    some_draw_landed: bool,
) {
    if lints.erased_draws > 0 && draws.is_empty() {
        notes.add(
            None,
            Cause::ClearedAfter,
            format!(
                "clear wiped the {} before it: clear first, then draw",
                counted(lints.erased_draws, "draw")
            ),
        );
    }
    if shown.is_transparent && (some_draw_landed || shown.hidden_by_alpha > 0) {
        notes.add(
            None,
            Cause::Alpha,
            "the picture is transparent: every pixel has alpha 0. An opaque colour ends in 1.0".into(),
        );
    } else if shown.hidden_by_alpha > 0 {
        let pixels = counted(shown.hidden_by_alpha, "pixel");
        notes.add(
            None,
            Cause::Alpha,
            format!(
                "the page shows through {pixels} with a colour but alpha 0. An opaque colour ends in 1.0"
            ),
        );
    }
    if let (Some(func), Some((_, number, _))) = (lints.idle_depth_func, draws.first())
        && !draws.iter().any(|(.., draw)| draw.state.is_on(DEPTH_TEST))
    {
        let text =
            format!("depth_func({func}) does nothing while the depth test is off: call enable(DEPTH_TEST)");
        notes.add(Some(*number), Cause::DepthTestOff, text);
    }
}
