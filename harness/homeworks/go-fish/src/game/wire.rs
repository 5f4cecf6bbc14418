//! The lines that a client sends. `docs/fish-protocol.md` is the full description.

pub const VERSION: u32 = 1;
/// Where the libraries look for a server unless told otherwise.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7452";
/// The variable that makes a library use two named pipes in place of TCP.
pub const PIPES: &str = "FISH_PIPES";
/// What a library on pipes prints as it hands over the game's last message. It shows where
/// in the program's output the game ended, and a terminal ignores it.
pub const END_MARK: &str = "\x1b]fish-end\x07";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Said {
    /// `FISH 1 NAME OPPONENT`, with both names in the form that [`name`] gives.
    Hello { name: String, opponent: String },
    /// `ASK RANK READ`, where `read` counts the messages that the client has taken.
    Ask { rank: i64, read: usize },
    /// `WAIT READ`: the client wants a message though none is due.
    Wait { read: usize },
}

impl Said {
    /// `Err` says what is wrong with the line.
    pub fn parse(line: &str) -> Result<Said, String> {
        let words: Vec<_> = line.split_whitespace().collect();
        let said = match words[..] {
            ["FISH", version, ..] if version.parse() != Ok(VERSION) => {
                return Err(format!(
                    "This server speaks version {VERSION} of the protocol. Get the library that came with it."
                ));
            }
            ["FISH", _, own, ref opponent @ ..] => {
                Some(Said::Hello { name: name(own), opponent: name(&opponent.join(" ")) })
            }
            ["ASK", rank, read] => rank
                .parse()
                .ok()
                .zip(read.parse().ok())
                .map(|(rank, read)| Said::Ask { rank, read }),
            ["WAIT", read] => read.parse().ok().map(|read| Said::Wait { read }),
            _ => None,
        };
        said.ok_or_else(|| "That line is not part of the Go Fish protocol.".to_owned())
    }
}

/// A name as it is compared: in lower case, with `_` for blanks.
pub fn name(typed: &str) -> String {
    typed.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Chance;

    #[test]
    fn names_ignore_case_and_blanks() {
        let hello = |opponent: &str| Said::Hello { name: "ann".into(), opponent: opponent.into() };
        assert_eq!(Said::parse("FISH 1 Ann  Sam Sample \r"), Ok(hello("sam_sample")));
        assert_eq!(Said::parse("FISH 1 ann "), Ok(hello("")));
    }

    #[test]
    fn another_version_is_told_which_one_to_use() {
        assert!(Said::parse("FISH 2 ann bob").unwrap_err().contains("version 1"));
    }

    #[test]
    fn only_a_well_formed_line_is_a_request() {
        let words = ["ASK", "WAIT", "FISH", "1", "-1", "99999999999999999999", "é", "\0", "4.0"];
        let mut chance = Chance::new(1, 0);
        for _ in 0..5000 {
            let line: Vec<_> = (0..chance.below(5)).map(|_| chance.pick(&words)).collect();
            let request = matches!(Said::parse(&line.join(" ")), Ok(Said::Ask { .. }));
            assert_eq!(request, matches!(line[..], ["ASK", "1" | "-1", "1"]), "{line:?}");
        }
    }
}
