//! Paths inside a project: relative to the root, joined by `/`, with `""` for the root itself.

/// The directory that holds `path`.
pub fn parent(path: &str) -> &str {
    &path[..last(path, b'/').unwrap_or(0)]
}

/// The last component.
pub fn name(path: &str) -> &str {
    &path[last(path, b'/').map_or(0, |slash| slash + 1)..]
}

/// The last component up to its first dot, leading dots aside.
pub fn stem(path: &str) -> &str {
    let name = name(path).trim_start_matches('.');
    &name[..name.bytes().position(|byte| byte == b'.').unwrap_or(name.len())]
}

/// What follows the last dot of the last component, or `""`.
pub fn extension(path: &str) -> &str {
    let name = name(path);
    last(name, b'.').map_or("", |dot| &name[dot + 1..])
}

/// `path` up to the last dot of its last component.
pub fn without_extension(path: &str) -> &str {
    let name = name(path);
    last(name, b'.').map_or(path, |dot| &path[..path.len() - name.len() + dot])
}

/// `name` inside `directory`.
pub fn join(directory: &str, name: &str) -> String {
    if directory.is_empty() || name.is_empty() {
        [directory, name].concat()
    } else {
        [directory, "/", name].concat()
    }
}

/// `relative` followed from `directory`, with `.` and `..` folded; `None` if it leaves the root.
pub fn resolve(directory: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in directory.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The directories above `path`, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path))).skip(1)
}

/// `path` relative to `directory`, if it is that directory or lies below it.
pub fn strip<'a>(path: &'a str, directory: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(directory)?;
    if directory.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Whether one of two paths is the other or lies below it.
pub fn are_in_line(a: &str, b: &str) -> bool {
    strip(a, b).or(strip(b, a)).is_some()
}

/// How many components `path` has.
pub fn depth(path: &str) -> usize {
    if path.is_empty() { 0 } else { path.split('/').count() }
}

/// How many leading components two paths have in common.
pub fn shared_depth(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}

/// The path as people read it: `.` for the root.
pub fn display(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}

/// The system path `inner` as one of our paths from `top`, if it is `top` or lies below it.
pub fn between(top: &std::path::Path, inner: &std::path::Path) -> Option<String> {
    let parts = inner.strip_prefix(top).ok()?.iter().map(|part| part.to_string_lossy());
    Some(parts.collect::<Vec<_>>().join("/"))
}

/// An absolute path of Git Bash, Cygwin or WSL such as `/c/src`, or of a URL such as `/c:/src`, as Windows spells it.
pub fn with_drive(typed: &str) -> Option<String> {
    let mounted = ["/mnt/", "/cygdrive/", "/"].iter().find_map(|mount| typed.strip_prefix(mount))?;
    let (drive, rest) = mounted.split_once('/').unwrap_or((mounted, ""));
    let drive = drive.strip_suffix(':').unwrap_or(drive);
    let is_drive =
        matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic()) && !typed.contains('\\');
    is_drive.then(|| format!("{}:\\{}", drive.to_ascii_uppercase(), rest.replace('/', "\\")))
}

/// On texts as short as paths, a plain loop beats `rfind`, and these run millions of times in a large project.
fn last(text: &str, wanted: u8) -> Option<usize> {
    text.bytes().rposition(|byte| byte == wanted)
}
