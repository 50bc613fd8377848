//! The picture: one offline HTML page with a treemap of the project.
//!
//! Repository text enters the page only as JSON, and the script only ever shows it as text. The page's policy
//! lets nothing run or load but the script and the style whose hashes it names.

mod layout;
mod nodes;
mod symbols;
mod uses;
mod weights;
mod wording;

use base64::{Engine, engine::general_purpose::STANDARD};
use sha2::{Digest, Sha256};

use crate::project::Scene;

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/style.css");

/// The script's modules, each after those that it imports. They become one, so their imports are dropped:
/// each import must fit on a line, and no two modules may declare the same name.
const MODULES: [&str; 12] = [
    include_str!("page/project.mjs"),
    include_str!("page/relations.mjs"),
    include_str!("page/search.mjs"),
    include_str!("page/address.mjs"),
    include_str!("page/lettering.mjs"),
    include_str!("page/tiles.mjs"),
    include_str!("page/paint.mjs"),
    include_str!("page/elements.mjs"),
    include_str!("page/panel.mjs"),
    include_str!("page/stage.mjs"),
    include_str!("page/theme.mjs"),
    include_str!("page/main.mjs"),
];

/// The page for `scene`.
pub(super) fn draw(scene: &Scene) -> String {
    // Going by lines also drops a CRLF checkout's `\r`, which a browser would not hash.
    let lines = |source: &'static str| source.lines().filter(|line| !line.starts_with("import "));
    let script = MODULES.into_iter().flat_map(lines).collect::<Vec<_>>().join("\n");
    let style = lines(STYLE).collect::<Vec<_>>().join("\n");
    let hash = |source: &str| format!("'sha256-{}'", STANDARD.encode(Sha256::digest(source)));
    let policy = format!(
        "default-src 'none'; script-src {}; style-src {}; img-src data:; base-uri 'none'; form-action 'none'; \
         require-trusted-types-for 'script'",
        hash(&script),
        hash(&style)
    );
    // Without `<`, no text can end the element that holds it.
    let data = serde_json::to_string(&nodes::Picture::new(scene)).unwrap_or_default().replace('<', "\\u003c");
    // The data goes in last, so that no text in it is taken for a slot.
    [("{policy}", policy), ("{style}", style), ("{script}", script), ("{data}", data)]
        .iter()
        .fold(TEMPLATE.replace('\r', ""), |page, (slot, text)| page.replacen(slot, text, 1))
}
