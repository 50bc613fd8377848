//! Each place that has a name, as `rg -w` would find them, with what the name means there.

use rayon::prelude::*;

use super::{
    code::Code,
    dialect::Feature,
    resolve::{Resolver, declared_in},
    syntax::Key,
    types::{Declaration, Meaning, Site},
};
use crate::{
    extract::keys::Space,
    lexer::{self, TAG},
    model::{FileId, FileKind, Flaw, Language, Relation, Role},
};

/// The index has only the start of long data and generated files, so they are searched too, up to this total.
const MAX_UNINDEXED_BYTES: u64 = 4 << 20;

pub struct Occurrence {
    pub file: FileId,
    pub line: u32,
    pub reading: Reading,
}

pub enum Reading {
    /// It is in a string, a comment, or a file of another language.
    Text,
    /// It is declared, with the members that this overrides.
    Declared { declaration: Declaration, is_member: bool, overridden: Vec<Declaration> },
    /// It is used. As a base, it has the types that extend it.
    Used { token: usize, role: Role, position: Position, target: Target, subtypes: Vec<Declaration> },
}

/// How a use reaches what it names.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Bare,
    Member,
    Key,
    /// Among a macro's arguments, where it may be any of those.
    Anywhere,
}

/// A [`Meaning`] without its types.
pub enum Target {
    Declared(Vec<Declaration>),
    Foreign,
    Doubtful,
    Unknown,
}

impl Code<'_> {
    /// The files that may have the word `name`, sorted.
    pub(super) fn files_saying(&self, name: &str) -> Vec<FileId> {
        let is_read = |&file: &FileId| {
            self.files[file].kind < FileKind::Asset && self.files[file].facts.flaw != Some(Flaw::Binary)
        };
        let Some(mut files) = self.postings.files_saying(name) else {
            return (0..self.files.len()).filter(is_read).collect();
        };
        files.extend(self.postings.files_with([name], &[Space::Definition, Space::Reference, Space::Link]));
        let is_cut = |&file: &FileId| self.files[file].facts.flaw == Some(Flaw::PartlySearched);
        let mut cut: Vec<_> = (0..self.files.len()).filter(is_cut).collect();
        cut.sort_by_key(|&file| (self.files[file].facts.language.is_none(), self.files[file].bytes));
        let within_limit = |total: &mut u64, file: FileId| {
            *total += self.files[file].bytes;
            (*total <= MAX_UNINDEXED_BYTES).then_some(file)
        };
        files.extend(cut.into_iter().scan(0, within_limit));
        files.sort_unstable();
        files.dedup();
        files
    }

    /// The occurrences of `name` in `files`. Only in the languages of `families` is it read as code.
    pub(super) fn occurrences(
        &self,
        name: &str,
        files: Vec<FileId>,
        families: &[Option<Language>],
    ) -> Vec<Occurrence> {
        let in_file = |file| {
            let text = self.text(file).unwrap_or_default();
            let offsets = whole_words(&text, name);
            if offsets.is_empty() {
                return Vec::new();
            }
            if self.family(file).is_none() || !families.contains(&self.family(file)) {
                let lines = lexer::Lines::new(&text);
                return offsets
                    .into_iter()
                    .map(|offset| Occurrence { file, line: lines.of(offset), reading: Reading::Text })
                    .collect();
            }
            self.with_syntax(file, text, |syntax| {
                let resolver = Resolver::new(self, Some((file, syntax)));
                let mut found = Vec::new();
                for offset in offsets {
                    let (line, word) = (syntax.lines.of(offset), syntax.word_at(offset));
                    let readings = match word {
                        Some(token) if syntax.text(token) == name || syntax.name_at(token) == name => {
                            resolver.readings(Site { file, token })
                        }
                        Some(token)
                            if syntax.kind(token) == lexer::WORD && !syntax.text(token).contains('-') =>
                        {
                            continue;
                        }
                        _ => vec![resolver.in_string(file, name, offset).unwrap_or(Reading::Text)],
                    };
                    found.extend(readings.into_iter().map(|reading| Occurrence { file, line, reading }));
                }
                found
            })
        };
        files.into_par_iter().flat_map_iter(in_file).collect()
    }
}

