//! The families of packages.

use serde::{Deserialize, Serialize};

/// A family of packages that share their names for dependencies, and their tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names are the platforms' own")]
pub enum Platform {
    Node,
    Python,
    Rust,
    Go,
    Jvm,
    Dotnet,
    Php,
    Ruby,
    Dart,
    Elixir,
    Swift,
    /// C, C++ and Zig.
    Native,
    Haskell,
    Julia,
    R,
}
