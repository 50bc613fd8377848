//! Which reader each language has.

use super::{Parsed, go, python, query, rust, script};
use crate::language::{Language, languages};

macro_rules! own_readers {
    ($($name:ident $row:tt $(reader { $read:path })? $(query $query:tt)?;)*) => {
        /// Reads the `source` of the file at `path` as `language`, which is one that is parsed.
        pub(super) fn read(language: Language, path: &str, source: &str) -> Parsed {
            match language {
                $($(Language::$name => $read(path, source),)?)*
                _ => query::dialect_of(language).expect("a parsed language has a reader or a query").read(path, source),
            }
        }
    };
}

languages!(own_readers);
