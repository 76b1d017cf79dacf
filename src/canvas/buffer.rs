//! Vertex data and indices that many draws can share.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::input::{Data, Given};
use crate::values::constants::*;
use crate::values::draw::{Attribute, Range, TransformFeedback};
use crate::values::error::{OrPanic, Result, bail};
use crate::values::glsl_type::GlslType;
use crate::values::number::{LARGEST, Number, whole};
use crate::values::numbers::Numbers;
use crate::values::shared::Shared;

/// Numbers for `attribute` or `draw_elements`, and a way to walk through them.
///
/// Its methods return another view of the same numbers, and copy nothing.
///
/// ```
/// use shaderbook::prelude::*;
///
/// // x and y, then red, green and blue: five floats of four bytes a vertex.
/// let vertices = buffer([0.0, 0.5, 1.0, 0.0, 0.0, -0.5, -0.5, 0.0, 1.0, 0.0, 0.5, -0.5, 0.0, 0.0, 1.0]);
/// let gl = canvas(64, 64);
/// gl.attribute("position", 2, vertices.stride(20));
/// gl.attribute("color", 3, vertices.stride(20).offset(8));
/// ```
#[derive(Clone)]
pub struct Buffer {
    pub(super) layout: Attribute,
    shape: Option<GlslType>,
    /// Worked out once, however often it is drawn.
    as_indices: Arc<OnceLock<Result<Range>>>,
}

/// A buffer of these numbers or vectors. Floats are stored as `f32`.
pub fn buffer<K>(data: impl Data<K>) -> Buffer {
    Buffer::new(data.given())
}

/// A [`Buffer`], or any [`Data`] that one can be made of.
pub trait IntoBuffer<Kind> {
    #[doc(hidden)]
    fn into_buffer(self) -> Buffer;
}

#[doc(hidden)]
pub struct Made;

impl<K, T: Data<K>> IntoBuffer<[K; 1]> for T {
    fn into_buffer(self) -> Buffer {
        buffer(self)
    }
}

impl<T: std::borrow::Borrow<Buffer>> IntoBuffer<Made> for T {
    fn into_buffer(self) -> Buffer {
        self.borrow().clone()
    }
}

impl Buffer {
    fn new(Given { numbers, shape }: Given) -> Buffer {
        Buffer { layout: Attribute::new(numbers.share(), 0), shape, as_indices: Arc::default() }
    }

    pub(super) fn filled_by(feedback: TransformFeedback) -> Buffer {
        let plain = Attribute::new(feedback.numbers.clone(), 0);
        let layout = Attribute { feedback: Some(Shared::new(feedback)), ..plain };
        Buffer { layout, shape: None, as_indices: Arc::default() }
    }

    /// All that it holds, like WebGL's `getBufferSubData`.
    pub fn numbers(&self) -> Vec<f64> {
        self.layout.buffer.iter().collect()
    }

    fn view(&self, layout: Attribute) -> Buffer {
        Buffer { layout, shape: self.shape, as_indices: Arc::default() }
    }

    /// The bytes from one vertex to the next. 0 means that they are packed tightly.
    #[track_caller]
    pub fn stride(&self, bytes: impl Number) -> Buffer {
        self.view(Attribute {
            stride: whole("the stride in bytes", bytes.get(), 0, 255).or_panic(),
            ..self.layout.clone()
        })
    }

    /// The bytes to skip at the start.
    #[track_caller]
    pub fn offset(&self, bytes: impl Number) -> Buffer {
        self.view(Attribute {
            offset: whole("the offset in bytes", bytes.get(), 0, LARGEST).or_panic(),
            ..self.layout.clone()
        })
    }

    /// Steps once every so many instances, instead of once a vertex.
    #[track_caller]
    pub fn divisor(&self, instances: impl Number) -> Buffer {
        self.view(Attribute {
            divisor: whole("the divisor", instances.get(), 0, LARGEST).or_panic(),
            ..self.layout.clone()
        })
    }

