//! WebGL's `texParameter` calls, which set how later draws read a texture.

use super::texture::{Storage, Texture};
use crate::values::constants::*;
use crate::values::error::OrPanic;
use crate::values::format::Attachment;
use crate::values::glsl_type::Base;
use crate::values::image::Image;
use crate::values::number::{Number, whole};

impl Texture {
    /// Sets how it is read when shrunk (`min`) and when enlarged (`mag`). A new texture has `LINEAR` for both.
    #[track_caller]
    pub fn filter(&self, min: Filter, mag: Filter) -> Texture {
        assert!(
            !mag.needs_mipmaps(),
            "the second filter is {mag}, but enlarging uses no mipmaps: give NEAREST or LINEAR"
        );
        self.with_sampler(|sampler| (sampler.min, sampler.mag) = (min, mag))
    }

    /// Sets what lies outside 0 to 1, across and up. A new texture has `REPEAT`.
    pub fn wrap(&self, s: Wrap, t: Wrap) -> Texture {
        self.with_sampler(|sampler| sampler.wrap[..2].copy_from_slice(&[s, t]))
    }

    /// Sets the wrapping of a 3D texture's third axis.
    pub fn wrap_r(&self, r: Wrap) -> Texture {
        self.with_sampler(|sampler| sampler.wrap[2] = r)
    }

    /// Makes the smaller copies that a filter such as `LINEAR_MIPMAP_LINEAR` reads.
    #[track_caller]
    pub fn generate_mipmap(&self) -> Texture {
        let can_average = match self.storage() {
            Storage::Fixed(image) => {
                let is_rgb_floats = matches!(image.levels()[0], Image::Pixels(it) if (it.data.scalar, it.channels) == (FLOAT, 3));
                image.base() == Base::Float && !image.is_depth() && !is_rgb_floats
            }
            Storage::Drawn(layers, attachment) => {
                attachment != Attachment::DepthStencil && layers.shape.format.base(attachment) == Base::Float
            }
        };
        assert!(can_average, "WebGL makes no mipmaps of depths, integers or RGB floats: use an RGBA texture");
        self.with_sampler(|sampler| sampler.generates_mipmaps = true)
    }

    /// Makes a depth texture one for a `sampler2DShadow`, which compares where it would read.
    #[track_caller]
    pub fn compare(&self, func: Compare) -> Texture {
        assert!(
            matches!(self.storage(), Storage::Drawn(_, Attachment::DepthStencil)),
            "only a framebuffer's depth_texture() can compare"
        );
        self.with_sampler(|sampler| sampler.compare = Some(func))
    }

    /// Sets the first and the last mipmap level that are read, like `TEXTURE_BASE_LEVEL` and `TEXTURE_MAX_LEVEL`.
    #[track_caller]
    pub fn level_range(&self, base: impl Number, max: impl Number) -> Texture {
        let base = whole("the base level", base.get(), 0, 1000).or_panic();
        let max = whole("the max level", max.get(), base, 1000).or_panic();
        self.with_sampler(|sampler| sampler.level_range = [base, max])
    }

    /// Clamps the level of detail that a shader works out, like `TEXTURE_MIN_LOD` and `TEXTURE_MAX_LOD`.
    #[track_caller]
    pub fn lod_range(&self, min: impl Number, max: impl Number) -> Texture {
        let [min, max] = [min.get(), max.get()].map(|lod| lod.clamp(-1000.0, 1000.0) as f32);
        assert!(min <= max, "the level of detail cannot run from {min} to {max}: give the smaller end first");
        self.with_sampler(|sampler| sampler.lod_range = [min, max])
    }

    /// Lets a mipmap filter take up to so many samples, from 1 to 16, which keeps a slanted surface sharp.
    #[track_caller]
    pub fn anisotropy(&self, most: impl Number) -> Texture {
        let most = most.get() as f32;
        assert!((1.0..=16.0).contains(&most), "the anisotropy is {most}, and must be from 1 to 16");
        self.with_sampler(|sampler| sampler.anisotropy = most)
    }
}
