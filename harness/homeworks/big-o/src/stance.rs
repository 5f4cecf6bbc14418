//! What a writer means by a bound, as the words around it tell: the answer, or an aside.

use std::sync::LazyLock;

use regex::Regex;

use super::notation::regex;

/// From the weakest claim to be the answer, to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// Denied, or said of something else: the best case, one step, memory, another part.
    Aside,
    /// Holds for some inputs: `if n is even, O(1)`.
    Conditional,
    Plain,
    /// Follows from what came before: `so O(n)`.
    Concluded,
    /// Given as the answer: `Bound: O(n)`.
    Stated,
    /// Replaces earlier answers: `Final answer: O(n)`.
    Final,
}

/// The words around a bound.
pub struct Context<'a> {
    /// Its sentence, up to it.
    pub sentence: &'a str,
    /// The end of `sentence`, since any bound before this one.
    pub before: &'a str,
    /// The rest of its sentence, up to any further bound.
    pub after: &'a str,
}

macro_rules! cue {
    ($(#[$doc:meta])* $name:ident, $pattern:expr) => {
        $(#[$doc])*
        static $name: LazyLock<Regex> = LazyLock::new(|| regex(concat!("(?ix)", $pattern)));
    };
}

cue!(
    BREAK,
    r"[,:()→–—]|\s-\s|\b(?:so|but|and|thus|hence|therefore|because|since|while|whereas|although|though|giving|making|yet)\b"
);
cue!(
    DENIED,
    r"(?: \b(?:not|never|cannot|no|nor|neither|nicht|kein|pas|não)\b | n't | ≠ )
      (?: \s+ (?:an?|the|be|in|just|only|even|really|quite|simply|actually|exactly|necessarily|full|es|
                 take|need|run|get|say|call|it|make|mean|give|always|truly|longer|as|bad|good|fast|slow))* \W*$
    | \b (?:than|instead\s+of|unlike|versus|vs\.?|opposed\s+to|compared\s+(?:to|with)|beats?|below|from|
            dominates|such\s+as|e\.g\.?|for\s+example|over|outweighs) (?:\s+(?:an?|the|just|\w+'s))* \W*$"
);
cue!(
    AT_MOST,
    r"(?:\b(?:no|not|never)|n't)\s+(?:\w+\s+){0,2}(?:more|worse|slower|longer)\s+than\W*$"
);
cue!(
    RETRACTED,
    r"^\W*(?:(?:which|that|this|it)\s+)?
      (?: (?:is|was|would\s+be|'s)\s+(?:\w+\s+){0,3}?(?:wrong|incorrect|false|loose|weaker|too|tempting|not\s+(?:the\s+)?(?:tight|right|correct))
        | (?:is|would)\s+also | also\s+(?:holds|works) | isn't | too\b | as\s+well )"
);
cue!(
    SUPPOSED,
    r"\b(?: at\s+first | first\s+(?:glance|thought|guess|sight) | initially | originally | thought | tempt\w+
      | naive\w* | (?:might|may|could|would|'d)\s+(?:\w+\s+)?(?:think|guess|expect|say|assume|look|seem|argue)
      | technically | trivially | loose\w* | weaker | (?:is|'s|are)\s+also | in\s+terms\s+of\s+(?:the\s+)?(?:number\s+of\s+)?(?:bits|digits) )\b"
);
cue!(
    OTHER_CASE,
    r"\b(?: best | average | typical\w* | usually | often | lucky | sometimes | at\s+least | lower\s+bound | mejor | meilleur | besten )\b"
);
cue!(WORST_CASE, r"\b(?:worst|peor|pire|schlechtesten|schlimmsten)\b");
cue!(MEMORY, r"\b(?:(?:extra|auxiliary|in|of|for|the)\s+)?(?:space|memory|storage)\b");
cue!(SEARCH_SPACE, r"search\s+space");
cue!(
    ONE_STEP,
    r"\b(?:each|every|per|one|single|inner)\s+(?:\w+\s+){0,3}?(?:is|takes?|costs?|does|needs?|being|runs?|adds?)\s+(?:\w+\s+){0,2}$"
);
cue!(EACH, r"^\s*(?:\w+\s+)?(?:each|per|apiece|(?:for|in|on|at)\s+(?:each|every))\b");
cue!(
    CONDITION,
    r"\b(?:if|when|unless|for\s+(?:an?\s|some|most|many|n\s*=|powers?|numbers|inputs?|small|even|smooth))\b|\bpowers?\s+of"
);
cue!(
    ANNOUNCED,
    r"\b(?:answer|ans|bound|complexity|runtime|run\s+time|running\s+time|big[-\ ]?oh?|result|tightest|respuesta|réponse|antwort)
      (?:\s+(?:for|of|in)\s+\w+(?:\s+\w+)?)? (?:\s+(?:is|here|therefore|thus|still|then|of))* \W*$"
);
cue!(FINAL, r"\b(?:final\s+(?:answer|bound)|correction|corrected\s+answer)\b(?:\s+is)?\W*$");
cue!(
    CONCLUDED,
    r"\b(?:so|thus|hence|therefore|total|overall|altogether|giv\w+|simplif\w+|conclu\w+|making|means)\b|[=→∈]\s*$"
);
cue!(
    WAVERING,
    r"\b(?:actually|wait|edit|oops|really|in\s+fact|second\s+thought|tighter|precisely|or|maybe|perhaps|either|unsure|not\s+sure|we\s+think|i\s+think|should\s+be|change\w*|disagree\w*|says?)\b"
);

impl Context<'_> {
    /// The words of the bound's own clause that come before it.
    pub fn clause_before(&self) -> &str {
        let words =
            self.before.trim_end_matches(|c: char| c.is_whitespace() || ":(→–—-".contains(c));
        BREAK.find_iter(words).last().map_or(words, |found| &words[found.end()..])
    }

    /// The words of the bound's own clause that follow it.
    pub fn clause_after(&self) -> &str {
        let words = self.after.trim_start_matches([' ', '(']);
        BREAK.find(words).map_or(words, |found| &words[..found.start()])
    }

    /// Whether the sentence shows second thoughts, or offers a choice.
    pub fn wavers(&self) -> bool {
        WAVERING.is_match(self.sentence) || WAVERING.is_match(self.clause_after())
    }

    pub fn stance(&self) -> Stance {
        let (before, after) = (self.clause_before(), self.clause_after());
        let opens = !self.sentence.contains(char::is_alphabetic);
        if self.is_denied() || !opens && self.after.trim_end().ends_with('?') && !self.wavers() {
            return Stance::Aside;
        }
        if is_memory(before) || MEMORY.find(after).is_some_and(|found| found.start() == 0) {
            return Stance::Aside;
        }
        if FINAL.is_match(self.before) {
            return Stance::Final;
        }
        let announced = ANNOUNCED.is_match(self.before) && !OTHER_CASE.is_match(before);
        let nearest_first = [before, after, if announced { "" } else { self.before }];
        match nearest_first.into_iter().find_map(is_worst_case) {
            Some(true) => return Stance::Stated,
            Some(false) => return Stance::Aside,
            None => {}
        }
        let concluded = CONCLUDED.is_match(self.before);
        if SUPPOSED.is_match(before) || !concluded && !announced && self.is_supposed() {
            Stance::Aside
        } else if announced || opens && !after.contains(char::is_alphabetic) {
            Stance::Stated
        } else if ONE_STEP.is_match(self.before) && !concluded || EACH.is_match(after) {
            Stance::Aside
        } else if CONDITION.is_match(self.before) || CONDITION.is_match(after) {
            Stance::Conditional
        } else if concluded {
            Stance::Concluded
        } else {
            Stance::Plain
        }
    }

    fn is_denied(&self) -> bool {
        DENIED.is_match(self.before) && !AT_MOST.is_match(self.before)
            || RETRACTED.is_match(self.after)
    }

    /// In `at first I said O(n), but`, and not in `at first I was lost, but it is O(n)`.
    fn is_supposed(&self) -> bool {
        SUPPOSED.is_match(self.before.rsplit(" but ").next().unwrap_or_default())
    }
}

fn is_memory(words: &str) -> bool {
    MEMORY.is_match(words) && !SEARCH_SPACE.is_match(words)
}

/// Whether the last case that the words name is the worst, if they name any.
fn is_worst_case(words: &str) -> Option<bool> {
    let last = |cue: &Regex| cue.find_iter(words).last().map(|found| found.start());
    let (worst, other) = (last(&WORST_CASE), last(&OTHER_CASE));
    worst.or(other).map(|_| worst > other)
}

/// Whether a table's heading says that its column holds something other than the answer.
pub fn is_aside(heading: &str) -> bool {
    is_worst_case(heading) == Some(false) || is_memory(heading)
}
