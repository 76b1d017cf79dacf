//! Shares numbered pieces of work among the processor's cores.

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

/// The results, in order.
pub fn map<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let threads = CORES.min(count).max(1);
    let share = &|thread: usize| {
        (count * thread / threads..count * (thread + 1) / threads).map(&work).collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|thread| scope.spawn(move || share(thread))).collect();
        let mut results = share(0);
        others.into_iter().for_each(|other| results.extend(other.join().expect("encoding does not panic")));
        results
    })
}
