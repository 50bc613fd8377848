//! What the user has answered for each project, and the questions. The answers lie beside the user's config, where a
//! cloned repository cannot put any.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    preloads,
    protocol::{Model, Question},
};
use crate::{
    config::{self, Expansion},
    disk,
    error::{Error, Result},
    hosts::unasked::allows_bundles,
    inject::{Budget, DIGEST_BLOCK_TOKENS},
    llm::Usage,
    project::{InitResult, Project},
    retrieve::Search,
    text::{count, quote},
};

pub(super) const YES: &str = "Yes";
pub(super) const NEVER: &str = "Never here";
pub(super) const NO_SUMMARIES: &str = "No, keep the free descriptions";
pub(super) const SUMMARIES: &str = "Yes, write summaries";

/// The answers for one project.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Choices {
    /// Whether the agent may never map it.
    pub never: bool,
    /// Who writes its summaries.
    pub summaries: Summaries,
}

/// The answer to the offer of summaries.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Summaries {
    #[default]
    Unasked,
    Off,
    /// Consent to send outlines to one model does not cover another.
    By(String),
}

impl Choices {
    pub fn of(root: &Path) -> Self {
        read_all().remove(&*root.to_string_lossy()).unwrap_or_default()
    }

    pub fn change(root: &Path, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut all = read_all();
        let before = all.clone();
        change(all.entry(root.to_string_lossy().into_owned()).or_default());
        all.retain(|_, choices| *choices != Self::default());
        if all == before { Ok(()) } else { write_json(file(), &all) }
    }
}

/// Whether the user has said that the project at `root` is never to be mapped.
pub(super) fn is_refused(root: &Path) -> bool {
    Choices::of(root).never
}

/// Asks for consent to do what the dry run `preview` describes.
pub(super) fn mapping_question(
    project: &Project,
    preview: &InitResult,
    budget: Budget,
    writer: Option<&Model>,
) -> Question {
    let config = &project.config;
    let git = match config.gitignore {
        true => "They go in .pi-map/, and git does not see them.",
        false => "Your config leaves them visible to git.",
    };
    let carried = match config.context_expansion {
        _ if !preloads(config.prompt_injection_mode) => {
            "Requests will carry one short hint, and no map.".to_owned()
        }
        Expansion::Digest => format!(
            "Each request will then carry a map of up to {} tokens.",
            budget.tokens.min(DIGEST_BLOCK_TOKENS)
        ),
        Expansion::Pairs => format!("Each request will then carry maps of up to {} tokens.", budget.tokens),
    };
    let bundles = match allows_bundles(config) {
        true => format!(" Each new task adds up to {} tokens of your source.", Search::new("").budget),
        false => String::new(),
    };
    let summaries = writer
        .map(|model| format!("\n{} writes summaries: {}.", model.name, estimate(&preview.usage, model)));
    let title = format!(
        "Map {}?\nThis writes {}: a .pi-map.index.md and a .pi-map.md for each of {}.\n{git}\n{carried}{bundles}\n/project-map clean undoes it all.{}",
        quote(&project.root.to_string_lossy()),
        count(preview.would_write.unwrap_or_default(), "file"),
        count(preview.directories, "directory"),
        summaries.unwrap_or_default()
    );
    Question::Consent { title, options: [YES, "Not now", NEVER] }
}

/// Offers summaries by `model`, which should take `usage`. The free answer comes first, so Enter spends nothing.
pub(super) fn summaries_question(model: &Model, usage: &Usage, cap: usize) -> Question {
    let title = format!(
        "Have {} write the maps' summaries?\nIt is sent outlines of your files: {}.\nThe cap is {cap} tokens a session. Your answer is kept for this project; /project-map summaries changes it.",
        model.name,
        estimate(usage, model)
    );
    Question::Summaries { title, options: [NO_SUMMARIES, SUMMARIES] }
}

/// Replaces one of the user's own files, or what it is a symlink to.
pub(super) fn write_json(file: Option<PathBuf>, value: &impl Serialize) -> Result<()> {
    let file =
        file.ok_or_else(|| Error::Config("this system has no folder for the user's config".to_owned()))?;
    let file = dunce::canonicalize(&file).unwrap_or(file);
    let json = serde_json::to_string_pretty(value).map_err(|error| Error::Internal(error.to_string()))?;
    (file.parent().map_or(Ok(()), disk::create_private_directory))
        .and_then(|()| disk::replace(&file, (json + "\n").as_bytes(), disk::Readers::ALL))
        .map_err(Error::io(&file))
}

fn estimate(usage: &Usage, model: &Model) -> String {
    let dollars =
        (usage.input_tokens as f64 * model.prices[0] + usage.output_tokens as f64 * model.prices[1]) / 1e6;
    let price =
        if dollars > 0.0 { format!(", ${:.2} at list prices", dollars.max(0.01)) } else { String::new() };
    format!("about {} tokens in {}{price}", usage.tokens(), count(usage.calls, "call"))
}

fn file() -> Option<PathBuf> {
    Some(config::user_file()?.with_file_name("projects.json"))
}

/// A file that cannot be read holds no answers, so the user is asked again.
fn read_all() -> BTreeMap<String, Choices> {
    file().and_then(|file| serde_json::from_slice(&fs::read(file).ok()?).ok()).unwrap_or_default()
}
