//! How a picture was made: each target that it depends on, with its clears and draws.

use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;

use super::draw_call::DrawCall;
use super::event::planes_text;
use super::texture_view::TextureView;
use crate::client;
use crate::display::table::{Table, TableCell};
use crate::display::{Bundle, html, shows_itself, text};
use crate::values::constants::*;
use crate::values::draw::Draw;
use crate::values::error::{Result, counted};
use crate::values::format::Attachment;
use crate::values::recording::Recording;
use crate::values::shader_text::ADDED_CODE;
use crate::values::shared::IdSet;
use crate::values::step::{Blit, Clear, Step};

/// A simulation has many passes, and a scene may have many draws. So many of the last are shown.
const MOST_PASSES: usize = 12;
const MOST_STEPS: usize = 12;

/// What was drawn into one canvas or framebuffer before it was sampled or shown.
#[derive(Clone, Debug)]
pub struct Pass {
    /// Counted from 1.
    pub number: usize,
    /// Its width and height.
    pub size: [u32; 2],
    /// The number of an earlier pass whose contents it drew over.
    pub continues: Option<usize>,
    /// What its colour buffers held at its end, and then its depth buffer if it used that. Each has its name.
    pub attachments: Vec<(String, TextureView)>,
    /// In order.
    pub draws: Vec<DrawCall>,
    /// Whether it filled buffers, and drew no pixels.
    pub is_transform_feedback: bool,
    /// Each clear and blit in words, after the number of the draws before it in `draws`.
    others: Vec<(usize, &'static str, String)>,
    draws_in_snapshot: usize,
}

/// The answer of [`Canvas::passes`](crate::Canvas::passes): a slice of passes, each after those that it reads.
#[derive(Clone, Debug)]
pub struct Passes(Vec<Pass>);

fn uses_depth(recording: &Recording) -> bool {
    recording.format.colors.is_empty() || recording.draws().any(|(.., draw)| draw.state.is_on(DEPTH_TEST))
}

/// Its colour buffers, and its depth buffer if it used that.
pub fn attachments(recording: &Recording) -> Vec<(String, TextureView)> {
    let named = |attachment| {
        let name = match attachment {
            Attachment::Color(index) => format!("colour {index}, {}", recording.format.colors[index]),
            Attachment::DepthStencil => uses_depth(recording).then(|| "depth buffer".into())?,
        };
        Some((name, TextureView::of_attachment(recording, attachment)))
    };
    recording.format.attachments().filter_map(named).collect()
}

fn clear_text(clear: &Clear, has_depth: bool) -> String {
    let parts = [
        clear.planes.contains(COLOR).then(|| {
            let buffer = clear.buffer.map_or_default(|buffer| format!(" {buffer}"));
            format!("colour{buffer} to {}", text::tuple(clear.color.map(text::float)))
        }),
        (clear.planes.contains(DEPTH) && (has_depth || !clear.planes.contains(COLOR)))
            .then(|| format!("depth to {}", text::float(clear.depth))),
        (clear.planes.contains(STENCIL) && (clear.stencil != 0 || clear.planes == STENCIL))
            .then(|| format!("stencil to {}", clear.stencil)),
        clear
            .state
            .is_on(SCISSOR_TEST)
            .then(|| format!("within {}", text::tuple(clear.state.scissor.map(|side| side.to_string())))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn blit_text(blit: &Blit, source: usize) -> String {
    let planes = planes_text(blit.planes);
    if blit.is_implied {
        return format!("takes over the {planes} of pass {source}");
    }
    let [from, to] = blit.corners.map(|corners| text::tuple(corners.map(|side| side.to_string())));
    format!("the {planes} of pass {source}, from {from} to {to}, {}", blit.filter)
}

pub fn of(recording: &Recording) -> Passes {
    let dependencies = recording.sampled_dependencies();
    let numbers: HashMap<_, _> =
        dependencies.iter().map(|dependency| dependency.recording.id()).zip(1..).collect();
    let draws =
        dependencies.iter().flat_map(|dependency| &dependency.steps).filter_map(|step| step.as_draw());
    let feedbacks: IdSet = draws.flat_map(Draw::feedbacks).map(|feedback| feedback.pass.id()).collect();
    let passes = dependencies.iter().map(|dependency| {
        let (recording, mut draws, mut others) = (dependency.recording, Vec::new(), Vec::new());
        let own = dependency.steps.iter().filter_map(|step| step.as_draw()).count();
        let (first, has_depth) =
            (recording.draws_in_snapshot() + recording.draws().count() - own + 1, uses_depth(recording));
        for step in &dependency.steps {
            match step {
                Step::Clear(clear) if clear.planes == Planes(0) => {}
                Step::Clear(clear) => others.push((draws.len(), "clear", clear_text(clear, has_depth))),
                Step::Blit(blit) => {
                    others.push((draws.len(), "blit", blit_text(blit, numbers[&blit.recording().id()])))
                }
                Step::Draw(draw) => {
                    draws.push(DrawCall::new(first + draws.len(), draw, &recording.format, &|source| {
                        numbers[&source.id()]
                    }))
                }
            }
        }
        let is_transform_feedback = feedbacks.contains(&recording.id());
        Pass {
            number: numbers[&recording.id()],
            size: [recording.format.width, recording.format.height],
            continues: dependency.base.map(|base| numbers[&base]),
            attachments: if is_transform_feedback { Vec::new() } else { attachments(recording) },
            draws,
            is_transform_feedback,
            others,
            draws_in_snapshot: recording.draws_in_snapshot(),
        }
    });
    Passes(passes.collect())
}

/// The cells or files that a draw's shaders came from.
fn shader_names(draw: &DrawCall) -> String {
    let names = [&draw.program.vertex, &draw.program.fragment].map(|text| {
        let origin = text.origins.iter().rfind(|origin| origin.source != ADDED_CODE);
        text.name.clone().or(origin.map(|origin| text.place_seen_later(origin.from).0))
    });
    match names.into_iter().flatten().collect::<Vec<_>>() {
        _ if draw.program.fragment.is_added() => " with a shader of shaderbook's own".into(),
        names if names.is_empty() => String::new(),
        names => format!(" with {}", names.join(" and ")),
    }
}

impl Pass {
    fn heading(&self) -> String {
        let [width, height] = self.size;
        let start = match (self.continues, self.draws_in_snapshot) {
            (Some(earlier), _) => format!(", over pass {earlier}"),
            (None, 0) => String::new(),
            (None, draws) => format!(", over a snapshot of {}", counted(draws, "earlier draw")),
        };
        if self.is_transform_feedback {
            let what = if self.draws.is_empty() { "buffers from earlier" } else { "transform feedback" };
            return format!("Pass {}: {what}.", self.number);
        }
        format!("Pass {}: {} into {width}×{height}{start}.", self.number, counted(self.draws.len(), "draw"))
    }

    fn first_shown(&self) -> usize {
        self.draws.len().saturating_sub(MOST_STEPS)
    }

    fn table(&self) -> Table {
        let (mut rows, first) = (Vec::new(), self.first_shown());
        let mut add = |step: String, name: &str, value: String| {
            rows.push([step, name.into(), value].map(TableCell::from).into())
        };
        if first > 0 {
            add("…".into(), "", format!("{} before these", counted(first, "draw")));
        }
        for at in first..=self.draws.len() {
            let others = self.others.iter().filter(|(before, ..)| *before == at).take(MOST_STEPS);
            others.for_each(|(_, step, text)| add(step.to_string(), "", text.clone()));
            let Some(draw) = self.draws.get(at) else { break };
            add(format!("draw {}", draw.number), "", draw.call.clone() + &shader_names(draw));
            draw.textures
                .iter()
                .for_each(|texture| add(String::new(), &texture.name, texture.description.clone()));
            draw.filled.iter().for_each(|(name, origin)| add(String::new(), name, origin.clone()));
            draw.uniform_texts().into_iter().for_each(|(name, value)| add(String::new(), name, value));
            if !draw.state.is_empty() {
                add(String::new(), "state", draw.state.join("; "));
            }
        }
        Table::new(&["step", "name", "value"], rows)
    }

    fn html(&self) -> Result<String> {
        let mut textures: Vec<_> =
            self.draws[self.first_shown()..].iter().flat_map(|draw| &draw.textures).collect();
        let mut seen = IdSet::default();
        textures.retain(|texture| texture.pass.is_none() && seen.insert(texture.view.id()));
        let inputs = textures.into_iter().map(|texture| (format!("reads {}", texture.name), &texture.view));
        let mut figures = String::new();
        for (name, view) in self.attachments.iter().map(|(name, view)| (name.clone(), view)).chain(inputs) {
            let picture = view.thumbnail()?;
            let image = html::image("image/png", &client::png(picture.fitted(64..=160)?.image)?, &name);
            let scale = picture.range.map_or_default(|_| format!("<br>{}", html::escape(&picture.caption)));
            figures += &format!(
                r#"<div style="width:160px;font-size:smaller">{image}<br>{}{scale}</div>"#,
                html::escape(&name)
            );
        }
        let table =
            if self.draws.len() + self.others.len() == 0 { String::new() } else { self.table().html() };
        Ok(format!(
            r#"<p style="margin:1em 0 0.4em"><b>{}</b></p><div style="display:flex;flex-wrap:wrap;gap:1em">{figures}</div>{table}"#,
            self.heading()
        ))
    }
}

impl Passes {
    fn summary(&self) -> String {
        let draws = counted(self.iter().map(|pass| pass.draws.len()).sum(), "draw");
        match self.len() {
            1 => format!("The picture is made in 1 pass, of {draws}."),
            count @ ..=MOST_PASSES => {
                format!("The picture is the last of {count} passes, with {draws} in all.")
            }
            count => format!(
                "The picture is the last of {count} passes, with {draws} in all. These are the last {MOST_PASSES}."
            ),
        }
    }

    fn shown(&self) -> &[Pass] {
        &self[self.len().saturating_sub(MOST_PASSES)..]
    }

    pub(crate) fn bundle(&self) -> Result<Bundle> {
        let passes = self.shown().iter().map(Pass::html).collect::<Result<String>>()?;
        Ok(Bundle {
            text: self.to_string(),
            html: Some(html::block(&(html::paragraph(&self.summary()) + &passes))),
            ..Bundle::default()
        })
    }
}

impl Deref for Passes {
    type Target = [Pass];

    fn deref(&self) -> &[Pass] {
        &self.0
    }
}

impl fmt::Display for Passes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.summary())?;
        self.shown().iter().try_for_each(|pass| {
            let names: Vec<_> = pass.attachments.iter().map(|(name, _)| name.as_str()).collect();
            let has = if names.is_empty() { String::new() } else { format!(" It has {}.", names.join("; ")) };
            write!(f, "\n\n{}{has}\n{}", pass.heading(), pass.table())
        })
    }
}

shows_itself!(Passes);
