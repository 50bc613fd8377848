//! The kinds of token. A punctuation mark's kind is its own byte; the others are letters, which no mark can be.

/// What lies past either end of a file.
pub const NOTHING: u8 = 0;
/// An identifier or a keyword.
pub const WORD: u8 = b'w';
/// A whole quoted string or character.
pub const STRING: u8 = b's';
/// A number, a lifetime, or text of a string with fields.
pub const LITERAL: u8 = b'l';
/// `::`, or what else joins the parts of a path.
pub const PATH: u8 = b'p';
/// `:=`.
pub const DEFINE: u8 = b'd';
/// `->` or `=>`.
pub const ARROW: u8 = b'a';
/// A comparison or update that ends in `=`.
pub const OPERATOR: u8 = b'o';
/// `..` or `...`.
pub const DOTS: u8 = b'e';

/// The `<` of a tag in code, which is a bracket.
pub const TAG: u8 = b't';
/// Its `>`.
pub const TAG_END: u8 = b'u';
/// The name of a tag's attribute.
pub const ATTRIBUTE: u8 = b'k';

/// The bracket that closes `opener`, or [`NOTHING`].
pub fn closer_of(opener: u8) -> u8 {
    match opener {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        TAG => TAG_END,
        _ => NOTHING,
    }
}
