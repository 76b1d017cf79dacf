//! The table of a draw's vertices and primitives.

use std::fmt;

use super::diagram::diagram;
use super::replays::find_draw;
use super::vertex::{Captured, Clipping, Primitive, Vertex};
use crate::display::table::{Table, TableCell};
use crate::display::{Bundle, html, shows_itself, text};
use crate::values::constants::{FRONT, Mode};
use crate::values::error::{Result, counted};
use crate::values::interface::{Linked, Variable};
use crate::values::recording::Recording;
use crate::values::shared::Shared;

const MOST_KEPT: usize = 30_000;
const MOST_ROWS: usize = 24;

/// The answer of [`Canvas::vertices`](crate::Canvas::vertices).
#[derive(Clone, Debug)]
pub struct Vertices {
    /// The draw's number.
    pub draw: usize,
    /// How it joins its vertices.
    pub mode: Mode,
    /// In the order drawn, up to the first 30,000.
    pub vertices: Vec<Vertex>,
    /// The points, lines or triangles that those make.
    pub primitives: Vec<Primitive>,
    /// How many vertices the draw has in all.
    pub total: usize,
    program: Shared<Linked>,
}

pub fn of(recording: &Recording, number: Option<f64>) -> Result<Vertices> {
    let (_, number, draw) = find_draw(recording.original(), number)?;
    let captured = Captured::new(draw, MOST_KEPT, true)?;
    Ok(Vertices {
        draw: number,
        mode: draw.mode,
        vertices: (0..captured.positions.len()).map(|at| captured.vertex(draw, at)).collect(),
        primitives: captured.primitives(draw),
        total: captured.total,
        program: draw.program.clone(),
    })
}

impl Vertices {
    fn noun(&self) -> &'static str {
        ["point", "line", "triangle"][self.mode.corners() - 1]
    }

    fn summary(&self) -> String {
        let among = if self.total > self.vertices.len() {
            format!(" among the first {}", self.vertices.len())
        } else {
            String::new()
        };
        let cut = match self.total.max(self.primitives.len()) > MOST_ROWS {
            true => format!(" The tables stop after {MOST_ROWS} rows."),
            false => String::new(),
        };
        format!(
            "Draw {}: {} as {}, making {}{among}.{cut}",
            self.draw,
            counted(self.total, "vertex"),
            self.mode,
            counted(self.primitives.len(), self.noun())
        )
    }

    fn vertex_table(&self) -> Table {
        let interface = &self.program.interface;
        let attributes: Vec<&Variable> =
            interface.attributes.iter().filter(|attribute| attribute.used).collect();
        let is_instanced = self.vertices.last().is_some_and(|vertex| vertex.instance > 0);
        let mut headings: Vec<&str> = is_instanced.then_some("instance").into_iter().chain(["id"]).collect();
        headings.extend(attributes.iter().map(|attribute| &*attribute.name));
        headings.extend(["gl_Position", "÷ w", "pixel", "depth"]);
        headings.extend(interface.varyings.iter().map(|varying| &*varying.name));
        let rows = self.vertices.iter().take(MOST_ROWS).map(|vertex| {
            let mut row: Vec<String> = is_instanced
                .then_some(vertex.instance)
                .into_iter()
                .chain([vertex.id])
                .map(|id| id.to_string())
                .collect();
            row.extend(attributes.iter().map(|attribute| {
                text::glsl_value(attribute.ty, &vertex.attributes[&*attribute.name], text::float)
            }));
            // A rasteriser snaps to coarser steps than this, so the rest is rounding noise.
            let window = vertex.window.map(|pixels| if pixels.abs() < 1e-3 { 0.0 } else { pixels });
            row.extend([&vertex.clip[..], &vertex.normalized, &window, &[vertex.depth]].map(text::floats));
            row.extend(
                interface.varyings.iter().map(|varying| {
                    text::glsl_value(varying.ty, &vertex.varyings[&*varying.name], text::float)
                }),
            );
            row.into_iter().map(TableCell::from).collect()
        });
        Table::new(&headings, rows)
    }

    fn primitive_table(&self) -> Table {
        let is_triangles = self.mode.corners() == 3;
        let rows = self.primitives.iter().take(MOST_ROWS).enumerate().map(|(at, primitive)| {
            let ids =
                text::tuple(primitive.corners.iter().map(|corner| self.vertices[*corner].id.to_string()));
            let clipping = match primitive.clipping {
                Clipping::Inside => "no",
                Clipping::Cut => "partly",
                Clipping::Outside => "wholly",
            };
            let facing =
                primitive.facing.map_or("no area", |face| if face == FRONT { "front" } else { "back" });
            let facing =
                is_triangles.then(|| format!("{facing}{}", if primitive.culled { ", culled" } else { "" }));
            [at.to_string(), ids, clipping.into()].into_iter().chain(facing).map(TableCell::from).collect()
        });
        Table::new(&[self.noun(), "ids", "clipped", "facing"][..3 + usize::from(is_triangles)], rows)
    }

    fn bundle(&self) -> Result<Bundle> {
        let svg = html::image(
            "image/svg+xml",
            diagram(&self.vertices, &self.primitives).as_bytes(),
            "the primitives against the clip square",
        );
        let below = format!(
            r#"<div style="display:flex;flex-wrap:wrap;gap:2em;align-items:start">{svg}{}</div>"#,
            self.primitive_table().html()
        );
        let html =
            html::block(&[html::paragraph(&self.summary()), self.vertex_table().html(), below].concat());
        Ok(Bundle { text: self.to_string(), html: Some(html), ..Bundle::default() })
    }
}

impl fmt::Display for Vertices {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{}\n\n{}", self.summary(), self.vertex_table(), self.primitive_table())
    }
}

shows_itself!(Vertices);
