//! Reads an agent's own record of a session. None is a published format, so whatever does not fit is passed over.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::Path,
};

use memchr::memmem;
use serde_json::Value;

use crate::hosts::agents::Transcript;

/// Only so much of its end is read.
const MAX_BYTES: u64 = 2 << 20;

/// The whole lines at the end of a transcript.
pub(super) struct Tail {
    format: &'static Transcript,
    /// Where `bytes` start in the file.
    start: u64,
    bytes: Vec<u8>,
}

impl Tail {
    /// What the regular file at `path` holds from the offset `from`.
    pub fn read(format: &'static Transcript, path: &Path, from: u64) -> Option<Self> {
        let length = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
        let start = from.clamp(length.saturating_sub(MAX_BYTES), length);
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
        file.seek(SeekFrom::Start(start)).ok()?;
        file.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
        bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |last| last + 1));
        Some(Self { format, start, bytes })
    }

    /// Where the next line will start.
    pub fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// The offset in the file of the last compaction.
    pub fn compaction(&self) -> Option<u64> {
        memmem::rfind(&self.bytes, self.format.compaction.as_bytes()).map(|at| self.start + at as u64)
    }

    /// What the agent has said and read since the last compaction.
    pub fn conversation(&self) -> String {
        let recent = &self.bytes[self.compaction().map_or(0, |at| (at - self.start) as usize)..];
        let mut text = String::new();
        for line in recent.split(|&byte| byte == b'\n') {
            let Ok(record) = serde_json::from_slice::<Value>(line) else { continue };
            let rules = self.format.texts.iter();
            let rules = rules.filter(|(key, value, _)| record.pointer(key).is_some_and(|it| it == value));
            rules.filter_map(|(.., place)| record.pointer(place)).for_each(|it| add_strings(it, &mut text));
        }
        text
    }
}

fn add_strings(value: &Value, text: &mut String) {
    match value {
        Value::String(string) => text.extend([string, "\n"]),
        Value::Array(items) => items.iter().for_each(|item| add_strings(item, text)),
        Value::Object(fields) => {
            let content = fields.iter().filter(|(name, _)| *name != "type");
            content.for_each(|(_, field)| add_strings(field, text));
        }
        _ => {}
    }
}
