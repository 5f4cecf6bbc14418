//! The job queue: runs numbered jobs on several threads. All parallel work in viva uses it.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::Duration;

/// The stack size of the main thread, so that a job behaves the same on every thread.
const STACK_BYTES: usize = 8 << 20;
/// How long the queue waits before it asks again whether it may start another thread.
const ASK_AGAIN_AFTER: Duration = Duration::from_millis(5);

/// The number of threads that keeps every core busy.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Calls `job(0)`, `job(1)` and so on, and starts them in that order. Once a job returns false,
/// no further job is started.
///
/// `may_add_thread` is given the number of threads so far. It is asked again every few
/// milliseconds while jobs are waiting, so its answer may change.
pub fn run(
    count: usize,
    may_add_thread: &dyn Fn(usize) -> bool,
    job: &(dyn Fn(usize) -> bool + Sync),
) {
    let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
    let caller = thread::current();
    let worker = || {
        while !stopped.load(Relaxed) {
            let index = next.fetch_add(1, Relaxed);
            if index >= count || !job(index) {
                stopped.store(true, Relaxed);
            }
        }
        caller.unpark();
    };
    thread::scope(|scope| {
        let mut threads = Vec::new();
        while !stopped.load(Relaxed) && next.load(Relaxed) < count && threads.len() < count {
            if threads.is_empty() || may_add_thread(threads.len()) {
                match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker) {
                    Ok(thread) => threads.push(thread),
                    // If spawning a thread fails, the current thread does the work.
                    Err(_) => return worker(),
                }
            } else if threads.iter().any(|thread| thread.is_finished()) {
                // A job panicked. The panic continues here when the scope ends.
                return;
            } else {
                thread::park_timeout(ASK_AGAIN_AFTER);
            }
        }
    });
}

/// The result of `job` for each item, in the order of the items, or the error of the earliest
/// item that failed. After an error, no further job is started.
pub fn try_map<T: Sync, R: Send, E: Send>(
    items: &[T],
    threads: usize,
    job: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let results = Mutex::new(items.iter().map(|_| None).collect::<Vec<_>>());
    run(items.len(), &|running| running < threads, &|index| {
        let result = job(&items[index]);
        let succeeded = result.is_ok();
        results.lock().expect("storing a result cannot panic")[index] = Some(result);
        succeeded
    });
    results.into_inner().expect("storing a result cannot panic").into_iter().flatten().collect()
}

/// The result of `job` for each item, in the order of the items.
pub fn map<T: Sync, R: Send>(items: &[T], threads: usize, job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let Ok(results) = try_map(items, threads, |item| Ok::<_, std::convert::Infallible>(job(item)));
    results
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_the_order_of_the_items() {
        for (count, threads) in [(0, 2), (1, 8), (500, 1), (500, 7)] {
            let items: Vec<usize> = (0..count).collect();
            let doubled: Vec<usize> = items.iter().map(|item| item * 2).collect();
            assert_eq!(map(&items, threads, |item| item * 2), doubled);
        }
    }

    #[test]
    fn the_given_number_of_threads_runs_at_once() {
        let all_three = Barrier::new(3);
        let threads = map(&[(); 9], 3, |()| {
            all_three.wait();
            thread::current().id()
        });
        assert_eq!(threads.into_iter().collect::<HashSet<_>>().len(), 3);
    }

    #[test]
    fn no_job_starts_after_an_error() {
        let started = AtomicUsize::new(0);
        let result = try_map(&[1, 2, 3, 4], 1, |&item| {
            started.fetch_add(1, Relaxed);
            if item == 2 { Err(item) } else { Ok(item) }
        });
        assert_eq!((result, started.into_inner()), (Err(2), 2));
    }

    #[test]
    #[should_panic]
    fn a_panic_in_a_job_reaches_the_caller() {
        map(&[1, 2, 3], 1, |&item| assert_eq!(item, 0));
    }
}
