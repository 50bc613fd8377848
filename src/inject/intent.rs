//! What a prompt asks for, as far as its words tell. A wrong guess costs one line of reminder, or its absence.

const EDIT_WORDS: &str = "add adjust bump change convert create delete edit extend extract fix implement inline \
    insert migrate modify move optimise optimize patch port refactor remove rename replace restructure revert \
    rewrite simplify split tweak update upgrade write";

const ARCHITECTURE_WORDS: &str = "architect architectural architecture boundaries coupling dependencies design \
    layering layers modular overview redesign reorganise reorganize restructure structure structured subsystem \
    subsystems";

const ARCHITECTURE_PHRASES: [[&str; 2]; 8] = [
    ["data", "flow"],
    ["control", "flow"],
    ["dependency", "graph"],
    ["fit", "together"],
    ["fits", "together"],
    ["big", "picture"],
    ["entry", "points"],
    ["cross", "cutting"],
];

/// What Pi and Gemini CLI put around the files and skills that they paste into a prompt.
const PASTES: [(&str, &str); 3] = [
    ("<file name=\"", "</file>"),
    ("<skill name=\"", "</skill>"),
    ("--- Content from referenced files ---", "--- End of content ---"),
];

/// A pasted log says little about what is wanted, and costs time.
const MAX_WORDS: usize = 4000;

/// A kind of work that calls for the maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// Changing files.
    Edit,
    /// Reasoning about how the project is put together.
    Architecture,
}

impl Intent {
    /// The intent of `prompt`, if it is a sensitive one. Only English is understood.
    pub fn of(prompt: &str) -> Option<Self> {
        let words = own_words(prompt).flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let words: Vec<_> =
            words.filter(|word| !word.is_empty()).take(MAX_WORDS).map(str::to_lowercase).collect();
        let has_any = |list: &str| list.split(' ').any(|known| words.iter().any(|word| word == known));
        let has_phrase =
            words.windows(2).any(|pair| ARCHITECTURE_PHRASES.iter().any(|phrase| pair == phrase));
        if has_phrase || has_any(ARCHITECTURE_WORDS) {
            return Some(Self::Architecture);
        }
        has_any(EDIT_WORDS).then_some(Self::Edit)
    }
}

/// `message` without the files and skills that the agent has pasted into it.
pub fn own_text(message: &str) -> String {
    own_words(message).collect()
}

/// The parts of `message` around the files and skills that the agent has pasted into it.
/// A file may hold a closing tag of its own, so all up to the last one is left out.
pub(super) fn own_words(message: &str) -> impl Iterator<Item = &str> {
    let start = PASTES.iter().filter_map(|(opening, _)| message.find(opening)).min();
    let (before, rest) = message.split_at(start.unwrap_or(message.len()));
    let end = PASTES.iter().filter_map(|(_, closing)| Some(rest.rfind(closing)? + closing.len())).max();
    [before, &rest[end.unwrap_or(rest.len())..]].into_iter()
}
