//! The protocol between viva and a host.
//!
//! A host reads frames from descriptor 3 and writes frames to descriptor 4. Both are pipes. It exits
//! when descriptor 3 is closed. Its own standard input is empty, and what it prints is discarded.
//!
//! Every frame starts with 21 bytes: a letter, then `number` and `steps` as signed integers of 8
//! bytes, then the length of `bytes` in 4 bytes. All are big-endian. `bytes` follows. A field that
//! the tables do not mention is zero or empty.
//!
//! | viva sends | meaning |
//! | --- | --- |
//! | `S` | Selects the code for later runs. The language defines `bytes`, and may never use this. |
//! | `A` | `bytes` is one more argument of the next run. |
//! | `P` | `bytes` is all the standard input of the next run, which therefore never sends `?`. |
//! | `R` | Runs version `number` from its start, for at most `steps` steps. |
//! | `C` | The same, but the run is that of a driver of calls. Its input is one sequence, and its output is what a driver writes to its file. |
//! | `L` | Answers `?`. `bytes` is a line with its line break, or empty for Ctrl-D. |
//! | `X` | Answers `?`. The host must abandon the run, and send `e`. |
//!
//! | the host sends | meaning |
//! | --- | --- |
//! | `y` | It has started. This also answers `S`, if that code can run. |
//! | `n` | Answers `S`: that code cannot run. |
//! | `?` | The program has read all its input, and waits for more. |
//! | `b` | The host cannot go on after this run. The frame that ends the run follows. |
//! | `e` | The program exited with the status `number`. |
//! | `c` | It crashed. The last `number` bytes are not output, but one line that says how. |
//! | `t`, `o`, `m` | It took too many steps, printed too much, or used too much memory. |
//! | `u` | It needs something that the host cannot provide. viva then uses a real process. |
//!
//! In `?` and in the frames that end a run, `bytes` is what the program has printed to standard
//! output and error since the last frame, and `steps` counts from the start of the run. A run may
//! print as many bytes as the environment variable `VIVA_OUTPUT_BYTES` says. A host may also just
//! die, which ends the run in the same way as that of any process.

const HEADER_BYTES: usize = 21;

#[derive(Debug, Default, PartialEq)]
pub struct Frame {
    pub letter: u8,
    pub number: i64,
    pub steps: i64,
    pub bytes: Vec<u8>,
}

/// A frame announces more bytes than are allowed.
#[derive(Debug, PartialEq)]
pub struct TooLong;

impl Frame {
    pub fn with_bytes(letter: u8, bytes: impl Into<Vec<u8>>) -> Frame {
        Frame { letter, bytes: bytes.into(), ..Frame::default() }
    }

    pub fn append_to(&self, buffer: &mut Vec<u8>) {
        buffer.push(self.letter);
        buffer.extend(self.number.to_be_bytes());
        buffer.extend(self.steps.to_be_bytes());
        buffer.extend((self.bytes.len() as u32).to_be_bytes());
        buffer.extend_from_slice(&self.bytes);
    }

    /// Removes the first frame from `buffer`, if all of it has arrived.
    pub fn take_from(buffer: &mut Vec<u8>, max_bytes: usize) -> Result<Option<Frame>, TooLong> {
        let Some(header) = buffer.get(..HEADER_BYTES) else { return Ok(None) };
        let integer = |bytes: &[u8]| bytes.iter().fold(0, |sum, &byte| sum << 8 | i64::from(byte));
        let (number, steps) = (integer(&header[1..9]), integer(&header[9..17]));
        let length = integer(&header[17..]) as usize;
        if length > max_bytes {
            return Err(TooLong);
        }
        let Some(bytes) = buffer.get(HEADER_BYTES..HEADER_BYTES + length) else { return Ok(None) };
        let frame = Frame { letter: header[0], number, steps, bytes: bytes.to_vec() };
        buffer.drain(..HEADER_BYTES + length);
        Ok(Some(frame))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_read_once_it_is_whole_and_never_if_it_is_too_long() {
        let frame = Frame { letter: b'e', number: -3, steps: i64::MAX, bytes: b"h\0i".to_vec() };
        let mut sent = Vec::new();
        frame.append_to(&mut sent);
        for end in 0..sent.len() {
            assert_eq!(Frame::take_from(&mut sent[..end].to_vec(), 3), Ok(None));
        }
        assert_eq!(Frame::take_from(&mut sent[..HEADER_BYTES].to_vec(), 2), Err(TooLong));
        sent.push(b'y');
        assert_eq!(Frame::take_from(&mut sent, 3), Ok(Some(frame)));
        assert_eq!(sent, b"y");
    }
}
