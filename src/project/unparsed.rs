//! The languages that much of a project is written in, but that we do not parse.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;
use ts_rs::TS;

use crate::{
    language::{Class, Language},
    model::{File, FileKind},
    text::path,
};

const MIN_PERCENT: u64 = 10;

/// A language whose files are searched and listed, but have no symbols or imports.
#[derive(Debug, Serialize, TS)]
pub struct UnparsedLanguage {
    /// Its name, or the extension where several languages share that.
    pub language: String,
    /// How many source files are written in it.
    pub files: usize,
    /// Its share of the lines of source code.
    pub percent: u32,
}

/// Those that hold a tenth or more of the source code among `files`, the largest first.
pub(super) fn unparsed_languages(files: &[File]) -> Vec<UnparsedLanguage> {
    let (mut sizes, mut total) = (BTreeMap::<String, (usize, u64)>::new(), 0);
    for file in files.iter().filter(|file| file.kind == FileKind::Source) {
        let language = file.facts.language.or_else(|| Language::of(&file.path));
        let Some(language) = language.filter(|language| language.row().class == Class::Program) else {
            continue;
        };
        total += u64::from(file.facts.lines);
        if !language.is_parsed() {
            let name = match language.label() {
                "" => format!(".{}", path::extension(&file.path).to_ascii_lowercase()),
                label => label.to_owned(),
            };
            let (count, lines) = sizes.entry(name).or_default();
            (*count, *lines) = (*count + 1, *lines + u64::from(file.facts.lines));
        }
    }
    let mut large: Vec<_> = sizes
        .into_iter()
        .map(|(language, (files, lines))| UnparsedLanguage {
            language,
            files,
            percent: (lines * 100 / total.max(1)) as u32,
        })
        .filter(|unparsed| u64::from(unparsed.percent) >= MIN_PERCENT)
        .collect();
    large.sort_by_key(|unparsed| Reverse(unparsed.percent));
    large
}
