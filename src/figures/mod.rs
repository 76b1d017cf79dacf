//! Things made of whole canvases: grids, animations, live views and checks.

pub mod animation;
pub mod check;
mod difference;
pub mod frames;
pub mod grid;
pub mod live;
mod orbit;
mod parameters;
pub mod pictured;
mod presentation;
pub mod reference;
mod simulation;
