//! Arithmetic on `/`-separated paths, without touching the disk.

/// A path of this system, written with `/`.
pub fn slashed(path: &std::path::Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The folder part of `path`; empty at the top.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last part of `path`.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The last part of `path` without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `target` as seen from `folder`, with `.` and `..` worked out. Leading `..` parts stay.
pub fn join(folder: &str, target: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(target.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The shortest way to write `target` from inside `folder`.
pub fn relative(folder: &str, target: &str) -> String {
    let from: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<&str> = target.split('/').filter(|part| !part.is_empty()).collect();
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let parts: Vec<&str> = std::iter::repeat_n("..", from.len() - shared)
        .chain(to[shared..].iter().copied())
        .collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

/// `path` without `folder/`, if it lies inside it.
pub fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Whether a path from a file or a setting could lead out of the folder that it is relative to.
pub fn escapes(path: &str) -> bool {
    let path = path.replace('\\', "/");
    path.starts_with(['/', '~'])
        || path.contains(':')
        || join("", &path).split('/').next() == Some("..")
}

/// A key that sorts `phase9` before `phase10`.
pub fn natural(name: &str) -> String {
    let mut key = String::new();
    let mut rest = name;
    while let Some(c) = rest.chars().next() {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 {
            key.push_str(&format!("{:0>12}", &rest[..digits]));
        } else {
            key.extend(c.to_lowercase());
        }
        rest = &rest[digits.max(c.len_utf8())..];
    }
    key
}

/// Whether `text` names the file at `path`: whole, or by its bare name in code ticks.
pub fn is_named(path: &str, text: &str) -> bool {
    let stands_alone = |(at, _): (usize, &str)| {
        !text[..at].ends_with(|c: char| c.is_alphanumeric() || "_-".contains(c))
            && !text[at + path.len()..].starts_with(char::is_alphanumeric)
    };
    text.match_indices(path).any(stands_alone) || text.contains(&format!("`{}`", file_name(path)))
}

/// Whether `named`, as a text writes it, can be the file at `path`.
pub fn can_be(named: &str, path: &str) -> bool {
    let (named, path) = (named.trim_start_matches("./").to_lowercase(), path.to_lowercase());
    let ends = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    ends(&named, &path) || ends(&path, &named)
}

/// `path` as one word of a command line.
pub fn for_shell(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    let is_plain =
        !path.is_empty() && path.chars().all(|c| c.is_alphanumeric() || "_-./:+,@".contains(c));
    if is_plain { path } else { format!("'{}'", path.replace('\'', r"'\''")) }
}

/// The command, in code ticks, that takes a file out of use and keeps it.
pub fn move_away(path: &std::path::Path) -> String {
    let path = slashed(path);
    format!("`mv {} {}`", for_shell(&path), for_shell(&format!("{path}.off")))
}
