//! A picture that the reader's own browser draws again as they move its controls.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use super::frames::check_inline;
use super::pictured::Pictured;
use super::presentation::presentable;
use crate::canvas::Canvas;
use crate::canvas::input::{Data, Value};
use crate::canvas::program::Program;
use crate::client;
use crate::display::{Bundle, file, html, shows_itself};
use crate::explain::notes;
use crate::picture::Picture;
use crate::spelling::suggest;
use crate::values::draw::{Draw, ProgramId, Uniform};
use crate::values::error::{OrPanic, Result, bail, counted};
use crate::values::glsl_type::{Base, GlslType};
use crate::values::interface::names;
use crate::values::limits::{RECORDED_NESTING, RECORDED_STEPS};
use crate::values::number::Number;
use crate::values::orbit::Motion;
use crate::values::panel::{Panel, Variant};
use crate::values::protocol::Page;
use crate::values::recording::Recording;
use crate::values::view::{Control, ControlKind, View};

/// A canvas's draws with controls on their uniforms. It needs no kernel to play, and works in exported HTML.
///
/// ```
/// use shaderbook::prelude::*;
///
/// let gl = canvas(32, 32);
/// let grey = gl.program(
///     "attribute vec2 p; void main() { gl_Position = vec4(p, 0.0, 1.0); }",
///     "uniform highp float level; void main() { gl_FragColor = vec4(vec3(level), 1.0); }",
/// );
/// gl.use_program(&grey);
/// gl.attribute("p", 2, [-1, -1, 3, -1, -1, 3]);
/// gl.draw_arrays(TRIANGLES, 0, 3);
/// let view = gl.live().slider("level", 0.0..=1.0);
/// assert_eq!(view.at("level", 1.0).picture().pixel(0, 0), [255; 4]);
/// ```
#[derive(Clone)]
pub struct Live {
    pub(crate) view: View,
    /// What shows until the page plays, where that is not the view's own first frame.
    pub(crate) still: Option<Recording>,
}

impl Canvas {
    /// A live view of what is bound. Give it controls with [`Live::slider`] and its kin.
    #[track_caller]
    pub fn live(&self) -> Live {
        Live::new(View::of(self.recording().or_panic(), self.lints()))
    }
}

/// The types that a control needs, if it cannot drive `ty`.
pub(crate) fn unsuited(kind: &ControlKind, ty: GlslType) -> Option<&'static str> {
    let floats =
        |columns, rows: &[u8]| ty.base == Base::Float && ty.columns == columns && rows.contains(&ty.rows);
    let (suits, wanted) = match kind {
        ControlKind::Slider { .. } => (ty.columns == 1, "a slider needs a number or a vector"),
        ControlKind::Frame => (ty.components() == 1, "the frame needs a number"),
        ControlKind::Keyboard => (false, "the keyboard is a channel"),
        ControlKind::Time => (floats(1, &[1]), "time needs a float"),
        ControlKind::Color => (floats(1, &[3, 4]), "a colour picker needs a vec3 or a vec4"),
        ControlKind::Mouse => (floats(1, &[2, 4]), "the mouse needs a vec2 or a vec4"),
        ControlKind::Orbit => (floats(4, &[4]), "an orbit needs a mat4"),
    };
    (!suits || ty.sampler.is_some()).then_some(wanted)
}

impl Live {
    pub(crate) fn new(view: View) -> Live {
        Live { view, still: None }
    }

    /// A slider for a uniform, or for each part of a vector, in every draw that has it. It starts at the recorded value.
    #[track_caller]
    pub fn slider(&self, name: &str, range: RangeInclusive<impl Number>) -> Live {
        self.with_slider(None, name, range.start().get(), range.end().get()).or_panic()
    }

    /// Like [`Live::slider`], for the draws of one program only.
    #[track_caller]
    pub fn slider_in(&self, program: &Program, name: &str, range: RangeInclusive<impl Number>) -> Live {
        self.with_slider(Some(program.id), name, range.start().get(), range.end().get()).or_panic()
    }

