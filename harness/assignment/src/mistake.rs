//! Describes a mistake in an assignment's file that is found after parsing.

/// What is wrong, under which key, and how to fix it.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// The keys and indexes that lead to the value, outermost first.
    pub path: Vec<String>,
    pub message: String,
    pub help: String,
}

impl Mistake {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Mistake { path: Vec::new(), message: message.into(), help: help.into() }
    }

    /// Adds the enclosing key or index to the front of the path.
    pub fn at(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }
}

/// Returns a mistake at `key` if the condition is false.
pub fn require(condition: bool, key: &str, message: &str, help: &str) -> Result<(), Mistake> {
    if condition { Ok(()) } else { Err(Mistake::new(message, help).at(key)) }
}

/// Checks each item of the list under `key`.
pub fn each<T>(
    key: &str,
    items: &[T],
    mut check: impl FnMut(&T) -> Result<(), Mistake>,
) -> Result<(), Mistake> {
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| check(item).map_err(|mistake| mistake.at(index).at(key)))
}

/// Returns the known word that is most similar to `word`, if any is similar enough.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = word.to_lowercase();
    let similarity = |known: &str| strsim::jaro_winkler(&word, &known.to_lowercase());
    let best = known.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)))?;
    (similarity(best) > 0.8).then_some(best)
}

/// Advice for an unknown word: the nearest of the known ones, or else all of them.
pub fn suggest(word: &str, known: &[&str]) -> String {
    match (nearest(word, known), known) {
        (Some(near), _) => format!("did you mean `{near}`?"),
        (None, []) => "remove it".to_owned(),
        (None, _) => format!("use one of `{}`", known.join("`, `")),
    }
}

/// Refuses a path that could lead outside its folder.
pub fn stays_inside(name: &str) -> Result<(), Mistake> {
    if name.split(['/', '\\']).any(|part| ["", ".", ".."].contains(&part)) {
        let message = format!("`{name}` is not a path inside the folder");
        return Err(Mistake::new(message, "write a relative name, such as `data/in.txt`"));
    }
    Ok(())
}
