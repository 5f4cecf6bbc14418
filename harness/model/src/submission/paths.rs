//! Paths within a submission: relative, with `/` between their parts, on every system.

/// The last part.
pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// All but the last part. Empty at the top.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last part, up to its first dot.
pub fn stem(path: &str) -> &str {
    name(path).split('.').next().unwrap_or_default()
}

/// What follows the last dot of the name, in lower case. Empty if there is no dot.
pub fn extension(path: &str) -> String {
    name(path).rsplit_once('.').map_or(String::new(), |(_, end)| end.trim().to_lowercase())
}

/// `path` as seen from `folder`, or `None` if it leads outside the submission.
pub fn join(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The rest of a path that lies within `folder`.
pub fn within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// The folders that hold a path, from the nearest to the top.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |above| (!above.is_empty()).then(|| folder(above)))
}

/// How many steps lead from the folder of one file to that of another.
pub fn distance(from: &str, to: &str) -> usize {
    let up = ancestors(from).take_while(|above| within(above, to).is_none()).count();
    let down = ancestors(to).take_while(|above| within(above, from).is_none()).count();
    up + down
}
