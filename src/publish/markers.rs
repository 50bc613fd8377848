//! The files in `.pi-map/` that turn tools away from it. They go wherever the folder goes, and touch nothing of the
//! user's.

use super::{
    Habits,
    habits::Habit::{Eleventy, EslintOnMarkdown, NewEslint, OldEslint},
    hazards::Sign::{Holds, Package},
};
use crate::{model::Ecosystem, snapshot::Snapshot};

/// One such file.
pub struct Marker {
    /// From the root.
    pub file: &'static str,
    /// What it holds. A file with other text is not known for ours, so a release must not change this.
    pub text: &'static str,
    is_needed: fn(&Snapshot, &Habits) -> bool,
}

/// Git, jj and the many tools that follow git's ignore files.
pub(super) const GIT: Marker = Marker { file: ".pi-map/.gitignore", text: "*\n", is_needed: |_, _| true };

/// Tools that read an ignore file only in the root still take their settings from the nearest folder.
const MARKERS: &[Marker] = &[
    GIT,
    Marker { file: ".pi-map/.npmignore", text: "*\n", is_needed: |_, _| true },
    // Yarn 1 packs the emptied folder unless a pattern matches no name at all.
    Marker {
        file: ".pi-map/.yarnignore",
        text: "**\n",
        is_needed: |snapshot, _| Holds("package.json").marks(snapshot, 0),
    },
    // Cargo's `include` overrides ignore files, but it passes over any directory that holds a manifest.
    Marker {
        file: ".pi-map/Cargo.toml",
        text: "# Keeps this folder out of `cargo package`.\n[workspace]\n",
        is_needed: |snapshot, _| {
            Package(|package| package.ecosystem == Ecosystem::Cargo && package.ships.is_some())
                .marks(snapshot, 0)
        },
    },
    // Its parser for JSON takes every file to have the pragma, so all are read as YAML.
    Marker {
        file: ".pi-map/.prettierrc.yaml",
        text: "---\n# Keeps Prettier out of this folder.\nrequirePragma: true\nparser: yaml\n",
        is_needed: |_, _| true,
    },
    Marker {
        file: ".pi-map/.markdownlint-cli2.yaml",
        text: "---\n# Keeps markdownlint out of this folder.\nignores: [\"**\"]\n",
        is_needed: |_, _| true,
    },
    // On one short line, since Biome 1 does not obey it, and checks its form.
    Marker {
        file: ".pi-map/biome.json",
        text: "{ \"root\": false, \"files\": { \"includes\": [\"!**\"] } }\n",
        is_needed: |snapshot, _| Holds("package.json biome.json .biome.json").marks(snapshot, 0),
    },
    Marker {
        file: ".pi-map/eslint.config.mjs",
        text: "// Keeps ESLint out of this folder.\nexport default [{ ignores: [\"**\"] }];\n",
        is_needed: |_, habits| {
            habits.has(NewEslint) || habits.has(EslintOnMarkdown) && !habits.has(OldEslint)
        },
    },
    // Eleventy needs no config, so nothing need give it away. This line is too long for Biome 1.
    Marker {
        file: ".pi-map/.pi-map.11tydata.json",
        text: "{ \"permalink\": false, \"eleventyExcludeFromCollections\": true, \"templateEngineOverride\": false }\n",
        is_needed: |snapshot, habits| habits.has(Eleventy) || !Holds("biome.json").marks(snapshot, 0),
    },
];

impl Marker {
    /// The markers that `.pi-map/` needs in this project. `is_hidden` unless its team commits the maps.
    pub fn needed(snapshot: &Snapshot, habits: &Habits, is_hidden: bool) -> Vec<&'static Self> {
        let is_needed =
            |marker: &&Self| (marker.is_needed)(snapshot, habits) && (is_hidden || marker.file != GIT.file);
        MARKERS.iter().filter(is_needed).collect()
    }
}

/// Whether `file` is a marker as we wrote it. `read` gives its text, and is called only for a marker's name.
pub fn is_marker(file: &str, read: impl FnOnce() -> Option<String>) -> bool {
    let marker = MARKERS.iter().find(|marker| marker.file == file);
    marker.is_some_and(|marker| read().is_some_and(|text| text == marker.text))
}
