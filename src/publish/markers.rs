//! The files in `.pi-map/` that turn tools away from it. They go wherever the folder goes, and touch nothing of the
//! user's.

use super::hazards::Sign;
use crate::{model::Ecosystem, summary::Survey};

/// One such file.
pub struct Marker {
    /// From the root.
    pub file: &'static str,
    /// What it holds.
    pub text: &'static str,
}

/// Git, jj and the many tools that follow git's ignore files.
pub(super) const GIT: Marker = Marker { file: ".pi-map/.gitignore", text: "*\n" };
/// Cargo's `include` overrides those files, but it passes over any directory that holds a manifest.
const CARGO: Marker =
    Marker { file: ".pi-map/Cargo.toml", text: "# Keeps this folder out of `cargo package`.\n[workspace]\n" };
/// Tools that read an ignore file only in the root still take their settings from the nearest folder.
const ALWAYS: [Marker; 3] = [
    Marker { file: ".pi-map/.npmignore", text: "*\n" },
    Marker {
        file: ".pi-map/.prettierrc.yaml",
        text: "---\n# Keeps Prettier out of this folder.\nrequirePragma: true\n",
    },
    Marker {
        file: ".pi-map/.markdownlint-cli2.yaml",
        text: "---\n# Keeps markdownlint out of this folder.\nignores: [\"**\"]\n",
    },
];

impl Marker {
    /// The markers that `.pi-map/` needs in this project. `is_hidden` unless its team commits the maps.
    pub fn needed(survey: Survey, is_hidden: bool) -> impl Iterator<Item = &'static Self> {
        let has_include =
            Sign::Package(|package| package.ecosystem == Ecosystem::Cargo && package.ships.is_some());
        is_hidden
            .then_some(&GIT)
            .into_iter()
            .chain(has_include.marks(survey, 0).then_some(&CARGO))
            .chain(&ALWAYS)
    }
}

/// Whether `file` is a marker as we wrote it. `read` gives its text, and is called only for a marker's name.
pub fn is_marker(file: &str, read: impl FnOnce() -> Option<String>) -> bool {
    let marker = [&GIT, &CARGO].into_iter().chain(&ALWAYS).find(|marker| marker.file == file);
    marker.is_some_and(|marker| read().is_some_and(|text| text == marker.text))
}
