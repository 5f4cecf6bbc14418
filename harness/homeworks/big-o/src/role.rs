//! Decides from the surrounding words whether a bound is meant as the answer.

use std::sync::LazyLock;

use regex::Regex;

use super::notation::regex;

/// The role of a bound in the text. A later variant is more likely to be the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The bound is denied, or describes something else: the best case, one step, memory or another
    /// part.
    NotTheAnswer,
    /// The bound applies only to some inputs: `if n is even, O(1)`.
    Conditional,
    /// Nothing shows what the bound is meant as.
    Plain,
    /// The bound follows from what came before: `so O(n)`.
    Concluded,
    /// The bound is given as the answer: `Bound: O(n)`.
    Stated,
    /// The bound replaces earlier answers: `Final answer: O(n)`.
    Final,
}

/// The words around a bound.
pub struct Surroundings<'a> {
    /// The text from the start of the sentence to the bound.
    pub sentence: &'a str,
    /// The part of `sentence` that follows the previous bound, or all of it if there is none.
    pub before: &'a str,
    /// The text from the bound to the next bound or the end of the sentence.
    pub after: &'a str,
}

macro_rules! phrases {
    ($(#[$doc:meta])* $name:ident, $pattern:expr) => {
        $(#[$doc])*
        static $name: LazyLock<Regex> = LazyLock::new(|| regex(concat!("(?ix)", $pattern)));
    };
}

phrases!(
    CLAUSE_BREAK,
    r"[,:()→–—]|\s-\s|\b(?:so|but|and|thus|hence|therefore|because|since|while|whereas|although|though|giving|making|yet)\b"
);
phrases!(
    DENIED,
    r"(?: \b(?:not|never|cannot|no|nor|neither|nicht|kein|pas|não)\b | n't | ≠ )
      (?: \s+ (?:an?|the|be|in|just|only|even|really|quite|simply|actually|exactly|necessarily|full|es|
                 take|need|run|get|say|call|it|make|mean|give|always|truly|longer|as|bad|good|fast|slow))* \W*$
    | \b (?:than|instead\s+of|unlike|versus|vs\.?|opposed\s+to|compared\s+(?:to|with)|beats?|below|from|
            dominates|such\s+as|e\.g\.?|for\s+example|over|outweighs) (?:\s+(?:an?|the|just|\w+'s))* \W*$"
);
phrases!(
    AT_MOST,
    r"(?:\b(?:no|not|never)|n't)\s+(?:\w+\s+){0,2}(?:more|worse|slower|longer)\s+than\W*$"
);
phrases!(
    RETRACTED,
    r"^\W*(?:(?:which|that|this|it)\s+)?
      (?: (?:is|was|would\s+be|'s)\s+(?:\w+\s+){0,3}?(?:wrong|incorrect|false|loose|weaker|too|tempting|not\s+(?:the\s+)?(?:tight|right|correct))
        | (?:is|would)\s+also | also\s+(?:holds|works) | isn't | too\b | as\s+well )"
);
phrases!(
    SUPPOSED,
    r"\b(?: at\s+first | first\s+(?:glance|thought|guess|sight) | initially | originally | thought | tempt\w+
      | naive\w* | (?:might|may|could|would|'d)\s+(?:\w+\s+)?(?:think|guess|expect|say|assume|look|seem|argue)
      | technically | trivially | loose\w* | weaker | (?:is|'s|are)\s+also | in\s+terms\s+of\s+(?:the\s+)?(?:number\s+of\s+)?(?:bits|digits) )\b"
);
phrases!(
    OTHER_CASE,
    r"\b(?: best | average | typical\w* | usually | often | lucky | sometimes | at\s+least | lower\s+bound | mejor | meilleur | besten )\b"
);
phrases!(WORST_CASE, r"\b(?:worst|peor|pire|schlechtesten|schlimmsten)\b");
phrases!(MEMORY, r"\b(?:(?:extra|auxiliary|in|of|for|the)\s+)?(?:space|memory|storage)\b");
phrases!(SEARCH_SPACE, r"search\s+space");
phrases!(
    ONE_STEP,
    r"\b(?:each|every|per|one|single|inner)\s+(?:\w+\s+){0,3}?(?:is|takes?|costs?|does|needs?|being|runs?|adds?)\s+(?:\w+\s+){0,2}$"
);
phrases!(EACH, r"^\s*(?:\w+\s+)?(?:each|per|apiece|(?:for|in|on|at)\s+(?:each|every))\b");
phrases!(
    CONDITION,
    r"\b(?:if|when|unless|for\s+(?:an?\s|some|most|many|n\s*=|powers?|numbers|inputs?|small|even|smooth))\b|\bpowers?\s+of"
);
phrases!(
    ANNOUNCED,
    r"\b(?:answer|ans|bound|complexity|runtime|run\s+time|running\s+time|big[-\ ]?oh?|result|tightest|respuesta|réponse|antwort)
      (?:\s+(?:for|of|in)\s+\w+(?:\s+\w+)?)? (?:\s+(?:is|here|therefore|thus|still|then|of))* \W*$"
);
phrases!(FINAL, r"\b(?:final\s+(?:answer|bound)|correction|corrected\s+answer)\b(?:\s+is)?\W*$");
phrases!(
    CONCLUDED,
    r"\b(?:so|thus|hence|therefore|total|overall|altogether|giv\w+|simplif\w+|conclu\w+|making|means)\b|[=→∈]\s*$"
);
phrases!(
    TENTATIVE,
    r"\b(?:actually|wait|edit|oops|really|in\s+fact|second\s+thought|tighter|precisely|or|maybe|perhaps|either|unsure|not\s+sure|we\s+think|i\s+think|should\s+be|change\w*|disagree\w*|says?)\b"
);

impl Surroundings<'_> {
    /// The words of the bound's own clause that come before it.
    pub fn clause_before(&self) -> &str {
        let words =
            self.before.trim_end_matches(|c: char| c.is_whitespace() || ":(→–—-".contains(c));
        CLAUSE_BREAK.find_iter(words).last().map_or(words, |found| &words[found.end()..])
    }

    /// The words of the bound's own clause that follow it.
    pub fn clause_after(&self) -> &str {
        let words = self.after.trim_start_matches([' ', '(']);
        CLAUSE_BREAK.find(words).map_or(words, |found| &words[..found.start()])
    }

    /// Whether the sentence corrects an earlier answer or offers a choice.
    pub fn is_tentative(&self) -> bool {
        TENTATIVE.is_match(self.sentence) || TENTATIVE.is_match(self.clause_after())
    }

    pub fn role(&self) -> Role {
        let (before, after) = (self.clause_before(), self.clause_after());
        let starts_sentence = !self.sentence.contains(char::is_alphabetic);
        if self.is_denied()
            || !starts_sentence && self.after.trim_end().ends_with('?') && !self.is_tentative()
        {
            return Role::NotTheAnswer;
        }
        if is_memory(before) || MEMORY.find(after).is_some_and(|found| found.start() == 0) {
            return Role::NotTheAnswer;
        }
        if FINAL.is_match(self.before) {
            return Role::Final;
        }
        let announced = ANNOUNCED.is_match(self.before) && !OTHER_CASE.is_match(before);
        let nearest_first = [before, after, if announced { "" } else { self.before }];
        match nearest_first.into_iter().find_map(is_worst_case) {
            Some(true) => return Role::Stated,
            Some(false) => return Role::NotTheAnswer,
            None => {}
        }
        let concluded = CONCLUDED.is_match(self.before);
        if SUPPOSED.is_match(before) || !concluded && !announced && self.is_supposed() {
            Role::NotTheAnswer
        } else if announced || starts_sentence && !after.contains(char::is_alphabetic) {
            Role::Stated
        } else if ONE_STEP.is_match(self.before) && !concluded || EACH.is_match(after) {
            Role::NotTheAnswer
        } else if CONDITION.is_match(self.before) || CONDITION.is_match(after) {
            Role::Conditional
        } else if concluded {
            Role::Concluded
        } else {
            Role::Plain
        }
    }

    fn is_denied(&self) -> bool {
        DENIED.is_match(self.before) && !AT_MOST.is_match(self.before)
            || RETRACTED.is_match(self.after)
    }

    /// Whether the bound is an idea that the student then rejects. This is true of `at first I said
    /// O(n), but`, and false of `at first I was lost, but it is O(n)`.
    fn is_supposed(&self) -> bool {
        SUPPOSED.is_match(self.before.rsplit(" but ").next().unwrap_or_default())
    }
}

fn is_memory(words: &str) -> bool {
    MEMORY.is_match(words) && !SEARCH_SPACE.is_match(words)
}

/// Whether the last case that the words name is the worst case. `None` if they name no case.
fn is_worst_case(words: &str) -> Option<bool> {
    let last = |phrases: &Regex| phrases.find_iter(words).last().map(|found| found.start());
    let (worst, other) = (last(&WORST_CASE), last(&OTHER_CASE));
    worst.or(other).map(|_| worst > other)
}

/// Whether a column's heading shows that the column contains something other than the answer.
pub fn is_about_something_else(heading: &str) -> bool {
    is_worst_case(heading) == Some(false) || is_memory(heading)
}
