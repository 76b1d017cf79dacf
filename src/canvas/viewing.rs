//! Looks at textures and framebuffers. None of this changes them.

use std::fmt;
use std::path::Path;

use super::Canvas;
use super::framebuffer::Framebuffer;
use super::texture::Texture;
use crate::display::{Bundle, shows_itself};
use crate::explain::history::History;
use crate::explain::passes::attachments;
use crate::explain::texture_view::{TextureView, sheet};
use crate::values::constants::TEXTURE_2D;
use crate::values::error::{OrPanic, Result};
use crate::values::number::Number;

impl Texture {
    pub(crate) fn view(&self) -> Result<TextureView> {
        self.whole().map(TextureView::new)
    }

    /// One mipmap level, to show or to read.
    #[track_caller]
    pub fn level(&self, level: impl Number) -> TextureView {
        self.view().or_panic().level(level)
    }

    /// One layer of an array, or one slice of a 3D texture.
    #[track_caller]
    pub fn layer(&self, layer: impl Number) -> TextureView {
        self.view().or_panic().layer(layer)
    }

    /// One face of a cube, such as `"+x"`.
    #[track_caller]
    pub fn face(&self, face: &str) -> TextureView {
        self.view().or_panic().face(face)
    }

    /// One channel in greys: `"r"`, `"g"`, `"b"` or `"a"`.
    #[track_caller]
    pub fn channel(&self, channel: &str) -> TextureView {
        self.view().or_panic().channel(channel)
    }

    fn bundle(&self) -> Result<Bundle> {
        self.view()?.bundle()
    }
}

impl Framebuffer {
    /// Its first colour buffer, or else its depth.
    pub(crate) fn view(&self) -> Result<TextureView> {
        self.view_of(0)
    }

    fn view_of(&self, texture: usize) -> Result<TextureView> {
        let view = self.textures[texture].view()?.level(self.level);
        let layer = self.layer.filter(|_| self.layers.shape.kind != TEXTURE_2D);
        Ok(layer.map_or(view.clone(), |layer| view.layer(layer)))
    }

    /// A copy of it as it is now, for `trace`, `probe`, `passes` and every other tool of a canvas.
    #[track_caller]
    pub fn canvas(&self) -> Canvas {
        self.target().or_panic().with_recording(|recording| Canvas::holding(recording.clone())).or_panic()
    }

    fn bundle(&self) -> Result<Bundle> {
        let Ok(target) = self.target() else {
            return self
                .view()?
                .bundle()
                .map(|faces| Bundle { text: format!("{self}\n{}", faces.text), ..faces });
        };
        let tiles = target.with_recording(|recording| {
            let mut tiles = Vec::new();
            for (name, view) in attachments(recording) {
                tiles.extend(
                    view.tiles()?.into_iter().map(|(label, picture)| (format!("{name}\n{label}"), picture)),
                );
            }
            Ok(tiles)
        })?;
        let labels: String =
            tiles.iter().map(|(label, _)| format!("\n{}", label.replace('\n', ": "))).collect();
        Ok(Bundle { text: format!("{self}{labels}"), png: Some(sheet(tiles)?), ..Bundle::default() })
    }
}

macro_rules! reads_like_its_view {
    ($($ty:ty),*) => {$(
        impl $ty {
            /// See [`TextureView::pixel`]. A framebuffer gives its first texture's, here and below.
            #[track_caller]
            pub fn pixel(&self, x: impl Number, y: impl Number) -> [u8; 4] {
                self.view().or_panic().pixel(x, y)
            }

            /// See [`TextureView::float_pixel`].
            #[track_caller]
            pub fn float_pixel(&self, x: impl Number, y: impl Number) -> [f32; 4] {
                self.view().or_panic().float_pixel(x, y)
            }

            /// See [`TextureView::explain`].
            #[track_caller]
            pub fn explain(&self, x: impl Number, y: impl Number) -> History {
                self.view().or_panic().explain(x, y)
            }

            /// See [`TextureView::save`].
            #[track_caller]
            pub fn save(&self, path: impl AsRef<Path>) {
                self.try_save(path).or_panic();
            }

            /// Like `save`, with the error as a value.
            pub fn try_save(&self, path: impl AsRef<Path>) -> Result<()> {
                self.view()?.try_save(path)
            }
        }

        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Debug::fmt(self, f)
            }
        }

        shows_itself!($ty);
    )*};
}

reads_like_its_view!(Texture, Framebuffer);
