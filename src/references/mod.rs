//! Every use of a name, and what each one means.
//!
//! The index says which files have a word. Those are read and scanned when asked, and each place is resolved from
//! its own tokens outwards: through scopes, imports, and the types that the code spells out. So nothing is stored
//! for a reference, and what no parser takes, such as a template or half-typed code, is read like the rest.

mod calls;
mod code;
mod declarations;
mod dialect;
mod library;
mod literals;
mod occurrences;
mod outgoing;
mod relatives;
mod resolve;
mod spellings;
mod symbols;
mod syntax;
mod types;
mod uses;

pub use calls::{Call, Hop};
pub use code::{Code, Read};
pub use declarations::Description;
pub use dialect::has_separate_calls;
pub use library::{is_distinctive, is_universal};
pub use literals::Naming;
pub use occurrences::whole_words;
pub use symbols::{Entry, SymbolId, Symbols, dotted, split_last};
pub use syntax::Arity;
pub use types::{Declaration, Site};
pub use uses::{Search, Use, Uses};
