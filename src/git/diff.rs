//! The files of the work tree that may differ from a revision, with what they held then.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::Stdio,
};

use super::{Repository, run};
use crate::{
    error::{Error, Result},
    text::{self, path},
};

/// A file that may differ. Git has judged by its stamp alone, so that no filter of the repository's is run.
pub struct Difference {
    /// From the folder that was asked about.
    pub path: String,
    /// The id of its earlier content. `None` if it had none.
    pub blob: Option<String>,
}

impl Repository {
    /// The tracked files under `folder` that may differ from `revision`. `main...` stands for where this branch left it.
    pub fn differences(&self, revision: &str, folder: &str) -> Result<Vec<Difference>> {
        let ask = |arguments: &[&str]| run(self.command().args(arguments));
        let id_of = |name: &str| {
            ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
        };
        let line = |bytes: Vec<u8>| text::decode(&bytes).trim().to_owned();
        let (name, range) = revision.split_once("..").unwrap_or((revision, ""));
        let shown = text::safe_line(revision, 100);
        if !matches!(range.trim_start_matches('.'), "" | "HEAD") {
            return Err(Error::Usage(format!(
                "a diff ends at the work tree, so give only the revision that {shown} starts from"
            )));
        }
        let unknown = |_| Error::NotFound(format!("git knows no commit called {shown}"));
        let mut commit = id_of(name).map(line).map_err(unknown)?;
        if range.starts_with('.') {
            commit = ask(&["merge-base", &commit, "HEAD"]).map(line).map_err(unknown)?;
        }
        let listing =
            ask(&["diff-index", "--raw", "-z", "--no-renames", "--ignore-submodules", &commit, "--"]);
        let listing = listing.map_err(|complaint| {
            Error::Usage(format!("git could not list what differs from {shown}. {complaint}"))
        })?;
        let listing = String::from_utf8_lossy(&listing);
        let fields: Vec<_> = listing.split('\0').collect();
        let difference = |&[header, file]: &[&str; 2]| {
            // The header is `:mode mode id id status`, the earlier side first. Modes from 100000 are regular files.
            let blob = header.split(' ').nth(2).filter(|_| header.starts_with(":100"));
            Some(Difference { path: path::strip(file, folder)?.to_owned(), blob: blob.map(String::from) })
        };
        Ok(fields.as_chunks().0.iter().filter_map(difference).collect())
    }

    /// Hands `take` the position and the bytes of each of `blobs` that git has, and that is no longer than `max_bytes`.
    pub fn read_blobs(
        &self,
        blobs: &[&str],
        max_bytes: u64,
        mut take: impl FnMut(usize, Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let mut command = self.command();
        let mut child = command
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(Error::io("git"))?;
        let (mut input, output) =
            (child.stdin.take().expect("it is piped"), child.stdout.take().expect("it is piped"));
        let mut output = BufReader::new(output);
        let mut next = |blob: &str| {
            let mut header = String::new();
            writeln!(input, "{blob}")?;
            output.read_line(&mut header)?;
            let Some(length) = header.rsplit(' ').next().and_then(|it| it.trim().parse::<u64>().ok()) else {
                return Ok(None);
            };
            // A line end follows the content.
            let (mut content, mut bytes) = (output.by_ref().take(length + 1), Vec::new());
            match length <= max_bytes {
                true => content.read_to_end(&mut bytes).map(|_| bytes.pop().map(|_| bytes)),
                false => std::io::copy(&mut content, &mut std::io::sink()).map(|_| None),
            }
        };
        let outcome = blobs.iter().enumerate().try_for_each(|(position, blob)| {
            next(blob).map_err(Error::io("git"))?.map_or(Ok(()), |bytes| take(position, bytes))
        });
        drop(input);
        let _ = child.wait();
        outcome
    }
}