    /// A colour picker for a `vec3`, or for the colour of a `vec4`.
    #[track_caller]
    pub fn color(&self, name: &str) -> Live {
        self.with(None, name, ControlKind::Color).or_panic()
    }

    /// Runs a `float` in seconds from its recorded value, with a button to play and pause.
    #[track_caller]
    pub fn time(&self, name: &str) -> Live {
        self.with(None, name, ControlKind::Time).or_panic()
    }

    /// Sets a `vec2` to the pointer's place in pixels, or a `vec4` as Shadertoy sets `iMouse`.
    #[track_caller]
    pub fn mouse(&self, name: &str) -> Live {
        self.with(None, name, ControlKind::Mouse).or_panic()
    }

    fn with_slider(&self, program: Option<ProgramId>, name: &str, min: f64, max: f64) -> Result<Live> {
        if !(min < max && (max - min).is_finite()) {
            bail!("the slider for `{name}` runs from {min} to {max}: give the smaller end first");
        }
        self.with(program, name, ControlKind::Slider { min, max, whole: false })
    }

    pub(crate) fn with(&self, program: Option<ProgramId>, name: &str, mut kind: ControlKind) -> Result<Live> {
        let (mut found, mut known) = (None, Vec::new());
        let draws = self.view.all_draws();
        for (recording, draw) in
            draws.filter(|(_, draw)| program.is_none_or(|program| program == draw.program_id))
        {
            known.extend(names(&draw.program.interface.uniforms));
            let Some(variable) = draw.program.interface.uniform(name) else { continue };
            if let Some(wanted) =
                unsuited(&kind, variable.ty).or(variable.len.map(|_| "a control cannot drive an array"))
            {
                bail!("uniform `{name}` is a {}, and {wanted}", variable.type_name());
            }
            check_replayable(recording)?;
            found = found.or(Some((variable, draw.numbers(variable).to_vec())));
        }
        let Some((variable, start)) = found else {
            known.sort_unstable();
            known.dedup();
            bail!("no draw in this view has a uniform `{name}`: {}", suggest(name, &known));
        };
        if let ControlKind::Slider { whole, .. } = &mut kind {
            *whole = variable.ty.base != Base::Float;
        }
        let start = if kind == ControlKind::Orbit { vec![0.0, 0.0, 1.0] } else { start };
        let mut live = self.clone();
        live.view
            .controls
            .retain(|control| (&*control.uniform, control.program) != (&*variable.name, program));
        live.view.controls.push(Control::new(&variable.name, program, kind, start));
        Ok(live)
    }

    /// The view with a control moved, so that a test can check what the page would show.
    ///
    /// An orbit takes `[yaw, pitch]` in radians or `[yaw, pitch, zoom]`, and the others take their uniform's value.
    #[track_caller]
    pub fn at(&self, name: &str, value: impl Value) -> Live {
        self.moved(name, &value.given().numbers.iter().collect::<Vec<_>>()).or_panic()
    }

    pub(crate) fn moved(&self, name: &str, value: &[f64]) -> Result<Live> {
        let mut live = self.clone();
        let known: Vec<_> = self.view.controls.iter().map(|control| control.uniform.as_str()).collect();
        if !known.contains(&name) {
            bail!("this view has no control `{name}`: {}", suggest(name, &known));
        }
        for (at, control) in self.view.controls.iter().enumerate().filter(|(_, it)| it.uniform == name) {
            let is_orbit = control.kind == ControlKind::Orbit;
            let value = if is_orbit && value.len() == 2 { &[value[0], value[1], 1.0] } else { value };
            if value.len() != control.start.len() {
                bail!(
                    "control `{name}` takes {}, but was given {}",
                    counted(control.start.len(), "number"),
                    value.len()
                );
            }
            let mut change = |draw: &mut Draw, _: &Recording| {
                let (recorded, program) = (draw.clone(), draw.program.clone());
                for uniform in &program.interface.uniforms {
                    let moved = match is_orbit {
                        true => Motion::of(&self.view, control, &recorded, uniform).map(|motion| {
                            motion.apply(&recorded.numbers(uniform), [0, 1, 2].map(|at| value[at] as f32))
                        }),
                        false => (*uniform.name == *name && control.reaches(draw)).then(|| value.to_vec()),
                    };
                    if let Some(moved) = moved {
                        draw.uniforms
                            .insert(uniform.name.clone(), Uniform::Numbers(uniform.ty, moved.into()));
                    }
                }
                Ok(())
            };
            live.view = live.view.revised(&mut change, client::transform_feedback)?;
            if !is_orbit {
                live.view.controls[at].start = value.to_vec();
            }
        }
        Ok(live)
    }

