//! Reads and shows what is bound. This is where recorded draws are first rendered.

use std::path::Path;
use std::time::Duration;

use super::Canvas;
use crate::client;
use crate::display::{Bundle, file, shows_itself, text};
use crate::explain::notes;
use crate::explain::texture_view::TextureView;
use crate::values::error::{OrPanic, Result};
use crate::values::format::Attachment;
use crate::values::lints::Lints;
use crate::values::number::Number;
use crate::values::pixels::Pixels;
use crate::values::protocol::{Count, Info, RendererInfo, Time};
use crate::values::recording::Recording;

/// Renderers round colours differently.
const COLOR_TOLERANCE: f64 = 1.0;
const DEPTH_TOLERANCE: f64 = 1e-5;

impl Canvas {
    pub(crate) fn with_recording<T>(&self, read: impl FnOnce(&Recording) -> Result<T>) -> Result<T> {
        self.bound().with_recording(read)
    }

    pub(crate) fn lints(&self) -> Lints {
        self.bound().lints()
    }

    /// What is bound, as it is now.
    pub(crate) fn recording(&self) -> Result<Recording> {
        self.with_recording(|recording| recording.first_color().map(|_| recording.clone()))
    }

    fn read_color<T>(&self, x: f64, y: f64, read: fn(&Pixels, usize) -> T) -> Result<T> {
        let bound = self.bound();
        bound.read_pixel(bound.with_recording(Recording::first_color)?, x, y, read)
    }

    /// The stored red, green, blue and alpha at (x, y), with (0, 0) at the bottom left.
    #[track_caller]
    pub fn pixel(&self, x: impl Number, y: impl Number) -> [u8; 4] {
        self.read_color(x.get(), y.get(), Pixels::color_bytes).or_panic()
    }

    /// Like [`Canvas::pixel`], as floats. From a float framebuffer they are not clamped.
    #[track_caller]
    pub fn float_pixel(&self, x: impl Number, y: impl Number) -> [f32; 4] {
        self.read_color(x.get(), y.get(), Pixels::color).or_panic()
    }

    /// Like [`Canvas::pixel`], from a framebuffer of integers, as for picking.
    #[track_caller]
    pub fn integer_pixel(&self, x: impl Number, y: impl Number) -> [i64; 4] {
        let has_integers = self.bound().format().holds_integers();
        assert!(
            has_integers,
            "what is bound holds no integers: use `pixel`, or bind a framebuffer of R32I or its kin"
        );
        self.read_color(x.get(), y.get(), Pixels::value).or_panic().map(|value| value as i64)
    }

    /// The stored depth at (x, y), from 0 at the near plane to 1 at the far one.
    #[track_caller]
    pub fn depth(&self, x: impl Number, y: impl Number) -> f32 {
        self.bound().read_pixel(Attachment::DepthStencil, x.get(), y.get(), Pixels::depth).or_panic()
    }

    /// The stored stencil value at (x, y).
    #[track_caller]
    pub fn stencil(&self, x: impl Number, y: impl Number) -> u8 {
        self.bound().read_pixel(Attachment::DepthStencil, x.get(), y.get(), Pixels::stencil).or_panic()
    }

    /// Every stored pixel as RGBA, bottom row first.
    #[track_caller]
    pub fn pixels(&self) -> Vec<u8> {
        self.with_recording(|recording| client::read(recording, recording.first_color()?))
            .or_panic()
            .into_rgba()
    }

    /// How many pixels have this colour, to within 1 in each channel.
    #[track_caller]
    pub fn count_pixels(&self, color: [impl Number; 4]) -> usize {
        count_near(&self.pixels(), color.map(Number::get))
    }

    /// For each draw since the picture was last cleared, how many fragments passed every test.
    ///
    /// On an antialiased canvas it counts samples, four to a pixel.
    #[track_caller]
    pub fn count_fragments(&self) -> Vec<u32> {
        let count = |recording: &Recording| {
            let counts = client::ask(Count { recording: recording.clone() })?;
            Ok(recording.visible_draws().map(|(at, ..)| counts[at]).collect())
        };
        self.with_recording(count).or_panic()
    }

