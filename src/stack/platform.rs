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
    Solidity,
    Lua,
}

impl Platform {
    /// Whether its packages are written in the language with this `label`.
    pub fn speaks(self, label: &str) -> bool {
        let labels: &[&str] = match self {
            Self::Node => &["TypeScript", "JavaScript", "Vue", "Svelte", "Astro"],
            Self::Python => &["Python"],
            Self::Rust => &["Rust"],
            Self::Go => &["Go"],
            Self::Jvm => &["Java", "Kotlin", "Scala", "Groovy", "Clojure"],
            Self::Dotnet => &["C#", "F#", "Visual Basic"],
            Self::Php => &["PHP"],
            Self::Ruby => &["Ruby"],
            Self::Dart => &["Dart"],
            Self::Elixir => &["Elixir"],
            Self::Swift => &["Swift", "Objective-C"],
            Self::Native => &["C", "C++", "Zig"],
            Self::Haskell => &["Haskell"],
            Self::Julia => &["Julia"],
            Self::Solidity => &["Solidity"],
            Self::Lua => &["Lua"],
            Self::R => &["R"],
        };
        labels.contains(&label)
    }
}
