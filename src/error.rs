//! Failures of a whole operation. A fault in one file is a listed skip instead.

use std::{io, path::Path};

/// The result of an operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. Each variant has a stable [`Error::code`].
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An argument is missing, mistyped or out of range.
    #[error("{0}")]
    Usage(String),
    /// A config file or setting is wrong.
    #[error("{0}")]
    Config(String),
    /// The root is missing, refused or holds nothing to map.
    #[error("{0}")]
    Root(String),
    /// A path leads out of the root.
    #[error("{0}")]
    OutsideRoot(String),
    /// A named file or symbol is not in the project.
    #[error("{0}")]
    NotFound(String),
    /// The operation needs maps, and there are none.
    #[error("this project has no maps yet; run `project-map init` (in Pi, project_map_init)")]
    NotInitialized,
    /// Input is past a documented limit.
    #[error("{0}")]
    Limit(String),
    /// Reading or writing failed.
    #[error("{path}: {source}")]
    Io {
        /// The file or folder concerned.
        path: String,
        /// What the system said.
        source: io::Error,
    },
    /// Git would not say which files it tracks, so nothing can be written or judged.
    #[error(
        "git failed, so it is unknown which files belong to the project, and nothing was changed or checked. {0}"
    )]
    Git(String),
    /// The process that parses files cannot be started, or keeps being killed.
    #[error("{0}")]
    Parser(String),
    /// A model was asked for and cannot be had.
    #[error("{0}")]
    Llm(String),
    /// The caller cancelled.
    #[error("the operation was aborted")]
    Aborted,
    /// A bug of ours, caught before it reached the host.
    #[error("internal error: {0}")]
    Internal(String),
}

/// Why the cache failed a read or a write. Facts load behind plain field access, so this unwinds, as a cancellation
/// does in rust-analyzer, to where the operation can be started again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CacheFault {
    /// What was there is gone or damaged.
    #[error("it changed during the operation; run that again")]
    Lost,
    /// It is locked, full or read-only.
    #[error("it cannot be written, and nor can a temporary file")]
    Unavailable,
}

impl CacheFault {
    /// Unwinds with it. No panic message is printed.
    pub fn raise<T>(self) -> T {
        std::panic::resume_unwind(Box::new(self))
    }

    /// Runs `work`, and catches the fault that it raises.
    pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Self> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
            .map_err(|payload| *payload.downcast().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl From<CacheFault> for Error {
    fn from(fault: CacheFault) -> Self {
        Self::io("the cache")(io::Error::other(fault))
    }
}

impl Error {
    /// Wraps an I/O error with its path, for `map_err`.
    pub fn io(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.as_ref().display().to_string(), source }
    }

    /// The code that programs may match on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Usage(_) => "USAGE",
            Self::Config(_) => "CONFIG",
            Self::Root(_) => "BAD_ROOT",
            Self::OutsideRoot(_) => "OUTSIDE_ROOT",
            Self::NotFound(_) => "NOT_FOUND",
            Self::NotInitialized => "NOT_INITIALIZED",
            Self::Limit(_) => "LIMIT",
            Self::Io { .. } => "IO",
            Self::Git(_) => "GIT",
            Self::Parser(_) => "PARSER",
            Self::Llm(_) => "LLM",
            Self::Aborted => "ABORTED",
            Self::Internal(_) => "INTERNAL",
        }
    }
}

/// Runs `work`, and turns a panic into [`Error::Internal`].
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| CacheFault::catch(work)?)).unwrap_or_else(
        |payload| {
            let message = payload.downcast_ref::<String>().map(String::as_str);
            let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or("panic");
            Err(Error::Internal(message.to_owned()))
        },
    )
}