    /// How long the renderer takes over the last draw, not counting its compile: the least of a few runs.
    #[track_caller]
    pub fn time_last_draw(&self) -> Duration {
        self.time_from(|recording| recording.draws().last().map_or(recording.step_count(), |(at, ..)| at))
    }

    /// Like [`Canvas::time_last_draw`], for all the clears and draws that the picture depends on.
    #[track_caller]
    pub fn time_draws(&self) -> Duration {
        self.time_from(|_| 0)
    }

    #[track_caller]
    fn time_from(&self, first_step: fn(&Recording) -> usize) -> Duration {
        Duration::from_secs_f64(
            self.with_recording(|recording| {
                client::ask(Time { recording: recording.clone(), first_step: first_step(recording) })
            })
            .or_panic(),
        )
    }

    /// The renderer's name and limits.
    #[track_caller]
    pub fn renderer(&self) -> RendererInfo {
        client::ask(Info {}).or_panic()
    }

    /// The picture as a PNG file's bytes: what a browser's `toDataURL` gives.
    #[track_caller]
    pub fn png(&self) -> Vec<u8> {
        self.try_png().or_panic()
    }

    /// Like [`Canvas::png`], with an error for a draw that could not be finished.
    pub fn try_png(&self) -> Result<Vec<u8>> {
        self.with_recording(|recording| {
            recording.first_color().and_then(|_| client::png(recording.picture()))
        })
    }

    /// Writes the picture to a `.png` file. If that fails, an older file of that name is left whole.
    #[track_caller]
    pub fn save(&self, path: impl AsRef<Path>) {
        self.try_save(path).or_panic();
    }

    /// Like [`Canvas::save`], with the error as a value.
    pub fn try_save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::save(path.as_ref(), &["png"], &mut |_| self.try_png())
    }

    /// Panics unless the pixel has this colour, to within 1 in each channel.
    #[track_caller]
    pub fn assert_pixel(&self, x: impl Number, y: impl Number, expected: [impl Number; 4]) {
        self.check_pixel(x.get(), y.get(), expected.map(Number::get));
    }

    #[track_caller]
    fn check_pixel(&self, x: f64, y: f64, expected: [f64; 4]) {
        let actual = self.pixel(x, y);
        let wanted = text::tuple(expected.map(|channel| channel.to_string()));
        assert!(
            is_near(actual, expected),
            "pixel ({x}, {y}) is {}, not {wanted}. `explain({x}, {y})` tells why",
            text::bytes(actual)
        );
    }

    /// Panics unless the stored depth is this one, to within 0.00001.
    #[track_caller]
    pub fn assert_depth(&self, x: impl Number, y: impl Number, expected: impl Number) {
        self.check_depth(x.get(), y.get(), expected.get());
    }

    #[track_caller]
    fn check_depth(&self, x: f64, y: f64, expected: f64) {
        let actual = self.depth(x, y);
        let is_near = (f64::from(actual) - expected).abs() <= DEPTH_TOLERANCE;
        assert!(
            is_near,
            "the depth at ({x}, {y}) is {actual:?}, not {:?}. `explain({x}, {y})` tells why",
            expected as f32
        );
    }

    pub(crate) fn bundle(&self) -> Result<Bundle> {
        let lints = self.lints();
        self.with_recording(|recording| {
            if recording.format.holds_integers() {
                return TextureView::of_attachment(recording, Attachment::Color(0)).bundle();
            }
            let bundle = notes::picture_with_notes(recording, lints)?;
            #[cfg(unix)]
            client::remember_scene(&crate::values::view::View::of(recording.clone(), lints), &bundle);
            Ok(bundle)
        })
    }
}

shows_itself!(Canvas);

fn is_near(pixel: [u8; 4], color: [f64; 4]) -> bool {
    pixel.iter().zip(color).all(|(actual, expected)| (f64::from(*actual) - expected).abs() <= COLOR_TOLERANCE)
}

fn count_near(rgba: &[u8], color: [f64; 4]) -> usize {
    rgba.as_chunks().0.iter().filter(|pixel| is_near(**pixel, color)).count()
}
