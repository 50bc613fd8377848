//! The facade that every host calls. Each operation first brings the facts that it needs up to date.

mod baseline;
mod fitting;
mod impact;
mod inject;
mod maintain;
mod outline;
mod report;
mod request;
mod results;
mod retrieve;
mod root;
mod site;
mod status;
mod summarize;
mod sweep;
mod unparsed;
mod view;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

pub use baseline::Baseline;
pub use outline::{OutlineImport, OutlineLoss, OutlineResult, OutlineSymbol};
pub use report::Report;
pub use request::{Answer, Arguments, Request};
pub use results::{CleanResult, InitResult, PatchMode, PatchResult, PatchSize, ValidateResult};
pub use root::{check as check_root, find_root, has_root_pair};
pub use status::{PairResult, StatusResult};
pub use sweep::STACK_BYTES;
pub use unparsed::UnparsedLanguage;
pub use view::{Scene, ViewResult};

use crate::{
    config::{Config, Settings},
    error::{Error, Result},
    llm::Llm,
    model::Control,
};

/// One caller's handle on a project. It is cheap: what is worth keeping between calls is shared by root.
#[derive(Clone)]
pub struct Project {
    /// The root, absolute and free of symlinks.
    pub root: PathBuf,
    /// Where relative path arguments start.
    pub base: PathBuf,
    /// The settings in force.
    pub config: Config,
    /// Abort and progress.
    pub control: Control,
    /// The model that the host supplies, if any.
    pub llm: Option<Arc<dyn Llm>>,
    /// What the running operation has to say beside its result. Clones share it.
    pub notices: Arc<Mutex<Vec<String>>>,
}

impl Project {
    /// Opens the project at exactly `root`, or else the one around the working directory.
    /// Path arguments start at the root.
    pub fn open(root: Option<&Path>, options: &Settings) -> Result<Self> {
        let root = match root {
            Some(root) => root::check(root)?,
            None => root::check(&find_root(&std::env::current_dir().map_err(Error::io("."))?))?,
        };
        sweep::start_workers();
        Ok(Self {
            config: Config::load(&root, options)?,
            base: root.clone(),
            root,
            control: Control::default(),
            llm: None,
            notices: Arc::default(),
        })
    }

    /// Adds `notice` to the answer, once.
    fn notify(&self, notice: String) {
        let mut notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    /// Opens the project around `directory`, where path arguments then start.
    pub fn around(directory: &Path, options: &Settings) -> Result<Self> {
        let base = dunce::canonicalize(directory).map_err(Error::io(directory))?;
        Ok(Self { base: base.clone(), ..Self::open(Some(&find_root(&base)), options)? })
    }
}
