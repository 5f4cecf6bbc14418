//! The count of programs that run, which `--jobs` bounds. One that sleeps lends its slot out.

use std::sync::{Arc, Condvar, Mutex, MutexGuard};

/// The most programs that sleep at once, and the most memory that they hold together.
pub const MOST_SLEEPERS: usize = 256;
const SLEEPERS_BYTES: u64 = 3 << 30;

pub struct Slots {
    jobs: usize,
    count: Mutex<Count>,
    freed: Condvar,
}

#[derive(Default)]
struct Count {
    running: usize,
    sleeping: usize,
    sleeping_bytes: u64,
    sharers: usize,
}

/// One of several that grade side by side, and divide the slots among them.
pub struct Share(Arc<Slots>);

/// The right to run one program.
pub struct Slot {
    slots: Arc<Slots>,
    /// The memory that the program held when it fell asleep.
    lent: Option<u64>,
}

impl Slots {
    pub fn new(jobs: usize) -> Slots {
        Slots { jobs, count: Mutex::default(), freed: Condvar::new() }
    }

    /// Waits for a free slot.
    pub fn take(self: &Arc<Self>) -> Slot {
        let full = |count: &mut Count| !self.has_room(count);
        self.freed.wait_while(self.count(), full).expect("counting cannot panic").running += 1;
        Slot { slots: self.clone(), lent: None }
    }

    pub fn share(self: &Arc<Self>) -> Share {
        self.count().sharers += 1;
        Share(self.clone())
    }

    /// How many dialogues of one program should run at once. Each needs a JVM of its own,
    /// so where others keep the cores busy, more would only cost.
    pub fn width(&self) -> usize {
        self.jobs.div_ceil(self.count().sharers.max(1))
    }

    /// Whether a slot is free because its program sleeps.
    pub fn would_take_more(&self) -> bool {
        let count = self.count();
        count.sleeping_bytes > 0 && self.has_room(&count)
    }

    fn has_room(&self, count: &Count) -> bool {
        count.running < self.jobs
            && count.sleeping < MOST_SLEEPERS.max(self.jobs)
            && count.sleeping_bytes < SLEEPERS_BYTES
    }

    fn count(&self) -> MutexGuard<'_, Count> {
        self.count.lock().expect("counting cannot panic")
    }
}

impl Slot {
    /// Lets another program start while this one sleeps.
    pub fn lend(&mut self, resident_bytes: u64) {
        if self.lent.is_none() {
            self.lent = Some(resident_bytes);
            let mut count = self.slots.count();
            count.running -= 1;
            count.sleeping += 1;
            count.sleeping_bytes += resident_bytes;
            self.slots.freed.notify_one();
        }
    }

    /// The program woke. It cannot be made to wait, so new ones wait the longer.
    pub fn reclaim(&mut self) {
        if let Some(bytes) = self.lent.take() {
            let mut count = self.slots.count();
            count.running += 1;
            count.sleeping -= 1;
            count.sleeping_bytes -= bytes;
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.reclaim();
        self.slots.count().running -= 1;
        self.slots.freed.notify_one();
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.0.count().sharers -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_running_programs_fill_the_slots() {
        let slots = Arc::new(Slots::new(1));
        let mut sleeper = slots.take();
        assert!(!slots.would_take_more());
        sleeper.lend(1);
        assert!(slots.would_take_more());
        let runner = slots.take();
        sleeper.reclaim();
        drop(runner);
        assert!(!slots.has_room(&slots.count()));
        drop(sleeper);
        assert!(slots.has_room(&slots.count()));
    }

    #[test]
    fn the_last_to_finish_gets_all_the_slots() {
        let slots = Arc::new(Slots::new(8));
        let mut shares: Vec<Share> = (0..12).map(|_| slots.share()).collect();
        assert_eq!(slots.width(), 1);
        shares.truncate(3);
        assert_eq!(slots.width(), 3);
        shares.clear();
        assert_eq!(slots.width(), 8);
    }

    #[test]
    fn sleepers_may_not_fill_the_memory() {
        let slots = Arc::new(Slots::new(1));
        let mut sleeper = slots.take();
        sleeper.lend(SLEEPERS_BYTES);
        assert!(!slots.would_take_more());
    }
}
