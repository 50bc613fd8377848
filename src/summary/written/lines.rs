//! The format of `.pi-map/summaries.jsonl`: a version, then one sorted line an item.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{SUMMARIES_FILE, SUMMARIES_OPENING, summary::Summary};
use crate::{
    error::{Error, Result},
    text,
};

const VERSION: u64 = 1;
/// Several times the longest line that we write.
const MAX_LINE_BYTES: usize = 32 << 10;

/// One item's line. Teams commit the file, so nothing in it is trusted until [`Summary::checked`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Line {
    /// As [`super::Item::path`].
    pub path: String,
    /// The item's key when the summary was written.
    pub hash: String,
    #[serde(flatten)]
    pub summary: Summary,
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
