//! Spells signatures. A reader walks a declaration, leaves out its values and comments, and hands over the rest.

/// Nothing longer is spelt, since a signature is cut far shorter than this in the end.
pub const MAX_BYTES: usize = 400;

/// Stands between a function's parameters and its result.
pub const RETURNS: &str = " → ";
/// Stands between a value and its type.
pub const HAS_TYPE: &str = ": ";

/// The brackets inside which no space is kept.
pub struct Brackets {
    openers: &'static [char],
    closers: &'static [char],
}

/// For readers that know `<` and `>` in a signature to be brackets.
pub const WITH_ANGLES: Brackets = Brackets { openers: &['(', '[', '<'], closers: &[')', ']', '>'] };
/// For the others.
pub const WITHOUT_ANGLES: Brackets = Brackets { openers: &['(', '['], closers: &[')', ']'] };

impl Brackets {
    /// Adds `piece` to the one-line `spelling`. A comma that nothing follows goes, such as one before an omitted value.
    pub fn append(&self, spelling: &mut String, piece: &str, follows_space: bool) {
        let closes = piece.starts_with(self.closers);
        if closes || piece.starts_with([',', '}']) {
            spelling.truncate(spelling.trim_end_matches(',').len());
        }
        let is_tight = closes
            || piece.starts_with([',', ';'])
            || spelling.is_empty()
            || spelling.ends_with(self.openers);
        if follows_space && !is_tight {
            spelling.push(' ');
        }
        spelling.push_str(piece);
    }
}

/// `<T>(name: T) → Result`. Only `parameters`, which come in their brackets, are sure to be there.
pub fn of_function(generics: &str, parameters: &str, result: &str) -> String {
    [generics, parameters, if result.is_empty() { "" } else { RETURNS }, result].concat()
}

/// `<T>(Base, Interface)`.
pub fn of_type(generics: &str, bases: &[impl AsRef<str>]) -> String {
    if bases.is_empty() { generics.to_owned() } else { generics.to_owned() + &list(bases) }
}

/// `: Type`, or nothing where no type is given.
pub fn of_value(annotation: &str) -> String {
    if annotation.is_empty() { String::new() } else { [HAS_TYPE, annotation].concat() }
}

/// `(a, b)`.
pub fn list(parts: &[impl AsRef<str>]) -> String {
    ["(", &parts.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", "), ")"].concat()
}
