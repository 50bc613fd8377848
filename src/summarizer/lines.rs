//! The format of `.pi-map/summaries.jsonl`: a version, then one sorted line an item.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::summary::Summary;
use crate::{
    error::{Error, Result},
    text,
};

/// Where model text is kept, from the root.
pub const SUMMARIES_FILE: &str = ".pi-map/summaries.jsonl";
/// How that file's first line begins.
pub const SUMMARIES_OPENING: &str = "{\"version\":";
/// A larger [`SUMMARIES_FILE`] is not read.
pub const MAX_SUMMARIES_BYTES: u64 = 256 << 20;

/// A new field needs no new version, so that a team can share the file across releases.
const VERSION: u64 = 1;
/// Several times the longest line that we write.
const MAX_LINE_BYTES: usize = 32 << 10;

/// One item's line. Teams commit the file, so nothing in it is trusted until [`Summary::checked`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Line {
    /// As [`super::Item::path`].
    pub path: String,
    /// The item's prompt hash when the summary was written.
    pub hash: String,
    /// Its source hash when the summary was last known to hold. Release 0.1.0 writes none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(flatten)]
    pub summary: Summary,
}

/// Of one path's `lines`, that which holds for a subject with these hashes.
pub(super) fn current(
    lines: &[Line],
    source_hash: Option<String>,
    prompt_hash: impl FnOnce() -> Option<String>,
) -> Option<&Line> {
    if let [only @ Line { source: None, .. }] = lines {
        // It would be believed whatever its prompt hash, which takes the whole outline to make.
        return Some(only);
    }
    let by_prompt = || prompt_hash().and_then(|hash| lines.iter().find(|line| line.hash == hash));
    // Without a source hash, a changed file cannot be told from a changed parser, so the line is believed.
    let is_unjudged = |line: &&Line| lines.iter().all(|same| same.hash != line.hash || same.source.is_none());
    (lines.iter().find(|line| line.source.is_some() && line.source == source_hash))
        .or_else(by_prompt)
        .or_else(|| lines.iter().find(is_unjudged))
}

/// The lines in `bytes`, sorted. Both sides of a merge conflict are kept, and what is not a line is passed over.
pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for line in text::decode(bytes).lines().filter(|line| line.len() <= MAX_LINE_BYTES) {
        if let Ok(line) = serde_json::from_str::<Line>(line) {
            lines.push(line);
        } else if let Ok(header) = serde_json::from_str::<Value>(line)
            && let Some(version) = header["version"].as_u64().filter(|&version| version > VERSION)
        {
            return Err(Error::Config(format!(
                "{SUMMARIES_FILE} has format version {version}, and this release reads only version {VERSION}; \
                 upgrade pi-project-map"
            )));
        }
    }
    lines.sort_unstable();
    lines.dedup();
    Ok(lines)
}

/// The file that holds `lines`, which are sorted.
pub(super) fn render(lines: &[Line]) -> String {
    let lines = lines.iter().filter_map(|line| serde_json::to_string(line).ok());
    lines.fold(format!("{SUMMARIES_OPENING}{VERSION}}}\n"), |file, line| file + &line + "\n")
}
