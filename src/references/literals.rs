//! Text that names a file or a module of the project, which no import has led to.

use rayon::prelude::*;

use super::{code::Code, occurrences::whole_words};
use crate::{
    language::{self, Class},
    lexer::Lines,
    model::{FileId, FileKind, Language},
    text::path,
};

/// A line that names a file.
pub struct Naming {
    /// The file that has the line.
    pub file: FileId,
    /// From 1.
    pub line: u32,
    /// Whether it is prose or a comment, which nothing runs.
    pub is_prose: bool,
}

impl Code<'_> {
    /// The lines of the files other than `known` that spell the path of `target`, or its dotted module name.
    pub fn namings(&self, target: FileId, known: &[FileId]) -> Vec<Naming> {
        let own = &*self.files[target].path;
        let module = if language::is_named_for_directory(own) {
            path::parent(own)
        } else {
            path::without_extension(own)
        };
        let (name, word) = (path::name(own), path::name(module));
        let by_path = self.postings.files_saying(name).unwrap_or_default();
        let is_dotted = matches!(self.family(target), Some(Language::Python | Language::Java));
        let by_module = is_dotted
            .then(|| self.postings.files_saying(&format!("{} {word}", path::name(path::parent(module)))))
            .flatten();
        let in_file = |(file, word): (FileId, &str)| {
            let text = self.text(file).unwrap_or_default();
            let names_it = |&at: &usize| {
                let start = text[..at].trim_end_matches(is_in_path).len();
                let end = text.len() - text[at..].trim_start_matches(is_in_path).len();
                let is_quoted =
                    self.files[file].facts.language.is_none() || text[..start].ends_with(['"', '\'']);
                match word == name {
                    true => {
                        text[at + word.len()..end].trim_matches('.').is_empty()
                            && self.is_path_to(file, &text[start..at + word.len()], target)
                    }
                    false => {
                        is_quoted
                            && is_module_path(&text[start..at + word.len()], module)
                            && !self.is_submodule(module, &text[at + word.len()..end])
                    }
                }
            };
            let offsets: Vec<_> = whole_words(&text, word).into_iter().filter(names_it).collect();
            self.namings_at(file, &text, &offsets)
        };
        let is_new = |&(file, _): &(FileId, &str)| {
            file != target
                && known.binary_search(&file).is_err()
                && self.files[file].kind < FileKind::Generated
        };
        let searches = by_path
            .into_iter()
            .map(|file| (file, name))
            .chain(by_module.into_iter().flatten().map(|file| (file, word)));
        searches.filter(is_new).collect::<Vec<_>>().into_par_iter().flat_map_iter(in_file).collect()
    }

    /// The lines that hold these `offsets` in the `text` of `file`.
    fn namings_at(&self, file: FileId, text: &str, offsets: &[usize]) -> Vec<Naming> {
        if offsets.is_empty() {
            return Vec::new();
        }
        let (path, lines) = (&self.files[file].path, Lines::new(text));
        let is_document = language::class_of(path) == Some(Class::Prose);
        let naming = |&at: &usize| {
            let line = lines.of(at);
            let before = text[lines.start(line).unwrap_or_default()..at].trim_start();
            let is_comment =
                language::comment_marks(path).openers().chain(["* "]).any(|mark| before.starts_with(mark));
            Naming { file, line, is_prose: is_comment || is_document }
        };
        offsets.iter().map(naming).collect()
    }

    /// Whether `written`, in `file`, leads to `target`: from a folder above that file, or as the end of no other path.
    fn is_path_to(&self, file: FileId, written: &str, target: FileId) -> bool {
        let (own, wanted) = (&self.files[file].path, &*self.files[target].path);
        let written = written.trim_start_matches('/');
        let exists = |path: &String| self.files.binary_search_by(|it| (*it.path).cmp(path)).is_ok();
        if let Some(found) = path::ancestors(own).filter_map(|base| path::resolve(base, written)).find(exists)
        {
            return found == wanted;
        }
        let ending = format!("/{}", written.trim_start_matches(['.', '/']));
        wanted.ends_with(&ending) && self.files.iter().filter(|it| it.path.ends_with(&ending)).count() == 1
    }

    /// Whether `rest`, which follows the dotted name of `module`, goes on to another file.
    fn is_submodule(&self, module: &str, rest: &str) -> bool {
        let Some(next) = rest.strip_prefix('.').and_then(|rest| rest.split('.').next()) else {
            return !rest.is_empty();
        };
        let start = path::join(module, next);
        let has_path = |start: String| {
            let later = &self.files[self.files.partition_point(|it| *it.path < *start)..];
            later.first().is_some_and(|it| it.path.starts_with(&start))
        };
        has_path(format!("{start}.")) || has_path(format!("{start}/"))
    }
}

fn is_in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "_./-".contains(letter)
}

/// Whether `written` is the end of the path `module`, with dots between two or more of its parts.
fn is_module_path(written: &str, module: &str) -> bool {
    let rest = module.strip_suffix(&written.replace('.', "/"));
    written.contains('.')
        && !written.contains('/')
        && rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}
