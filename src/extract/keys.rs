//! What a file can be looked up by, besides the terms of its text: sorted hashes, each with its [`Space`].

use std::cmp::Reverse;

use crate::{
    language,
    model::{FileFacts, Outline},
    text::{
        path,
        terms::{self, Term},
    },
};

/// How a file has a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    /// As a term of its text. These are kept with their counts, in [`super::terms`].
    Text,
    /// As a term of the name that it goes by.
    FileName,
    /// As a term of its extension.
    Extension,
    /// As a term of what says what it is for: its doc, its title and its main definitions.
    Purpose,
    /// As a word of the name of something that it defines, at any depth.
    Definition,
    /// As a word of something that it calls or otherwise refers to.
    Reference,
    /// As a word of its imports, or of a name that it takes from another file.
    Link,
}

impl Space {
    /// In their order.
    pub const ALL: [Self; 7] = [
        Self::Text,
        Self::FileName,
        Self::Extension,
        Self::Purpose,
        Self::Definition,
        Self::Reference,
        Self::Link,
    ];
}

/// The name that an import by a pattern is taken to mention, since it can lead to a file that it does not name.
pub const ANY_FILE: &str = "__any_file__";

const MAIN_DEFINITIONS: usize = 3;
/// The key, highest byte first so that they sort as bytes, and the space.
type Encoded = [u8; 5];

/// A key that every file has which has `name`, whole or as a part of a dotted name or a path.
pub fn of_name(name: &str) -> Term {
    hash(words(name).max_by_key(|word| word.len()).unwrap_or_default())
}

/// Each key among the encoded `keys`.
pub fn each(keys: &[u8]) -> impl Iterator<Item = (Term, Space)> {
    keys.as_chunks().0.iter().map(decode)
}

/// The spaces in which the encoded `keys` have `key`.
pub fn spaces_of(keys: &[u8], key: Term) -> impl Iterator<Item = Space> {
    let keys: &[Encoded] = keys.as_chunks().0;
    let rest = &keys[keys.partition_point(|known| decode(known).0 < key)..];
    rest.iter().map(decode).take_while(move |&(known, _)| known == key).map(|(_, space)| space)
}

/// The encoded keys of a file that was not read.
pub fn of_path(file: &str) -> Vec<u8> {
    encode(file, &FileFacts::default(), &Outline::default())
}

pub(super) fn encode(file: &str, facts: &FileFacts, outline: &Outline) -> Vec<u8> {
    let mut keys = Vec::new();
    let module = language::module_name(file);
    keys.extend(module.contains(['-', '.', ' ']).then(|| (terms::whole(module), Space::FileName)));
    let texts = [(module, Space::FileName), (path::extension(file), Space::Extension)];
    for (text, space) in texts.into_iter().chain(purpose(file, facts).map(|text| (text, Space::Purpose))) {
        terms::each(text, |term, _| keys.push((term, space)));
    }

    let mut add = |name: &str, space| keys.extend(words(name).map(|word| (hash(word), space)));
    outline.definitions().for_each(|(_, symbol)| add(&symbol.name, Space::Definition));
    outline.all_references().for_each(|(_, reference)| add(&reference.name, Space::Reference));
    for import in &facts.imports {
        let names = import.names.iter().flat_map(|name| [&name.name].into_iter().chain(&name.alias));
        let all = names.chain([&import.source]).chain(&import.alias).chain(&import.members_used);
        all.for_each(|name| add(name, Space::Link));
        if import.is_pattern {
            add(ANY_FILE, Space::Link);
        }
    }
    let renamed = facts.definitions.iter().filter_map(|definition| definition.alias_of.as_ref());
    facts.uses.iter().chain(renamed).for_each(|name| add(name, Space::Link));

    keys.sort_unstable();
    keys.dedup();
    let encoded = |(key, space): (Term, Space)| key.to_be_bytes().into_iter().chain([space as u8]);
    keys.into_iter().flat_map(encoded).collect()
}

fn purpose<'a>(file: &'a str, facts: &'a FileFacts) -> impl Iterator<Item = &'a str> {
    let mut main: Vec<_> = facts.definitions.iter().filter(|definition| definition.exported).collect();
    main.sort_by_key(|definition| (Reverse(definition.size), definition.kind));
    let main = main.into_iter().take(MAIN_DEFINITIONS).map(|definition| definition.name.as_str());
    let lead = facts.lead.iter().flat_map(|(name, doc)| [name.as_str(), doc]);
    let description = facts.manifest.iter().map(|manifest| manifest.description.as_str());
    let own_stem = language::is_named_for_directory(file).then(|| path::stem(file));
    [facts.doc.as_str(), &facts.title].into_iter().chain(main).chain(lead).chain(description).chain(own_stem)
}

/// A name with no letter in it, such as `$` or `+`, has the empty word.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn hash(word: &str) -> Term {
    xxhash_rust::xxh3::xxh3_64(word.as_bytes()) as Term
}

fn decode(&[key @ .., space]: &Encoded) -> (Term, Space) {
    (Term::from_be_bytes(key), Space::ALL[usize::from(space)])
}
