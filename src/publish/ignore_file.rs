//! Adds a marked block of lines to an ignore file, and takes it back byte for byte.

use std::{fs, path::PathBuf};

use memchr::memmem;

use crate::{
    disk::{self, Readers},
    error::{Error, Result},
    text,
};

pub(super) const MAX_FILE_BYTES: u64 = 16 << 20;

/// One ignore file, and what marks our lines in it.
pub(super) struct IgnoreFile {
    pub base: PathBuf,
    /// From `base`.
    pub file: &'static str,
    pub lines: &'static [&'static str],
    /// What ends the comment above them, where several projects share the file.
    pub owner: String,
}

impl IgnoreFile {
    /// Adds our block, unless its lines are there or it `waits`. Says whether the file changed.
    pub fn add(&self, waits: impl FnOnce() -> bool) -> Result<bool> {
        let old = self.read()?;
        let bytes = old.as_deref().unwrap_or_default();
        if self.is_covered(bytes) || waits() {
            return Ok(false);
        }
        let newline = if memmem::find(bytes, b"\r\n").is_some() { "\r\n" } else { "\n" };
        let block = self.block(old.is_none(), newline);
        // A file that ends without a newline still does afterwards, which is how `remove` knows.
        let addition =
            if bytes.is_empty() || bytes.ends_with(b"\n") { [&block, newline] } else { [newline, &block] };
        self.write(&[bytes, addition.concat().as_bytes()].concat()).map(|()| true)
    }

    /// Takes our block out, unless it `stays`. Says whether the file changed.
    pub fn remove(&self, stays: impl FnOnce() -> bool) -> Result<bool> {
        let Ok(Some(mut bytes)) = self.read() else { return Ok(false) };
        let Some((start, is_created, newline)) = self.find_block(&bytes).filter(|_| !stays()) else {
            return Ok(false);
        };
        match start + self.block(is_created, newline).len() {
            end if end == bytes.len() => bytes.truncate(start.saturating_sub(newline.len())),
            end => drop(bytes.drain(start..end + newline.len())),
        }
        if is_created && bytes.is_empty() {
            disk::remove(&self.base, self.file)
        } else {
            self.write(&bytes)
        }?;
        Ok(true)
    }

    /// Whether `bytes` have our block, or the same lines by the user's own hand.
    pub fn is_covered(&self, bytes: &[u8]) -> bool {
        let text = text::decode(bytes);
        self.find_block(bytes).is_some()
            || !text.contains("by pi-project-map")
                && self.lines.iter().all(|&ours| text.lines().any(|line| line == ours))
    }

    fn block(&self, is_created: bool, newline: &str) -> String {
        let verb = if is_created { "Created" } else { "Added" };
        format!("# {verb} by pi-project-map{}{newline}{}", self.owner, self.lines.join(newline))
    }

    /// Where our block starts, whether we created the file for it, and its line end.
    pub fn find_block(&self, bytes: &[u8]) -> Option<(usize, bool, &'static str)> {
        [(false, "\n"), (true, "\n"), (false, "\r\n"), (true, "\r\n")].into_iter().find_map(
            |(is_created, newline)| {
                let block = self.block(is_created, newline);
                let start = memmem::find(bytes, block.as_bytes())?;
                let after = &bytes[start + block.len()..];
                (after.is_empty() || after.starts_with(newline.as_bytes()))
                    .then_some((start, is_created, newline))
            },
        )
    }

    pub fn read(&self) -> Result<Option<Vec<u8>>> {
        disk::read(&self.base, self.file, MAX_FILE_BYTES).map_err(with_remedy)
    }

    fn write(&self, bytes: &[u8]) -> Result<()> {
        let target = self.base.join(self.file);
        let permissions = fs::metadata(&target).map(|metadata| metadata.permissions());
        disk::write(&self.base, self.file, bytes, Readers::ALL).map_err(with_remedy)?;
        permissions.map_or(Ok(()), |old| fs::set_permissions(&target, old)).map_err(Error::io(self.file))
    }
}

fn with_remedy(error: Error) -> Error {
    let Error::Io { path, source } = error else { return error };
    let message = format!("{source}; to map without hiding the maps, set \"gitignore\": false");
    Error::Io { path, source: std::io::Error::new(source.kind(), message) }
}
