//! One file's change: how it is shown, checked and made.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use similar::TextDiff;

use crate::{
    disk::{self, Readers},
    error::{Error, Result},
    text,
};

const MAX_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A file of the user's.
    Settings,
    /// A file that is wholly ours.
    Own,
    /// The launcher, which is ours and executable.
    Script,
}

/// A text is `None` where there is no file.
pub(super) struct Change {
    pub path: PathBuf,
    pub kind: Kind,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// The text of the file at `path`, through any symlink.
pub(super) fn read(path: &Path) -> Result<Option<String>> {
    let bytes = match dunce::canonicalize(path).and_then(|real| disk::read_regular(&real, MAX_BYTES)) {
        Err(_) if path.is_symlink() && !path.exists() => {
            return Err(refusal(path, "it is a symlink to nothing"));
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(Error::io(path))?,
    };
    String::from_utf8(bytes).map(Some).map_err(|_| refusal(path, "it is not UTF-8"))
}

pub(super) fn refusal(path: &Path, why: &str) -> Error {
    Error::Config(format!("{}: {why}. Nothing was changed.", path.display()))
}

impl Change {
    pub fn action(&self) -> &'static str {
        match (&self.before, &self.after) {
            (None, _) => "create",
            (_, None) => "delete",
            _ => "change",
        }
    }

    /// The lines that go and come. Settings hold API keys, so no other line is shown.
    pub fn diff(&self) -> String {
        let [before, after] = [&self.before, &self.after]
            .map(|side| text::decode(side.as_deref().unwrap_or_default().as_bytes()));
        let lines = TextDiff::from_lines(&*before, &*after);
        let changed = lines.iter_all_changes().filter(|line| line.tag() != similar::ChangeTag::Equal);
        let shown: String =
            changed.map(|line| format!("  {} {}\n", line.tag(), line.value().trim_end())).collect();
        text::redact(&shown).into_owned()
    }

    /// Fails for a file that its owner has made read-only, which a rename would replace all the same.
    pub fn check(&self) -> Result<()> {
        match fs::metadata(&self.path) {
            Ok(found) if found.permissions().readonly() => Err(refusal(&self.path, "it is read-only")),
            _ => Ok(()),
        }
    }

    pub fn apply(&self) -> Result<()> {
        // The agent may have saved its settings meanwhile.
        if read(&self.path)? != self.before {
            return Err(refusal(&self.path, "it was changed just now"));
        }
        self.put(self.after.as_deref()).map_err(Error::io(&self.path))
    }

    pub fn revert(&self) {
        let _ = self.put(self.before.as_deref());
    }

    /// Replaces what a symlink leads to, so that the link and the file's permissions stay.
    fn put(&self, text: Option<&str>) -> io::Result<()> {
        let Some(text) = text else { return fs::remove_file(&self.path) };
        let target = dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let found = fs::metadata(&target).ok();
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Users add API keys to their settings.
        let readers = if self.kind == Kind::Settings { Readers::OWNER } else { Readers::ALL };
        disk::replace(&target, text.as_bytes(), readers)?;
        #[cfg(unix)]
        if self.kind == Kind::Script {
            return fs::set_permissions(target, std::os::unix::fs::PermissionsExt::from_mode(0o755));
        }
        found.map_or(Ok(()), |found| fs::set_permissions(target, found.permissions()))
    }

    /// Whether there is nothing to do. A script that has lost its executable bit is written again.
    pub fn is_no_op(&self) -> bool {
        #[cfg(unix)]
        if self.kind == Kind::Script && self.after.is_some() {
            let can_run = rustix::fs::access(&self.path, rustix::fs::Access::EXEC_OK).is_ok();
            return can_run && self.before == self.after;
        }
        self.before == self.after
    }
}
