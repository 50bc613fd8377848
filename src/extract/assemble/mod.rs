//! The assembler that every reader feeds.
//!
//! A reader knows a language's syntax: where a declaration, a comment, a value or a call stands. What becomes of
//! those is decided here, once, and a language's differences are a row of rules:
//!
//! - [`symbols`] makes one symbol of overloads, and attaches methods to their types;
//! - [`docs`] pairs comments with declarations;
//! - [`signature`] spells what is left of a declaration without its values.

pub mod docs;
pub mod signature;
pub mod symbols;
