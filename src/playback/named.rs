//! A `%%shader NAME` cell as a value in Rust cells.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Mutex;

use super::Playback;
use super::pass::FRAMES_A_SECOND;
use crate::canvas::Canvas;
use crate::canvas::program::NamedShader;
use crate::client::{self, ToKernel};
use crate::figures::frames::tell_user;
use crate::figures::pictured::Pictured;
use crate::lock::lock;
use crate::picture::Picture;
use crate::session::running_cell;
use crate::values::error::{Error, OrPanic, Result};
use crate::values::number::Number;
use crate::values::shared::{Store, decode};

/// What the kernel gave to one Rust cell. A simulation goes on from call to call, as an animation needs.
static FETCHED: Mutex<(Option<u64>, BTreeMap<String, Playback>)> = Mutex::new((None, BTreeMap::new()));

impl NamedShader {
    /// The still of the cell `%%shader NAME`, for `pixel`, `probe`, `save`, `check` and every other tool.
    #[track_caller]
    pub fn canvas(self) -> Canvas {
        self.play(None).or_panic()
    }

    /// Like [`NamedShader::canvas`], at another time in seconds: `animate(60, |t| NAME.canvas_at(t))`.
    #[track_caller]
    pub fn canvas_at(self, time: impl Number) -> Canvas {
        self.play(Some(time.get())).or_panic()
    }

    /// Like [`NamedShader::canvas`], at another frame. There are 60 in a second.
    #[track_caller]
    pub fn canvas_at_frame(self, frame: impl Number) -> Canvas {
        self.play(Some(frame.get() / FRAMES_A_SECOND)).or_panic()
    }

    fn play(self, time: Option<f64>) -> Result<Canvas> {
        let (cell, playbacks) = &mut *lock(&FETCHED);
        if cell.is_none() || *cell != running_cell() {
            (*cell, *playbacks) = (running_cell(), BTreeMap::new());
        }
        let playback = match playbacks.entry(self.0.into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let answer = client::ask_kernel(&ToKernel::Playback(self.0.into()))?;
                let playback = decode(&answer, &mut Store::default());
                new.insert(playback.ok_or_else(|| Error::new("the kernel's answer could not be read"))?)
            }
        };
        Canvas::holding(playback.inspectable_at(time.unwrap_or(playback.time), &tell_user)?)
    }
}

impl Pictured for NamedShader {
    fn picture(&self) -> Picture {
        self.canvas().picture()
    }
}
