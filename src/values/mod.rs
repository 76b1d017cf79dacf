//! A drawing as plain data. Nothing here touches GL, a socket or a notebook.

pub mod by_name;
pub mod chain;
pub mod constants;
pub mod draw;
pub mod error;
pub mod expression;
pub mod format;
pub mod glsl_type;
pub mod image;
pub mod interface;
pub mod limits;
pub mod lints;
pub mod number;
pub mod numbers;
pub mod pixels;
pub mod protocol;
pub mod recording;
pub mod report;
pub mod shader_text;
pub mod shared;
pub mod sources;
pub mod state;
pub mod step;
pub mod trace;
pub mod validate;
pub mod view;
