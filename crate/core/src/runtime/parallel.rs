//! Parallel loops on rayon whose results do not depend on the number of threads.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};

/// Returns `task`'s result for each item, in order. An item should cost at least some microseconds.
pub fn map<Item: Send, Output: Send>(
    items: impl IntoIterator<Item = Item>,
    task: impl Fn(Item) -> Output + Sync,
) -> Vec<Output> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each_index(slots.len(), &|index| {
        let (item, output) = &mut *lock(&slots[index]);
        *output = item.take().map(&task);
    });
    slots.iter().filter_map(|slot| lock(slot).1.take()).collect()
}

pub fn for_each<Item: Send>(items: impl IntoIterator<Item = Item>, task: impl Fn(Item) + Sync) {
    map(items, task);
}

/// As [`map`], with the first error in the items' order.
pub fn try_map<Item: Send, Output: Send, Error: Send>(
    items: impl IntoIterator<Item = Item>,
    task: impl Fn(Item) -> Result<Output, Error> + Sync,
) -> Result<Vec<Output>, Error> {
    map(items, task).into_iter().collect()
}

/// Splits `range` into consecutive ranges of at most `length`, to be the items of a map.
pub fn split_range(range: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    range.step_by(length).map(move |start| start..end.min(start + length))
}

/// Returns a value for each index of `range`. A task takes `task_length` indices, with its own scratch space.
pub fn map_range<Scratch, Output: Send>(
    range: Range<usize>,
    task_length: usize,
    create_scratch: impl Fn() -> Scratch + Sync,
    compute_value: impl Fn(usize, &mut Scratch) -> Output + Sync,
) -> Vec<Output> {
    let mut values = Vec::with_capacity(range.len());
    let chunks = map(split_range(range, task_length), |indices| {
        let mut scratch = create_scratch();
        indices.map(|index| compute_value(index, &mut scratch)).collect::<Vec<_>>()
    });
    chunks.into_iter().for_each(|mut chunk| values.append(&mut chunk));
    values
}

/// Calls `task` with each index below `count`, in rising order of start, on whichever thread is free.
#[inline(never)]
pub fn for_each_index(count: usize, task: &(dyn Fn(usize) + Sync)) {
    let next_index = AtomicUsize::new(0);
    let run_tasks = || {
        while let Some(index) =
            Some(next_index.fetch_add(1, Relaxed)).filter(|&index| index < count)
        {
            task(index);
        }
    };
    match count.min(rayon::current_num_threads()) {
        0 | 1 => run_tasks(),
        thread_count => rayon::scope(|scope| {
            (1..thread_count).for_each(|_| scope.spawn(|_| run_tasks()));
            run_tasks();
        }),
    }
}

/// Runs `task` on a thread of the pool, from which forking is far cheaper than from outside it.
pub fn in_pool<T: Send>(task: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| task())
}

pub use rayon::join;

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