    /// Writes a `.html` page that plays on its own, or the still as a `.png`.
    #[track_caller]
    pub fn save(&self, path: impl AsRef<Path>) {
        self.try_save(path).or_panic();
    }

    /// Like [`Live::save`], with the error as a value.
    pub fn try_save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::save(path.as_ref(), &["html", "png"], &mut |extension| match extension {
            "png" => client::png(self.picture().image),
            _ => self.page(),
        })
    }

    pub(crate) fn page(&self) -> Result<Vec<u8>> {
        Ok(html::page(&self.render()?.html.unwrap_or_default()).into())
    }

    pub(crate) fn variant(&self) -> Result<Variant> {
        check_replayable(&self.view.recording)?;
        Ok(Variant::Live(View { recording: presentable(&self.view.recording)?, ..self.view.clone() }))
    }

    /// HTML that plays it, and shows the HTML `still` where it cannot.
    pub(crate) fn player(&self, still: String) -> Result<String> {
        client::ask(Page { panel: Panel { parameters: Vec::new(), variants: vec![self.variant()?] }, still })
    }

    fn render(&self) -> Result<Bundle> {
        let (png, notes) =
            notes::render(self.still.as_ref().unwrap_or(&self.view.recording), self.view.lints)?;
        let player = self.player(html::image("image/png", &png, &self.to_string()))?;
        Ok(Bundle {
            text: self.to_string() + &notes.lines(),
            png: Some(png),
            html: Some(html::block(&(player + &notes.html()))),
            view_caption: Some(notes.lines().trim_start().into()),
        })
    }

    /// As an output: a live view, or a plain picture if nothing in it can move.
    pub(crate) fn output(&self) -> Result<Bundle> {
        if self.view.controls.is_empty() && !self.view.is_simulation() {
            notes::picture_with_notes(&self.view.recording, self.view.lints)
        } else {
            self.inline()
        }
    }

    fn inline(&self) -> Result<Bundle> {
        let bundle = self.render()?;
        check_inline(
            bundle.html.as_ref().map_or(0, String::len),
            "use smaller textures and buffers, or `save` it to a .html file",
        )?;
        Ok(bundle)
    }

    fn bundle(&self) -> Result<Bundle> {
        let bundle = self.inline()?;
        #[cfg(unix)]
        client::remember_scene(&self.view, &bundle);
        Ok(bundle)
    }
}

fn check_replayable(recording: &Recording) -> Result<()> {
    if recording.snapshot.is_some() {
        bail!(
            "a live view replays draws, and these have become a snapshot. That happens past {RECORDED_STEPS} steps or \
             {RECORDED_NESTING} passes of feedback: clear and draw fewer, or use `animate`"
        );
    }
    Ok(())
}

impl Pictured for Live {
    fn picture(&self) -> Picture {
        Picture::new("canvas".into(), self.still.as_ref().unwrap_or(&self.view.recording).picture())
    }

    fn as_view(&self) -> Option<View> {
        Some(self.view.clone())
    }
}

impl fmt::Display for Live {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (format, controls) =
            (&self.view.recording.format, self.view.controls.iter().map(|control| control.label.as_str()));
        write!(
            f,
            "live view {}×{} [{}]",
            format.width,
            format.height,
            controls.collect::<Vec<_>>().join(", ")
        )
    }
}

impl fmt::Debug for Live {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

shows_itself!(Live);
