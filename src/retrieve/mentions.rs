//! The files that a query names: by path, as a dotted module, or in a stack frame.

use rustc_hash::{FxHashMap, FxHashSet};

use super::query::Query;
use crate::{
    language,
    model::{File, FileId},
    text::path,
};

const MAX_MENTIONS: usize = 400;
const MAX_PARTS: usize = 24;
const SEPARATORS: [char; 4] = ['/', '\\', '.', ':'];

/// How surely a file is named in each way, from 0 to 1. A name that fits several files is shared among them.
#[derive(Clone, Copy, Default)]
pub(super) struct Named {
    pub path: f32,
    pub module: f32,
    /// 1 for the project's innermost frame, a half for the next file, and so on.
    pub frame: f32,
    /// The title holds its path, or the whole query is its module.
    pub in_title: f32,
}

/// Something shaped like `a/b.py`, `a.b.C` or `a::b`.
struct Mention<'a> {
    parts: Vec<&'a str>,
    in_title: bool,
    is_import: bool,
    frame: Option<Trace>,
    /// How well `files` fit it.
    fit: Fit,
    /// The files that fit it best.
    files: Vec<FileId>,
}

/// How well a file fits a mention. The greater is the better.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Fit {
    shared_parts: usize,
    has_extension: bool,
    /// Whether no part of the mention is left after the file's.
    ends_it: bool,
    /// Whether the mention is the file's path from the root.
    is_complete: bool,
}

/// The order in which a stack trace lists its frames.
#[derive(Clone, Copy, PartialEq)]
enum Trace {
    InnermostFirst,
    InnermostLast,
}

/// The files that `query` names. Where a name fits several, those that are `is_wanted` go first.
pub(super) fn find(
    query: &Query,
    files: &[File],
    is_wanted: impl Fn(FileId) -> bool,
) -> FxHashMap<FileId, Named> {
    let mut mentions = read(query);
    resolve(&mut mentions, files);
    if mentions.iter().any(|mention| mention.frame == Some(Trace::InnermostLast)) {
        mentions.reverse();
    }
    let mut named = FxHashMap::<FileId, Named>::default();
    let mut frames = FxHashSet::default();
    for mut mention in mentions.into_iter().filter(|mention| !mention.files.is_empty()) {
        if mention.files.iter().any(|&file| is_wanted(file)) {
            mention.files.retain(|&file| is_wanted(file));
        }
        let (share, is_path) = (1.0 / mention.files.len() as f32, mention.fit.has_extension);
        if is_path && mention.frame.is_some() && is_wanted(mention.files[0]) {
            frames.insert(mention.files[0]);
        }
        for file in mention.files {
            let named = named.entry(file).or_default();
            if mention.in_title && (is_path || mention.fit.ends_it && query.is_look_up()) {
                named.in_title = named.in_title.max(share);
            }
            match (is_path, mention.frame) {
                (true, Some(_)) if !mention.in_title => {
                    named.frame = named.frame.max(share / frames.len().max(1) as f32)
                }
                (true, _) => named.path = named.path.max(share),
                (false, _) if !mention.is_import => named.module = named.module.max(share),
                (false, _) => {}
            }
        }
    }
    named
}

fn read<'a>(query: &Query<'a>) -> Vec<Mention<'a>> {
    let is_inside = |c: char| {
        c.is_ascii_alphanumeric()
            || c.is_lowercase()
            || c.is_uppercase()
            || "_-@$+".contains(c)
            || SEPARATORS.contains(&c)
    };
    let mut mentions = Vec::new();
    for (line, in_title) in query.lines() {
        let line = line.trim_start();
        let is_import = ["from ", "import ", "use "].iter().any(|start| line.starts_with(start));
        let is_python_frame = line.starts_with("File ") || line.contains(".py in ");
        // Splitting cuts a path with brackets or ideographs short, so the title gives such a word whole too.
        let whole_words =
            line.split_whitespace().filter(|word| word.contains('/') && !word.chars().all(is_inside));
        let whole_words =
            whole_words.filter(|_| in_title).map(|word| word.trim_matches(['`', '"', '\'', ',']));
        for word in line.split(|c| !is_inside(c)).chain(whole_words).filter(|word| word.contains(SEPARATORS))
        {
            let mut parts: Vec<_> =
                word.rsplit(SEPARATORS).filter(|part| !part.is_empty()).take(MAX_PARTS).collect();
            parts.reverse();
            let has_line_number = word.split(':').skip(1).any(|part| part.parse::<u32>().is_ok());
            let frame = if is_python_frame {
                Some(Trace::InnermostLast)
            } else {
                has_line_number.then_some(Trace::InnermostFirst)
            };
            if parts.len() > 1 {
                mentions.push(Mention {
                    parts,
                    in_title,
                    is_import,
                    frame,
                    fit: Fit::default(),
                    files: Vec::new(),
                });
            }
        }
    }
    // A long report has its subject at the start, and a long trace its cause at one end.
    if mentions.len() > MAX_MENTIONS {
        mentions.drain(MAX_MENTIONS / 2..mentions.len() - MAX_MENTIONS / 2);
    }
    mentions
}

/// Gives each mention the files whose paths end in the most of its parts.
fn resolve(mentions: &mut [Mention], files: &[File]) {
    let mut places = FxHashMap::<&str, Vec<(usize, usize)>>::default();
    for (number, mention) in mentions.iter().enumerate() {
        for (at, part) in mention.parts.iter().enumerate() {
            places.entry(part).or_default().push((number, at));
        }
    }
    if places.is_empty() {
        return;
    }
    for (id, file) in files.iter().enumerate() {
        let extension = path::extension(&file.path);
        let own = file.path[..file.path.len() - extension.len()].trim_end_matches('.');
        let as_directory = language::is_named_for_directory(&file.path).then(|| (path::parent(own), ""));
        for (module, extension) in [(own, extension)].into_iter().chain(as_directory) {
            let last = module.rsplit(['/', '.']).next().unwrap_or_default();
            for &(number, at) in places.get(last).into_iter().flatten() {
                let mention = &mut mentions[number];
                let Some(fit) = fit(module, extension, &mention.parts, at) else { continue };
                if fit > mention.fit {
                    (mention.fit, mention.files) = (fit, Vec::new());
                }
                if fit == mention.fit && mention.files.last() != Some(&id) {
                    mention.files.push(id);
                }
            }
        }
    }
}

/// How well `module`, a path without its `extension`, fits `parts` when its last part is at `at`.
fn fit(module: &str, extension: &str, parts: &[&str], at: usize) -> Option<Fit> {
    let has_extension = parts.get(at + 1) == Some(&extension);
    // Module names leave `src` out.
    let keeps_src = parts.contains(&"src");
    let own = module.rsplit(['/', '.']).filter(|part| !part.is_empty() && (keeps_src || *part != "src"));
    let shared = own.clone().zip(parts[..=at].iter().rev()).take_while(|(own, part)| own == *part).count();
    // `/usr/lib/json/decoder.py` is not our `codec/decoder.py`.
    let is_foreign = shared == 1 && at > 1 && own.count() > 1;
    let shared_parts = shared + usize::from(has_extension);
    let ends_it = at + 1 + usize::from(has_extension) == parts.len();
    let is_complete =
        shared == at + 1 && shared == module.split(['/', '.']).filter(|part| !part.is_empty()).count();
    (shared_parts > 1 && !is_foreign).then_some(Fit { shared_parts, has_extension, ends_it, is_complete })
}
