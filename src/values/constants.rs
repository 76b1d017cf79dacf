//! WebGL's constants, each group a type of its own. The discriminants are GL's.
#![allow(non_camel_case_types, clippy::upper_case_acronyms)]

use std::fmt;
use std::ops::{BitAnd, BitOr};

use serde::{Deserialize, Serialize};

macro_rules! constants {
    ($($(#[$doc:meta])* $group:ident { $($name:ident = $value:literal),* $(,)? })*) => {
        const NAMES: &[&str] = &[$($(stringify!($name)),*),*];
        $(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[repr(u32)]
        pub enum $group {
            $(#[doc = concat!("WebGL's `", stringify!($name), "`.")] $name = $value),*
        }

        impl fmt::Display for $group {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Debug::fmt(self, f)
            }
        }
        )*
    };
}

constants! {
    /// How a draw joins its vertices.
    Mode {
        POINTS = 0, LINES = 1, LINE_LOOP = 2, LINE_STRIP = 3,
        TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6,
    }
    /// What `enable` and `disable` switch.
    Capability {
        BLEND = 0x0BE2, CULL_FACE = 0x0B44, DEPTH_TEST = 0x0B71, DITHER = 0x0BD0,
        POLYGON_OFFSET_FILL = 0x8037, RASTERIZER_DISCARD = 0x8C89, SAMPLE_ALPHA_TO_COVERAGE = 0x809E,
        SCISSOR_TEST = 0x0C11, STENCIL_TEST = 0x0B90,
    }
    /// A comparison, with the incoming value on its left and the stored one on its right.
    Compare {
        NEVER = 0x200, LESS = 0x201, EQUAL = 0x202, LEQUAL = 0x203,
        GREATER = 0x204, NOTEQUAL = 0x205, GEQUAL = 0x206, ALWAYS = 0x207,
    }
    /// What blending multiplies a colour by.
    BlendFactor {
        ZERO = 0, ONE = 1, SRC_COLOR = 0x300, ONE_MINUS_SRC_COLOR = 0x301,
        SRC_ALPHA = 0x302, ONE_MINUS_SRC_ALPHA = 0x303, DST_ALPHA = 0x304, ONE_MINUS_DST_ALPHA = 0x305,
        DST_COLOR = 0x306, ONE_MINUS_DST_COLOR = 0x307, SRC_ALPHA_SATURATE = 0x308,
        CONSTANT_COLOR = 0x8001, ONE_MINUS_CONSTANT_COLOR = 0x8002,
        CONSTANT_ALPHA = 0x8003, ONE_MINUS_CONSTANT_ALPHA = 0x8004,
    }
    /// How blending joins the two colours.
    BlendEquation {
        FUNC_ADD = 0x8006, MIN = 0x8007, MAX = 0x8008, FUNC_SUBTRACT = 0x800A, FUNC_REVERSE_SUBTRACT = 0x800B,
    }
    /// A side of a triangle.
    Face { FRONT = 0x404, BACK = 0x405, FRONT_AND_BACK = 0x408 }
    /// The order of a triangle's corners on the screen.
    Winding { CW = 0x900, CCW = 0x901 }
    /// What a fragment does to the stored stencil value.
    StencilOp {
        ZERO = 0, KEEP = 0x1E00, REPLACE = 0x1E01, INCR = 0x1E02, DECR = 0x1E03,
        INVERT = 0x150A, INCR_WRAP = 0x8507, DECR_WRAP = 0x8508,
    }
    /// How a texture is read between its texels.
    Filter {
        NEAREST = 0x2600, LINEAR = 0x2601, NEAREST_MIPMAP_NEAREST = 0x2700, LINEAR_MIPMAP_NEAREST = 0x2701,
        NEAREST_MIPMAP_LINEAR = 0x2702, LINEAR_MIPMAP_LINEAR = 0x2703,
    }
    /// How a texture is read outside 0 to 1.
    Wrap { REPEAT = 0x2901, CLAMP_TO_EDGE = 0x812F, MIRRORED_REPEAT = 0x8370 }
    /// What a framebuffer stores for each colour.
    ColorFormat {
        R8 = 0x8229, RG8 = 0x822B, RGB8 = 0x8051, RGBA8 = 0x8058, SRGB8_ALPHA8 = 0x8C43,
        R16F = 0x822D, RG16F = 0x822F, RGBA16F = 0x881A, R11F_G11F_B10F = 0x8C3A,
        R32F = 0x822E, RG32F = 0x8230, RGBA32F = 0x8814,
        R8I = 0x8231, RG8I = 0x8237, RGBA8I = 0x8D8E, R8UI = 0x8232, RG8UI = 0x8238, RGBA8UI = 0x8D7C,
        R16I = 0x8233, RG16I = 0x8239, RGBA16I = 0x8D88, R16UI = 0x8234, RG16UI = 0x823A, RGBA16UI = 0x8D76,
        R32I = 0x8235, RG32I = 0x823B, RGBA32I = 0x8D82, R32UI = 0x8236, RG32UI = 0x823C, RGBA32UI = 0x8D70,
    }
    /// What a framebuffer stores for depth and stencil.
    DepthFormat { DEPTH24_STENCIL8 = 0x88F0, DEPTH_COMPONENT16 = 0x81A5, DEPTH_COMPONENT32F = 0x8CAC }
    /// The type of the numbers in a buffer.
    Scalar {
        BYTE = 0x1400, UNSIGNED_BYTE = 0x1401, SHORT = 0x1402, UNSIGNED_SHORT = 0x1403,
        INT = 0x1404, UNSIGNED_INT = 0x1405, FLOAT = 0x1406,
    }
    /// The shape of a texture.
    TextureKind { TEXTURE_2D = 0x0DE1, TEXTURE_3D = 0x806F, TEXTURE_CUBE_MAP = 0x8513, TEXTURE_2D_ARRAY = 0x8C1A }
}

/// The type of [`const@ZERO`], which is both a [`BlendFactor`] and a [`StencilOp`].
#[derive(Clone, Copy, Debug)]
pub struct Zero;

impl From<Zero> for BlendFactor {
    fn from(_: Zero) -> Self {
        BlendFactor::ZERO
    }
}

impl From<Zero> for StencilOp {
    fn from(_: Zero) -> Self {
        StencilOp::ZERO
    }
}

/// Which of colour, depth and stencil to clear. Join them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Planes(pub(crate) u32);

impl Planes {
    pub(crate) fn contains(self, other: Planes) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) fn overlaps(self, other: Planes) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn only_if(self, condition: bool) -> Planes {
        if condition { self } else { Planes(0) }
    }
}

impl BitOr for Planes {
    type Output = Planes;

    fn bitor(self, other: Planes) -> Planes {
        Planes(self.0 | other.0)
    }
}

impl BitAnd for Planes {
    type Output = Planes;

    fn bitand(self, other: Planes) -> Planes {
        Planes(self.0 & other.0)
    }
}

/// A blend factor or a stencil operation.
pub const ZERO: Zero = Zero;
/// The colour buffer, for `clear`.
pub const COLOR: Planes = Planes(0x4000);
/// The depth buffer, for `clear`.
pub const DEPTH: Planes = Planes(0x100);
/// The stencil buffer, for `clear`.
pub const STENCIL: Planes = Planes(0x400);
/// WebGL's name for [`COLOR`].
pub const COLOR_BUFFER_BIT: Planes = COLOR;
/// WebGL's name for [`DEPTH`].
pub const DEPTH_BUFFER_BIT: Planes = DEPTH;
/// WebGL's name for [`STENCIL`].
pub const STENCIL_BUFFER_BIT: Planes = STENCIL;

/// Whether the prelude has a constant of this name.
pub fn is_constant(name: &str) -> bool {
    NAMES.contains(&name) || ["COLOR", "DEPTH", "STENCIL"].contains(&name.trim_end_matches("_BUFFER_BIT"))
}

// The constant above stands for both groups' ZERO.
#[allow(ambiguous_glob_reexports)]
pub use self::{
    BlendEquation::*, BlendFactor::*, Capability::*, ColorFormat::*, Compare::*, DepthFormat::*, Face::*,
    Filter::*, Mode::*, Scalar::*, StencilOp::*, TextureKind::*, Winding::*, Wrap::*,
};

impl Mode {
    /// The vertices of one primitive.
    pub(crate) fn corners(self) -> usize {
        match self {
            POINTS => 1,
            LINES | LINE_LOOP | LINE_STRIP => 2,
            TRIANGLES | TRIANGLE_STRIP | TRIANGLE_FAN => 3,
        }
    }
}

impl Filter {
    pub(crate) fn needs_mipmaps(self) -> bool {
        !matches!(self, NEAREST | LINEAR)
    }
}

impl Scalar {
    pub(crate) fn bytes(self) -> usize {
        match self {
            BYTE | UNSIGNED_BYTE => 1,
            SHORT | UNSIGNED_SHORT => 2,
            INT | UNSIGNED_INT | FLOAT => 4,
        }
    }

    pub(crate) fn is_unsigned(self) -> bool {
        matches!(self, UNSIGNED_BYTE | UNSIGNED_SHORT | UNSIGNED_INT)
    }
}
