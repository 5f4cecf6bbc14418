//! The lines that a client sends. `docs/fish-protocol.md` is the full description.

const VERSION: u32 = 1;
/// The address at which the libraries look for a server by default.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7452";
/// The environment variable that makes a library use two named pipes instead of TCP.
pub(crate) const PIPES: &str = "FISH_PIPES";
/// What a library prints when it uses pipes and returns the game's last message to the program. It
/// marks where in the output the game ended, and a terminal ignores it.
pub(crate) const END_MARK: &str = "\x1b]fish-end\x07";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ClientLine {
    /// `FISH 1 NAME OPPONENT`, with both names in the form that [`name`] gives.
    Hello { name: String, opponent: String },
    /// `ASK RANK READ`, where `read` counts the messages that the client has taken.
    Ask { rank: i64, read: usize },
    /// `WAIT READ`: the client waits for a message although none is due.
    Wait { read: usize },
}

impl ClientLine {
    /// Parses a line. The error says what is wrong with it.
    pub fn parse(line: &str) -> Result<ClientLine, String> {
        let words: Vec<_> = line.split_whitespace().collect();
        let said = match words[..] {
            ["FISH", version, ..] if version.parse() != Ok(VERSION) => {
                return Err(format!(
                    "This server speaks version {VERSION} of the protocol. Get the library that came with it."
                ));
            }
            ["FISH", _, own, ref opponent @ ..] => {
                Some(ClientLine::Hello { name: name(own), opponent: name(&opponent.join(" ")) })
            }
            ["ASK", rank, read] => rank
                .parse()
                .ok()
                .zip(read.parse().ok())
                .map(|(rank, read)| ClientLine::Ask { rank, read }),
            ["WAIT", read] => read.parse().ok().map(|read| ClientLine::Wait { read }),
            _ => None,
        };
        said.ok_or_else(|| "That line is not part of the Go Fish protocol.".to_owned())
    }
}

/// Normalises a name for comparison: it is in lower case, with `_` for spaces.
fn name(typed: &str) -> String {
    typed.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::SeededRandom;

    #[test]
    fn names_ignore_case_and_spaces() {
        let hello =
            |opponent: &str| ClientLine::Hello { name: "ann".into(), opponent: opponent.into() };
        assert_eq!(ClientLine::parse("FISH 1 Ann  Sam Sample \r"), Ok(hello("sam_sample")));
        assert_eq!(ClientLine::parse("FISH 1 ann "), Ok(hello("")));
    }

    #[test]
    fn another_version_is_told_which_one_to_use() {
        assert!(ClientLine::parse("FISH 2 ann bob").unwrap_err().contains("version 1"));
    }

    #[test]
    fn only_a_well_formed_line_is_a_request() {
        let words = ["ASK", "WAIT", "FISH", "1", "-1", "99999999999999999999", "é", "\0", "4.0"];
        let mut random = SeededRandom::new(1, 0);
        for _ in 0..5000 {
            let line: Vec<_> = (0..random.below(5)).map(|_| random.pick(&words)).collect();
            let request = matches!(ClientLine::parse(&line.join(" ")), Ok(ClientLine::Ask { .. }));
            assert_eq!(request, matches!(line[..], ["ASK", "1" | "-1", "1"]), "{line:?}");
        }
    }
}
