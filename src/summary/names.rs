//! What the name of a file or a folder says about it.

use crate::{language::fits, text::path};

const VAGUE: &str = "__init__ base common constants core helper helpers impl index internal lib main misc mod pkg shared \
    src types util utils";
const COLLECTIONS: &str = "assets components pages screens static templates views widgets";
const TOOLING: &str = "scripts script ci hack build tooling devtools tools misc mock buildscripts buildSrc build-logic \
    fastlane xtask installer packaging docker integration";

/// Whether a file's or a directory's name says where code is kept but not what it does.
pub fn is_vague(name: &str) -> bool {
    VAGUE.split(' ').any(|vague| vague == name)
}

/// Whether a directory of this name holds many like things, none of which stands for the rest.
pub fn is_collection(name: &str) -> bool {
    fits(name, COLLECTIONS)
}

/// Whether `path`, which lies below `directory`, is in a folder of helper scripts or tool settings there.
pub fn is_tooling(path: &str, directory: &str) -> bool {
    let inside = path::strip(path, directory).unwrap_or(path);
    let top = inside.split('/').next().unwrap_or_default();
    top.starts_with('.') || TOOLING.split(' ').any(|name| name == top)
}

/// Whether a symbol's name is one that any file may have, and so says nothing of its own.
pub fn is_filler(name: &str) -> bool {
    matches!(name, "default" | "index" | "Props" | "props" | "styles" | "logger" | "log" | "router")
        || name.ends_with("Props")
        || name.ends_with("_Previews")
}
