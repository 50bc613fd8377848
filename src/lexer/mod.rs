//! One quick pass over code in any language, which finds its words, literals, comments and matching brackets.
//!
//! It is ours, takes linear time and does not recurse, so unlike a parser it may run in the host.

mod angles;
mod kinds;
mod lexicon;
mod lines;
mod markup;
mod scanner;
mod strings;
mod templates;
mod tokens;

pub use kinds::*;
pub use lines::Lines;
pub use templates::code_in;
pub use tokens::Tokens;

use crate::language::Language;
use scanner::Scanner;

/// Scans the `source` of the file at `path`. Of a template, only the code becomes tokens.
///
/// If its brackets do not balance, it is scanned again with every declaration closing the brackets left open before
/// it, so that the damage stays in one place.
pub fn scan<'s>(language: Language, path: &str, source: &'s str) -> Tokens<'s> {
    let tokens = Scanner::new(language, path, source, false).run();
    let can_recover = !lexicon::of(language).declarers.is_empty();
    if tokens.is_broken && can_recover { Scanner::new(language, path, source, true).run() } else { tokens }
}
