//! The retry loop. Everything in viva that is tried again after an error uses it.

use std::time::Duration;

use anyhow::{Error, Result};

use crate::progress::Cancelled;

/// When something is tried again.
pub struct Retry {
    /// The wait before each new try. Its length is the number of new tries.
    pub waits: &'static [Duration],
    /// Whether a new try could help after this error.
    pub applies_to: fn(&Error) -> bool,
}

/// For any failure of viva or the machine: three tries in all.
pub const AFTER_ANY_FAILURE: Retry = Retry { waits: &[Duration::ZERO; 2], applies_to: |_| true };

impl Retry {
    /// The first success, or else the last error. Work that was cancelled is never tried again.
    pub fn run<T>(&self, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        for &wait in self.waits {
            match attempt() {
                Err(error) if !error.is::<Cancelled>() && (self.applies_to)(&error) => {
                    std::thread::sleep(wait);
                }
                result => return result,
            }
        }
        attempt()
    }
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;

    use super::*;

    /// Whether it succeeded, and after how many tries.
    fn tried(retry: &Retry, failures: usize, error: fn() -> Error) -> (bool, usize) {
        let mut tries = 0;
        let result = retry.run(|| {
            tries += 1;
            if tries > failures { Ok(()) } else { Err(error()) }
        });
        (result.is_ok(), tries)
    }

    #[test]
    fn it_stops_at_the_first_success_or_the_last_try() {
        assert_eq!(tried(&AFTER_ANY_FAILURE, 1, || anyhow!("busy")), (true, 2));
        assert_eq!(tried(&AFTER_ANY_FAILURE, 9, || anyhow!("busy")), (false, 3));
    }

    #[test]
    fn other_errors_and_cancellation_are_not_retried() {
        let never = Retry { applies_to: |_| false, ..AFTER_ANY_FAILURE };
        assert_eq!(tried(&never, 9, || anyhow!("busy")), (false, 1));
        assert_eq!(tried(&AFTER_ANY_FAILURE, 9, || Cancelled.into()), (false, 1));
    }
}
