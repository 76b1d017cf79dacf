//! One picture or live view for each combination of some parameters' values.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::view::View;

#[derive(Serialize, Deserialize)]
pub enum Variant {
    Live(View),
    Png(ByteBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Widget {
    Slider,
    Menu,
    TickBox,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub widget: Widget,
    pub values: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Panel {
    pub parameters: Vec<Parameter>,
    /// The last parameter changes fastest.
    pub variants: Vec<Variant>,
}
