//! What host and child say to each other.
//!
//! The child starts with [`GREETING`], then answers each [`Request`] with an `Extraction`. Both travel as frames:
//! a length, then postcard. An empty frame is a heartbeat. A child that gives up says why by its exit code.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use crate::model::Flaw;

/// The argument that makes the executable a parser process.
pub const CHILD_ARGUMENT: &str = "--parser-process";

/// Postcard describes no fields, so both ends must be built from the same code.
pub const GREETING: &str = concat!("project-map parser ", env!("CACHE_FORMAT"), "\n");

const LENGTH_BYTES: usize = size_of::<u32>();
pub const HEARTBEAT: [u8; LENGTH_BYTES] = [0; LENGTH_BYTES];

/// One file to extract.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Request<'a> {
    pub path: &'a str,
    #[serde(with = "serde_bytes")]
    pub bytes: &'a [u8],
    /// The cap on what the child allocates for it.
    pub memory_bytes: usize,
    /// Why an earlier child died of it. Such a file is only indexed for search.
    pub flaw: Option<Flaw>,
}

/// Why a child ends itself. The values are exit codes.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Exit {
    /// The host closed the pipes, or died.
    HostGone = 0,
    /// The system refused memory or a thread, which says nothing about the file.
    Starved = 90,
    MemoryLimit = 91,
    TimeLimit = 92,
    Crashed = 93,
}

/// The exit codes that blame the file. No signal from outside leads to one of these.
const VERDICTS: [(u32, Flaw); 7] = [
    (Exit::MemoryLimit as u32, Flaw::MemoryLimit),
    (Exit::TimeLimit as u32, Flaw::TimeLimit),
    (Exit::Crashed as u32, Flaw::ParserCrashed),
    // Windows ends a process with its exception: access violation, illegal instruction, stack overflow, abort.
    (0xC000_0005, Flaw::ParserCrashed),
    (0xC000_001D, Flaw::ParserCrashed),
    (0xC000_00FD, Flaw::ParserCrashed),
    (0xC000_0409, Flaw::ParserCrashed),
];

/// What a child's exit `code` says of the file that it had.
pub fn verdict(code: i32) -> Option<Flaw> {
    VERDICTS.iter().find(|(known, _)| *known == code.cast_unsigned()).map(|&(_, flaw)| flaw)
}

/// `message` as a frame, in one piece so that it takes one write.
pub fn frame(message: &impl Serialize) -> Vec<u8> {
    let mut frame = postcard::to_extend(message, vec![0; LENGTH_BYTES]).expect("plain data always encodes");
    let length = (frame.len() - LENGTH_BYTES) as u32;
    frame[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
    frame
}

/// The content of the next frame.
pub fn read_frame(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; LENGTH_BYTES];
    input.read_exact(&mut length)?;
    let mut content = vec![0; u32::from_le_bytes(length) as usize];
    input.read_exact(&mut content)?;
    Ok(content)
}
