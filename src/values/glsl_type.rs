//! The types of GLSL ES 3.00, structs and arrays aside.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::constants::Scalar;
use super::constants::TextureKind::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Base {
    Float,
    Int,
    Uint,
    Bool,
}

impl Base {
    /// How a buffer holds such values.
    pub fn scalar(self) -> Scalar {
        match self {
            Base::Float => Scalar::FLOAT,
            Base::Int => Scalar::INT,
            Base::Uint | Base::Bool => Scalar::UNSIGNED_INT,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SamplerType {
    pub kind: TextureKind,
    pub shadow: bool,
}

/// A scalar, a vector (one column), a matrix or a sampler of `base` values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GlslType {
    pub base: Base,
    pub columns: u8,
    pub rows: u8,
    pub sampler: Option<SamplerType>,
}

const BASES: [(Base, &str, &str); 4] = [
    (Base::Float, "float", ""),
    (Base::Int, "int", "i"),
    (Base::Uint, "uint", "u"),
    (Base::Bool, "bool", "b"),
];
const SHAPES: [(TextureKind, &str); 4] =
    [(TEXTURE_2D, "2D"), (TEXTURE_3D, "3D"), (TEXTURE_CUBE_MAP, "Cube"), (TEXTURE_2D_ARRAY, "2DArray")];

impl GlslType {
    pub const fn numeric(base: Base, columns: u8, rows: u8) -> GlslType {
        GlslType { base, columns, rows, sampler: None }
    }

    /// Every scalar, vector and matrix type.
    pub fn all_numeric() -> impl Iterator<Item = GlslType> {
        let vectors =
            BASES.iter().flat_map(|(base, ..)| (1..=4).map(|rows| GlslType::numeric(*base, 1, rows)));
        vectors.chain(
            (2..=4)
                .flat_map(|columns| (2..=4).map(move |rows| GlslType::numeric(Base::Float, columns, rows))),
        )
    }

    #[cfg(feature = "renderer")]
    pub fn parse(name: &str) -> Option<GlslType> {
        use std::{collections::HashMap, sync::LazyLock};
        static BY_NAME: LazyLock<HashMap<String, GlslType>> = LazyLock::new(|| {
            let samplers = BASES.iter().flat_map(|(base, ..)| {
                let types = SHAPES
                    .iter()
                    .flat_map(|(kind, _)| [false, true].map(|shadow| SamplerType { kind: *kind, shadow }));
                types.map(|sampler| GlslType { sampler: Some(sampler), ..GlslType::numeric(*base, 1, 1) })
            });
            GlslType::all_numeric().chain(samplers).map(|ty| (ty.to_string(), ty)).collect()
        });
        BY_NAME.get(name).copied()
    }

    /// Whether GLSL ES 1.00 has this scalar, vector or matrix.
    pub fn is_in_es1(self) -> bool {
        self.base != Base::Uint && (self.columns == 1 || self.columns == self.rows)
    }

    pub fn components(self) -> usize {
        usize::from(self.columns * self.rows)
    }
}

impl fmt::Display for GlslType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (_, scalar, prefix) = BASES[self.base as usize];
        match (self.sampler, self.columns, self.rows) {
            (Some(SamplerType { kind, shadow }), ..) => {
                let shape = SHAPES.iter().find(|shape| shape.0 == kind).map_or("", |shape| shape.1);
                write!(f, "{prefix}sampler{shape}{}", if shadow { "Shadow" } else { "" })
            }
            (None, 1, 1) => f.write_str(scalar),
            (None, 1, rows) => write!(f, "{prefix}vec{rows}"),
            (None, columns, rows) if columns == rows => write!(f, "mat{rows}"),
            (None, columns, rows) => write!(f, "mat{columns}x{rows}"),
        }
    }
}