impl Resolver<'_, '_> {
    /// How the word at `site` is used.
    pub fn role(&self, site: Site) -> Role {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let (start, next) = (syntax.name_start(at), syntax.kind(at + 1));
        let is_last = !syntax.is_member(at + 2) || syntax.kind(at + 2) == b'<';
        let is_introduced = syntax.follows(start, &["new"])
            || matches!(syntax.kind_before(start), TAG | b'@')
            || syntax.source[..syntax.bytes(start).start].ends_with('<') && syntax.starts_line(start);
        let is_exported = || {
            syntax.parent(at).is_some_and(|brace| syntax.follows(brace, &["export", "type"]))
                || syntax.follows(at, &["default"]) && !syntax.opens(at + 1) && next != b'.'
        };
        // Rust's `name!(…)`, and a method with a trailing block.
        let is_built = next == b'!' && syntax.is(Language::Rust) && syntax.opens(at + 2)
            || next == b'{' && syntax.has(Feature::TrailingLambdas) && syntax.is_member(at);
        match () {
            () if self.imported_at(site).is_some() || syntax.has(Feature::EcmaScript) && is_exported() => {
                Role::Import
            }
            () if syntax.arguments_of(at).is_some() || is_introduced && is_last || is_built => Role::Call,
            () => Role::Value,
        }
    }

    /// The one thing that the word at `site` is, or the two that a shorthand is.
    fn readings(&self, site: Site) -> Vec<Reading> {
        let (syntax, at, meaning) = (self.syntax(site.file), site.token, self.meaning(site));
        let key = syntax.key(at).filter(|_| !syntax.is_member(at) && self.imported_at(site).is_none());
        let used = |meaning: &Meaning, position| Reading::Used {
            token: at,
            role: if position == Position::Key { Role::Value } else { self.role(site) },
            position,
            target: Target::of(meaning),
            subtypes: if meaning.is_found() { self.subtypes_at(site) } else { Vec::new() },
        };
        let is_here = |declaration: &Declaration| match declaration {
            Declaration::Symbol(symbol) => symbol.file == site.file && self.symbol_at(site) == Some(*symbol),
            Declaration::Local(local) => *local == site,
        };
        let own = match meaning.declarations().find(is_here) {
            Some(declaration) => {
                let is_member = match declaration {
                    Declaration::Symbol(_) => self.is_member(declaration),
                    Declaration::Local(_) => {
                        key == Some(Key::Declared) || syntax.is_member(at) || self.is_in_type_body(site)
                    }
                };
                Reading::Declared {
                    declaration,
                    is_member,
                    overridden: if is_member { self.overridden(site) } else { Vec::new() },
                }
            }
            None if syntax.is_member(at) || syntax.text(at).starts_with('@') => {
                used(&meaning, Position::Member)
            }
            None if key.is_some_and(|key| !matches!(key, Key::Shorthand(_))) => {
                return vec![used(&meaning, Position::Key)];
            }
            None if syntax.is_in_macro(at) && !meaning.is_found() => {
                used(&Meaning::Doubtful, Position::Anywhere)
            }
            None if syntax.switch_subject(at).is_some()
                && !meaning.is_found()
                && syntax.has(Feature::ImplicitSelf) =>
            {
                used(&meaning, Position::Member)
            }
            None => used(&meaning, Position::Bare),
        };
        let as_key = key.filter(|key| matches!(key, Key::Shorthand(_) | Key::Field(_)));
        // Giving a variable another value uses it, though an outline takes that for a declaration.
        let is_set_again = |it: &Declaration| {
            it.symbol().is_some_and(|id| self.code.kind(id).is_value() && self.site_of(id) != Some(site))
                && syntax.kind(at + 1) == b'='
        };
        let again = meaning
            .declarations()
            .any(|it| is_here(&it) && is_set_again(&it))
            .then(|| used(&meaning, Position::Bare));
        std::iter::once(own)
            .chain(again)
            .chain(as_key.map(|key| used(&self.key_meaning(site, key), Position::Key)))
            .collect()
    }