    /// Scales the range of the integers' type to 0 to 1, or to −1 to 1 if it is signed. For bytes, write `[255_u8, 0, 0]`.
    pub fn normalized(&self) -> Buffer {
        self.view(Attribute { normalized: true, ..self.layout.clone() })
    }

    /// Reads the bytes as another type, for a buffer that interleaves several.
    pub fn read_as(&self, scalar: Scalar) -> Buffer {
        Buffer { shape: None, ..self.view(Attribute { scalar, ..self.layout.clone() }) }
    }

    pub(super) fn count(&self) -> usize {
        self.layout.buffer.count()
    }

    pub(super) fn attribute(&self, name: &str, size: f64) -> Result<Attribute> {
        let attribute = Attribute {
            size: whole(&format!("the size of attribute `{name}`"), size, 1, 16)?,
            ..self.layout.clone()
        };
        let Attribute { scalar, stride, offset, .. } = attribute;
        if let Some(shape) =
            self.shape.filter(|shape| stride == 0 && shape.components() != attribute.size as usize)
        {
            bail!(
                "attribute `{name}` was given {shape} values with a size of {size}: the size should be {}",
                shape.components()
            );
        }
        // Rust's literals are i32, so this is how a colour of `[255, 0, 0]` arrives.
        if attribute.normalized
            && matches!(attribute.buffer.scalar, INT | UNSIGNED_INT)
            && scalar.bytes() == 4
            && scalar != FLOAT
        {
            let largest = attribute.buffer.iter().fold(0.0, |largest, value| value.abs().max(largest));
            if (1.0..=f64::from(u16::MAX)).contains(&largest) {
                bail!(
                    "attribute `{name}` is normalized, and its data is 32-bit integers, so its largest, {largest}, would be nearly 0: \
                     give the numbers a smaller type, as in `[255_u8, 0, 0]`"
                );
            }
        }
        let unit = scalar.bytes() as u32;
        if stride % unit != 0 || offset % unit != 0 {
            bail!(
                "attribute `{name}` has stride {stride} and offset {offset}: they count bytes, and for {scalar} must be multiples of {unit}"
            );
        }
        Ok(attribute)
    }

    pub(super) fn indices(&self) -> Result<Range> {
        let range = || {
            let indices = unsigned(&self.layout)?;
            Ok(Range::Elements { largest: indices.indices().flatten().max(), indices })
        };
        self.as_indices.get_or_init(range).clone()
    }
}

fn unsigned(layout: &Attribute) -> Result<Shared<Numbers>> {
    let Attribute { buffer, scalar, offset, feedback, .. } = layout;
    if feedback.is_some() {
        bail!("WebGL takes no indices from transform feedback: make a new buffer of its numbers()");
    }
    if scalar.is_unsigned() && *scalar == buffer.scalar && *offset == 0 {
        return Ok(buffer.clone());
    }
    if *scalar == FLOAT {
        bail!("indices must be integers, but these are floats");
    }
    if !(*offset as usize).is_multiple_of(scalar.bytes()) || *offset as usize > buffer.bytes.len() {
        bail!(
            "the indices' offset is {offset}: it counts bytes, in steps of {} up to {}",
            scalar.bytes(),
            buffer.bytes.len()
        );
    }
    let numbers = Numbers { scalar: *scalar, bytes: buffer.bytes[*offset as usize..].to_vec() };
    if scalar.is_unsigned() {
        return Ok(numbers.share());
    }
    if let Some(negative) = numbers.iter().find(|index| *index < 0.0) {
        bail!("an index is {negative}: indices count from 0. To restart a strip, use u16::MAX or u32::MAX");
    }
    Ok(Numbers {
        scalar: UNSIGNED_INT,
        bytes: numbers.iter().flat_map(|index| (index as u32).to_ne_bytes()).collect(),
    }
    .share())
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "buffer of {} × {}", self.count(), self.layout.buffer.scalar)
    }
}
