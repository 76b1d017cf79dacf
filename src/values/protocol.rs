//! What can be asked of the renderer, and the type of each reply.

use std::ffi::OsString;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::draw::Draw;
use super::expression::Expression;
use super::format::Attachment;
use super::image::Image;
use super::interface::{Interface, Linked, Variable};
use super::model::Model;
use super::numbers::Numbers;
use super::panel::Panel;
use super::pixels::Pixels;
use super::recording::Recording;
use super::shader_text::ShaderText;
use super::shared::Shared;
use super::state::Rect;
use super::trace::{Subject, Traced};

pub trait Request: Into<AnyRequest> {
    type Reply: Serialize + DeserializeOwned;
}

macro_rules! requests {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $ty:ty),* } -> $reply:ty;)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum AnyRequest {
            $($name($name)),*
        }

        $(
        $(#[$doc])*
        #[derive(Serialize, Deserialize)]
        pub struct $name {
            $(pub $field: $ty),*
        }

        impl Request for $name {
            type Reply = $reply;
        }

        impl From<$name> for AnyRequest {
            fn from(request: $name) -> AnyRequest {
                AnyRequest::$name(request)
            }
        }
        )*
    };
}

requests! {
    Info {} -> RendererInfo;
    /// The uniforms of one shader, if it compiles.
    Compile { shader: ShaderText, time_limit: f32 } -> Vec<Variable>;
    Link { vertex: ShaderText, fragment: ShaderText, time_limit: f32 } -> Interface;
    /// The program with a fragment shader that reports on one of its outputs, and on an expression if there is one.
    Instrument { program: Shared<Linked>, expression: Option<Expression>, output: usize, time_limit: f32 } -> Linked;
    /// Follows one run of a draw's shader. The draw's state picks a fragment, and `recording` holds its result.
    Trace { recording: Recording, draw: Box<Draw>, subject: Subject } -> Traced;
    /// Renders them together, so that what they share is drawn once, and keeps the results for later requests.
    Render { recordings: Vec<Recording> } -> ();
    Read { recording: Recording, attachment: Attachment, rect: Rect } -> Pixels;
    /// Every layer of a generated mipmap level.
    ReadLevel { image: Shared<Image>, level: u32 } -> Pixels;
    /// Each attachment of an antialiased target, with a layer for each sample.
    ReadSamples { recording: Recording } -> Vec<Pixels>;
    Show { recording: Recording } -> Shown;
    /// For each step, the samples that passed every test.
    Count { recording: Recording } -> Vec<u32>;
    /// The seconds that the steps from this one on take, once compiled.
    Time { recording: Recording, first_step: usize } -> f64;
    /// For up to `most` vertices, the words of `gl_Position` and, if asked, of each varying.
    Capture { draw: Box<Draw>, most: usize, varyings: bool } -> Numbers;
    /// One output of the vertex shader, for every vertex.
    Feedback { draw: Box<Draw>, varying: String } -> Numbers;
    /// A PNG for each.
    Encode { images: Vec<Shared<Image>> } -> Vec<ByteBuf>;
    /// A PNG of one layer of bytes, as they are.
    EncodeTexels { pixels: Pixels } -> ByteBuf;
    /// The pixels of a picture file, top row first.
    Decode { file: ByteBuf, convert_colors: bool } -> Pixels;
    /// The path is absolute. The renderer reads the file itself, since it may name others.
    ReadModel { path: OsString } -> Model;
    /// One PNG of labelled pictures.
    Sheet { tiles: Vec<(String, Shared<Image>)>, columns: usize } -> ByteBuf;
    /// An animation of PNG frames.
    Animate { frames: Vec<ByteBuf>, fps: f64, format: AnimationFormat } -> ByteBuf;
    /// HTML that plays a view in the page, and shows the HTML `still` where it cannot.
    Page { panel: Panel, still: String } -> String;
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum AnimationFormat {
    Apng,
    Gif,
    Mp4,
    Webm,
}

/// Which renderer is drawing, and what it can do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RendererInfo {
    /// The driver's name for it, such as `llvmpipe (LLVM 15.0.6, 256 bits)`.
    pub name: String,
    /// The driver's OpenGL version.
    pub version: String,
    /// The smallest and the largest `gl_PointSize`.
    pub point_size_range: [f32; 2],
    /// The longest side of a canvas or a texture.
    pub max_size: u32,
    /// How many loop iterations one run of a shader may make, if the renderer has such a limit.
    pub loop_limit: Option<u32>,
}

impl RendererInfo {
    /// Whether this is Mesa's software renderer, which a machine without a GPU has.
    pub fn is_llvmpipe(&self) -> bool {
        self.name.contains("llvmpipe")
    }
}

/// How many of a recording's first steps always have their samples counted, for the notes.
pub const COUNTED_STEPS: usize = 64;

/// What the renderer saw of a step as it ran it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct StepStats {
    pub samples: u32,
    /// A draw that blends or has an unset colour left nothing visible in the rows that were spot-checked.
    pub maybe_invisible: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Shown {
    pub png: ByteBuf,
    /// For the first steps only, since each needs an occlusion query.
    pub stats: Vec<StepStats>,
    pub is_one_color: bool,
    pub is_transparent: bool,
    /// Pixels that have a colour, and alpha 0.
    pub hidden_by_alpha: usize,
    /// The lowest pixel for which a fragment shader gave NaN, whether or not that fragment is still seen.
    pub nan_pixel: Option<[i32; 2]>,
}