    fn is_in_type_body(&self, site: Site) -> bool {
        let syntax = self.syntax(site.file);
        let block = syntax
            .blocks(site.token)
            .next()
            .filter(|block| syntax.parent(site.token) == syntax.parent(block.body.start));
        block.is_some_and(|block| self.type_with_body(site, &block).is_some())
    }

    /// The types whose base is named at `site`.
    fn subtypes_at(&self, site: Site) -> Vec<Declaration> {
        let (syntax, start) = (self.syntax(site.file), self.syntax(site.file).name_start(site.token));
        let outermost =
            std::iter::successors(Some(start), |&at| syntax.parent(at).filter(|&it| syntax.kind(it) == b'('))
                .take(2)
                .last();
        let header =
            outermost.and_then(|at| syntax.block_after(at)).filter(|block| block.header.contains(&start));
        let implemented = header.iter().filter(|block| {
            syntax.implementation(&block.header).is_some_and(|(name, _)| name == Some(start))
        });
        let implementers = implemented
            .filter_map(|block| self.type_with_body(site, block))
            .flat_map(|own| declared_in(&own));
        let blocks = header.iter().cloned().chain(syntax.blocks(start).take(1));
        let declared = blocks
            .filter(|block| syntax.type_declared_by(block).is_some())
            .filter_map(|block| self.type_with_body(site, &block));
        let extends = |own: &Declaration| {
            self.declarer(*own)
                .is_some_and(|name| name.file == site.file && self.base_sites(*own, name).contains(&start))
        };
        let is_last = !syntax.is_member(site.token + 2);
        implementers
            .chain(declared.flat_map(|own| declared_in(&own)).filter(extends))
            .filter(|_| is_last)
            .collect()
    }

    /// The use that a string makes of `name` at `offset`: as code that is quoted, or as a route's handler.
    fn in_string(&self, file: FileId, name: &str, offset: usize) -> Option<Reading> {
        let (syntax, symbols) = (self.syntax(file), self.code.symbols(file));
        let token = syntax.position(offset + 1).checked_sub(1).filter(|&at| offset < syntax.bytes(at).end)?;
        let as_handler = || {
            let line = syntax.lines.of(offset);
            let mut references = symbols.list[symbols.around(line)?].symbol.references.iter();
            let handler = references.find(|it| {
                it.line == line && it.relation == Relation::Used && it.name.rsplit('.').next() == Some(name)
            })?;
            Some(self.handler(file, &handler.name))
        };
        let target = Target::of(&self.quoted(Site { file, token }, name, offset).or_else(as_handler)?);
        Some(Reading::Used {
            token,
            role: Role::Value,
            position: Position::Member,
            target,
            subtypes: Vec::new(),
        })
    }
}

impl Target {
    fn of(meaning: &Meaning) -> Self {
        match meaning {
            Meaning::Declared(_) => Self::Declared(meaning.declarations().collect()),
            Meaning::Module(_) | Meaning::Foreign => Self::Foreign,
            Meaning::Doubtful => Self::Doubtful,
            Meaning::Absent | Meaning::Unknown => Self::Unknown,
        }
    }
}

/// The offsets at which `text` has `word`, and no letter, digit or `_` on either side.
pub fn whole_words(text: &str, word: &str) -> Vec<usize> {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let stands_alone =
        |&at: &usize| !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter);
    memchr::memmem::find_iter(text.as_bytes(), word)
        .filter(|_| !word.is_empty())
        .filter(stands_alone)
        .collect()
}
