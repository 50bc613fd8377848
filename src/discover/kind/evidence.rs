//! What a rule can ask about a file or a folder, beyond its name.

use crate::{
    language::{self, Class, StandardDocument, is_code, pattern, standard_document},
    model::{Facts, File, FileKind, Flaw, files_under, find_file},
    text::path,
};

/// A question about one file or folder.
pub(super) enum Evidence {
    Always,
    Not(&'static Evidence),
    All(&'static [Evidence]),
    Any(&'static [Evidence]),

    /// Its name fits one of these patterns.
    Named(&'static str),
    /// Its path has at most this many parts.
    MaxDepth(usize),
    /// It is a file with the extension of code.
    Code,
    /// It is a file with the extension of a document, or the name of a standard one.
    Document,
    /// It is named as a licence is.
    Licence,
    /// It is a file that is not text.
    Binary,
    /// It is a file that says, or shows, that a tool wrote it.
    Banner,
    /// It is a file that imports a test framework or declares a test.
    TestCode,
    /// It is a file that starts a program.
    Program,
    /// A test runner takes it by its name.
    RunAsTest,
    /// It is named as tests are.
    TestName,
    /// It is named after a file beside it, as `a.test.ts` is after `a.ts`.
    BesideItsSubject,
    /// It is a file that has this kind, folders aside. Only a folder's rule can ask.
    Is(FileKind),

    /// True of the folder that holds it.
    Parent(&'static Evidence),
    /// True of some folder above it.
    Within(&'static Evidence),
    /// True of some file or folder beside it.
    AnySibling(&'static Evidence),
    /// True of some file or folder directly in it.
    AnyChild(&'static Evidence),
    /// True of some file below it.
    AnyFile(&'static Evidence),
    /// True of more than half of the code below it.
    MostCode(&'static Evidence),
}

/// A file or a folder.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub path: &'a str,
    /// `None` for a folder.
    pub file: Option<&'a File>,
}

impl<'a> Entry<'a> {
    pub fn file(file: &'a File) -> Self {
        Self { path: &file.path, file: Some(file) }
    }

    pub fn folder(path: &'a str) -> Self {
        Self { path, file: None }
    }
}

impl Evidence {
    /// The answer for `entry`, among `files`, which are sorted by path.
    pub fn holds(&self, entry: Entry, files: &[File]) -> bool {
        let shows = |sign: fn(&Facts) -> bool| entry.file.is_some_and(|file| sign(&file.facts));
        let below = || files[files_under(files, entry.path)].iter().map(Entry::file);
        let parent = || path::parent(entry.path);
        match *self {
            Self::Always => true,
            Self::Not(inner) => !inner.holds(entry, files),
            Self::All(parts) => parts.iter().all(|part| part.holds(entry, files)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(entry, files)),
            Self::Named(patterns) => pattern::fits(path::name(entry.path), patterns),
            Self::MaxDepth(depth) => path::depth(entry.path) <= depth,
            Self::Code => entry.file.is_some() && is_code(entry.path),
            Self::Document => {
                language::class_of(entry.path) == Some(Class::Prose)
                    || standard_document(entry.path).is_some()
            }
            Self::Licence => standard_document(entry.path) == Some(StandardDocument::Licence),
            Self::Binary => shows(|facts| facts.flaw == Some(Flaw::Binary)),
            Self::Banner => shows(|facts| facts.is_generated),
            Self::TestCode => shows(|facts| facts.has_test_code),
            Self::Program => shows(|facts| facts.is_entry_point),
            Self::RunAsTest => language::is_run_as_test(entry.path),
            Self::TestName => language::is_test_name(entry.path),
            Self::BesideItsSubject => is_beside_its_subject(entry.path, files),
            Self::Is(kind) => entry.file.is_some_and(|file| file.kind == kind),
            Self::Parent(inner) => inner.holds(Entry::folder(parent()), files),
            Self::Within(inner) => {
                path::ancestors(entry.path).any(|above| inner.holds(Entry::folder(above), files))
            }
            Self::AnySibling(inner) => children(files, parent()).any(|other| inner.holds(other, files)),
            Self::AnyChild(inner) => children(files, entry.path).any(|child| inner.holds(child, files)),
            Self::AnyFile(inner) => below().any(|file| inner.holds(file, files)),
            Self::MostCode(inner) => {
                let code = || below().filter(|file| is_code(file.path));
                code().filter(|&file| inner.holds(file, files)).count() * 2 > code().count()
            }
        }
    }
}

fn is_beside_its_subject(test: &str, files: &[File]) -> bool {
    let Some((stem, extension)) = path::name(test).rsplit_once('.') else { return false };
    language::tested_name(stem).is_some_and(|subject| {
        let subject = path::join(path::parent(test), &format!("{subject}.{extension}"));
        find_file(files, &subject).is_some()
    })
}

fn children<'a>(files: &'a [File], folder: &str) -> impl Iterator<Item = Entry<'a>> + use<'a> {
    let mut rest = &files[files_under(files, folder)];
    let name_start = folder.len() + usize::from(!folder.is_empty());
    std::iter::from_fn(move || {
        let first = rest.first()?;
        let subfolder = first.path[name_start..].find('/').map(|length| &first.path[..name_start + length]);
        rest = &rest[subfolder.map_or(1, |subfolder| files_under(rest, subfolder).end)..];
        Some(subfolder.map_or(Entry::file(first), Entry::folder))
    })
}
