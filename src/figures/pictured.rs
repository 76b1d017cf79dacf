//! What a figure can be made of.

use crate::canvas::Canvas;
use crate::canvas::framebuffer::Framebuffer;
use crate::canvas::texture::Texture;
use crate::explain::texture_view::TextureView;
use crate::picture::Picture;
use crate::values::constants::{CLAMP_TO_EDGE, LINEAR};
use crate::values::error::OrPanic;
use crate::values::view::View;

/// A [`Canvas`], a [`Picture`], a [`Texture`], a [`Framebuffer`], or the name of a `%%shader` cell.
pub trait Pictured {
    /// The picture as it is now. Later draws do not change it.
    // On each impl instead, this attribute makes a `dyn Pictured` in a cell fail to link.
    #[track_caller]
    fn picture(&self) -> Picture;

    /// What a `%%shader` cell reads if it names this as a channel.
    #[doc(hidden)]
    fn as_texture(&self) -> Texture {
        Texture::of_image(self.picture().image, LINEAR).wrap(CLAMP_TO_EDGE, CLAMP_TO_EDGE)
    }

    /// What a scrubbed sweep plays in place of the picture.
    #[doc(hidden)]
    fn as_view(&self) -> Option<View> {
        None
    }
}

impl Pictured for Canvas {
    fn picture(&self) -> Picture {
        Picture::new("canvas".into(), self.recording().or_panic().picture())
    }
}

impl Pictured for TextureView {
    fn picture(&self) -> Picture {
        self.try_picture().or_panic()
    }
}

impl Pictured for Texture {
    fn picture(&self) -> Picture {
        self.view().or_panic().picture()
    }

    fn as_texture(&self) -> Texture {
        self.clone()
    }
}

impl Pictured for Framebuffer {
    fn picture(&self) -> Picture {
        self.view().or_panic().picture()
    }

    fn as_texture(&self) -> Texture {
        self.textures[0].clone()
    }
}

impl Pictured for Picture {
    fn picture(&self) -> Picture {
        self.clone()
    }
}

impl<T: Pictured + ?Sized> Pictured for &T {
    fn picture(&self) -> Picture {
        (**self).picture()
    }

    fn as_texture(&self) -> Texture {
        (**self).as_texture()
    }

    fn as_view(&self) -> Option<View> {
        (**self).as_view()
    }
}
