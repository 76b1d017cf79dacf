//! Shares the work of encoding among the processor's cores.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Not rayon's global pool, all of whose threads may be the user's, waiting for a picture.
pub static POOL: LazyLock<ThreadPool> =
    LazyLock::new(|| ThreadPoolBuilder::new().build().expect("threads can be started"));

/// The results, in order.
pub fn map<T: Send>(count: usize, work: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    if count == 1 {
        return vec![work(0)];
    }
    POOL.install(|| (0..count).into_par_iter().map(work).collect())
}
