//! Which reader each language has.

use super::{Parsed, document, go, notebook, python, query, rust, script};
use crate::language::{Language, languages};

macro_rules! own_readers {
    ($($name:ident $row:tt $(reader { $read:path })? $(query $query:tt)? $(tokens $tokens:tt)?;)*) => {
        /// Reads the `source` of the file at `path` as `language`, which is one that is parsed.
        pub(super) fn read(language: Language, path: &str, source: &str) -> Parsed {
            match language {
                $($(Language::$name => $read(path, source),)?)*
                _ => query::dialect_of(language).expect("a parsed language has a reader or a dialect").read(path, source),
            }
        }
    };
}

languages!(own_readers);

fn read_notebook(path: &str, source: &str) -> Parsed {
    notebook::read(path, source, read)
}

/// A Markdown document that may import components.
fn read_mdx(path: &str, source: &str) -> Parsed {
    let mut parsed = document::read(path, source);
    parsed.facts.imports = script::imports_of_mdx(source);
    parsed
}
