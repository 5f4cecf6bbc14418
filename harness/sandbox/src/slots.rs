//! Limits the number of running programs to `--jobs`. A sleeping program releases its slot, so that
//! another program can start.

use std::sync::{Arc, Condvar, Mutex, MutexGuard};

/// The limits on the number of sleeping programs, and on the memory that they use together.
pub const MAX_SLEEPING_PROGRAMS: usize = 256;
pub const MAX_SLEEPING_BYTES: u64 = 3 << 30;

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
    submissions: usize,
}

/// Stands for one of several submissions that are graded in parallel and divide the slots.
pub struct Share(Arc<Slots>);

/// The right to run one program.
pub struct Slot {
    slots: Arc<Slots>,
    /// While the program sleeps, the memory that it used when it fell asleep.
    sleeping_bytes: Option<u64>,
}

impl Slots {
    pub fn new(jobs: usize) -> Slots {
        Slots { jobs, count: Mutex::default(), freed: Condvar::new() }
    }

    /// Waits for a free slot.
    pub fn take(self: &Arc<Self>) -> Slot {
        let full = |count: &mut Count| !self.has_room(count);
        self.freed.wait_while(self.count(), full).expect("counting cannot panic").running += 1;
        Slot { slots: self.clone(), sleeping_bytes: None }
    }

    pub fn register_submission(self: &Arc<Self>) -> Share {
        self.count().submissions += 1;
        Share(self.clone())
    }

    /// How many dialogues of one program should run at once. Each may need its own JVM, so running
    /// more is wasteful while other submissions keep the cores busy.
    pub fn slots_per_submission(&self) -> usize {
        self.jobs.div_ceil(self.count().submissions.max(1))
    }

    /// Whether a slot is free because its program sleeps.
    pub fn has_slot_freed_by_sleep(&self) -> bool {
        let count = self.count();
        count.sleeping_bytes > 0 && self.has_room(&count)
    }

    fn has_room(&self, count: &Count) -> bool {
        count.running < self.jobs
            && count.sleeping < MAX_SLEEPING_PROGRAMS.max(self.jobs)
            && count.sleeping_bytes < MAX_SLEEPING_BYTES
    }

    fn count(&self) -> MutexGuard<'_, Count> {
        self.count.lock().expect("counting cannot panic")
    }
}

impl Slot {
    /// Lets another program start while this one sleeps.
    pub fn release_while_asleep(&mut self, resident_bytes: u64) {
        if self.sleeping_bytes.is_none() {
            self.sleeping_bytes = Some(resident_bytes);
            let mut count = self.slots.count();
            count.running -= 1;
            count.sleeping += 1;
            count.sleeping_bytes += resident_bytes;
            self.slots.freed.notify_one();
        }
    }

    /// Takes the slot back when the program wakes. A running program cannot be made to wait, so the
    /// count may exceed `--jobs` for a while, and new programs wait longer.
    pub fn reclaim(&mut self) {
        if let Some(bytes) = self.sleeping_bytes.take() {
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
        self.0.count().submissions -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_running_programs_fill_the_slots() {
        let slots = Arc::new(Slots::new(1));
        let mut sleeper = slots.take();
        assert!(!slots.has_slot_freed_by_sleep());
        sleeper.release_while_asleep(1);
        assert!(slots.has_slot_freed_by_sleep());
        let runner = slots.take();
        sleeper.reclaim();
        drop(runner);
        assert!(!slots.has_room(&slots.count()));
        drop(sleeper);
        assert!(slots.has_room(&slots.count()));
    }

    #[test]
    fn the_last_submission_gets_all_the_slots() {
        let slots = Arc::new(Slots::new(8));
        let mut shares: Vec<Share> = (0..12).map(|_| slots.register_submission()).collect();
        assert_eq!(slots.slots_per_submission(), 1);
        shares.truncate(3);
        assert_eq!(slots.slots_per_submission(), 3);
        shares.clear();
        assert_eq!(slots.slots_per_submission(), 8);
    }

    #[test]
    fn no_program_starts_while_sleeping_programs_use_too_much_memory() {
        let slots = Arc::new(Slots::new(1));
        let mut sleeper = slots.take();
        sleeper.release_while_asleep(MAX_SLEEPING_BYTES);
        assert!(!slots.has_slot_freed_by_sleep());
    }
}
