//! Which draw the renderer is waiting on, for another thread to watch.

use std::sync::Mutex;
use std::time::Instant;

use crate::lock::lock;
use crate::values::shared::Id;

#[derive(Clone, Copy)]
pub struct Activity {
    pub step: Id,
    pub started: Instant,
    pub time_limit: f32,
}

static CURRENT: Mutex<Option<Activity>> = Mutex::new(None);

pub fn set(activity: Option<Activity>) {
    *lock(&CURRENT) = activity;
}

pub fn current() -> Option<Activity> {
    *lock(&CURRENT)
}
