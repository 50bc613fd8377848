//! Which project a call is about. Agents move between work trees, and leave their servers where they started.
//!
//! Nothing is remembered between calls, since subagents in different work trees share one server.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    config::Settings,
    error::{Error, Result},
    git::Repository,
    project::{Project, Request, check_root, find_root, has_root_pair},
    text,
};

/// The argument in which an agent says where it is.
pub(super) const CWD: &str = "cwd";
/// How many absolute paths of one call are looked at. A query may hold thousands.
const MAX_PATHS: usize = 32;

/// A project's root, and where relative paths start.
#[derive(Clone, PartialEq)]
pub(super) struct Place {
    root: PathBuf,
    base: PathBuf,
}

impl Place {
    /// The place that the server was started for: `root`, or else the project around the working directory.
    /// `None` in a folder that can be no project, such as `/`.
    pub fn at_start(root: Option<&Path>) -> Option<Self> {
        let working_directory = dunce::canonicalize(".").ok();
        let Some(root) = root else { return Self::around(&working_directory?) };
        // A root that is wrong stays the server's root, so that each call says what is wrong with it.
        let root = dunce::canonicalize(root).unwrap_or_else(|_| root.to_owned());
        Some(Self::within(root, working_directory))
    }

    /// The project around `directory`, or else that folder itself.
    pub fn around(directory: &Path) -> Option<Self> {
        let base = dunce::canonicalize(directory).ok()?;
        Some(Self { root: check_root(&find_root(&base)).ok()?, base })
    }

    /// The place for `request`. `homes` are the projects that the server was started for or the client names.
    /// It is one of them, perhaps in another work tree, or with no `homes` any repository or mapped project.
    pub fn of_call(homes: &[Self], cwd: Option<&str>, request: &Request) -> Result<Self> {
        if let Some(cwd) = cwd {
            let folder = working_directory(homes, cwd)?;
            let place = Self::served(homes, &folder).ok_or_else(|| out_of_reach(homes, cwd))?;
            return Ok(Self::within(place.root, Some(folder)));
        }
        // A pasted stack trace may name any library, so a query never chooses among all projects.
        let pasted = match request {
            Request::Retrieve { query, .. } if !homes.is_empty() => query.as_str(),
            _ => "",
        };
        let words = pasted.split(|c: char| c.is_whitespace() || "\"'`()".contains(c));
        let paths = path_arguments(request).into_iter().chain(words).filter(|path| is_local_absolute(path));
        let followed =
            paths.take(MAX_PATHS).find_map(|path| Self::served(homes, &folder_of(Path::new(path))?));
        match (followed, homes.first()) {
            (Some(place), None) => Ok(Self::within(place.root, None)),
            (Some(place), _) => Ok(place),
            (None, Some(home)) => Ok(home.clone()),
            (None, None) => Err(Error::Root(format!(
                "this server was started outside any project. Call again with `{CWD}`, the absolute path of your \
                 working directory"
            ))),
        }
    }

    /// The project here, with its config as it is now.
    pub fn open(&self) -> Result<Project> {
        Ok(Project { base: self.base.clone(), ..Project::open(Some(&self.root), &Settings::new())? })
    }

    /// The line that names the root. `may_be_elsewhere` says that the agent has not told where it is.
    pub fn note(&self, may_be_elsewhere: bool) -> String {
        let has_work_trees =
            || Repository::around(&self.root).is_some_and(|it| it.common_dir.join("worktrees").is_dir());
        let hint =
            (may_be_elsewhere && has_work_trees()).then(|| format!(" (in another worktree, pass {CWD})"));
        format!("Root: {}{}", text::quote(&self.root.to_string_lossy()), hint.unwrap_or_default())
    }

    /// Whether [`Project::root_note`] has something to say here.
    pub fn is_named_by_answers(&self) -> bool {
        self.base != self.root
    }

    fn within(root: PathBuf, base: Option<PathBuf>) -> Self {
        Self { base: base.filter(|base| base.starts_with(&root)).unwrap_or_else(|| root.clone()), root }
    }

    /// The place for `folder`, if a server with these `homes` may answer for it.
    fn served(homes: &[Self], folder: &Path) -> Option<Self> {
        if homes.is_empty() {
            return Self::around(folder)
                .filter(|it| it.root.join(".git").exists() || has_root_pair(&it.root));
        }
        homes
            .iter()
            .filter_map(|home| home.in_work_tree_of(folder))
            .max_by_key(|it| folder.starts_with(&it.root))
    }

    /// This place as it lies in the work tree that holds `folder`, if that is one of our repository's.
    fn in_work_tree_of(&self, folder: &Path) -> Option<Self> {
        let Some(ours) = Repository::around(&self.root) else {
            return folder.starts_with(&self.root).then(|| self.clone());
        };
        let is_ours =
            |other: &Repository| other.top == ours.top || other.is_sibling_of(&ours) && is_registered(other);
        let theirs = folder.ancestors().filter_map(Repository::at).find(is_ours)?;
        // On another branch the same folder may be a symlink to anywhere.
        let counterpart = |path: &Path| {
            let path = dunce::canonicalize(theirs.top.join(path.strip_prefix(&ours.top).ok()?)).ok()?;
            path.starts_with(&theirs.top).then_some(path)
        };
        Some(Self::within(
            counterpart(&self.root).unwrap_or_else(|| theirs.top.clone()),
            counterpart(&self.base),
        ))
    }
}

/// The real folder that the argument `cwd` names.
fn working_directory(homes: &[Place], cwd: &str) -> Result<PathBuf> {
    let path = homes.first().map_or(PathBuf::from(cwd), |home| home.base.join(cwd));
    let folder = Some(path).filter(|path| path.is_absolute()).and_then(|it| dunce::canonicalize(it).ok());
    folder.filter(|folder| folder.is_dir()).ok_or_else(|| {
        Error::Root(format!(
            "`{CWD}` must be the absolute path of a folder, and {} is none",
            text::quote(cwd)
        ))
    })
}

/// Network shares are left out, since even a `stat` there would contact their host.
fn is_local_absolute(path: &str) -> bool {
    Path::new(path).is_absolute() && !path.starts_with(r"\\") && !path.starts_with("//")
}

fn path_arguments(request: &Request) -> Vec<&str> {
    match request {
        Request::Outline { file: path } | Request::Pair { directory: path } => vec![path],
        Request::Patch { files, .. } => files.iter().map(String::as_str).collect(),
        Request::Impact(inquiry) => inquiry.targets.iter().chain(&inquiry.to).map(String::as_str).collect(),
        _ => Vec::new(),
    }
}

/// The nearest real folder at or above `path`, which may be a deleted file or end in `:line`.
fn folder_of(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path.ancestors().find(|folder| folder.is_dir())?).ok()
}

/// Whether the repository knows this work tree. Any folder can hold a `.git` that points to it, as a copy does.
fn is_registered(tree: &Repository) -> bool {
    let dot_git = tree.top.join(".git");
    let back = fs::read_to_string(tree.git_dir.join("gitdir")).map(|back| tree.git_dir.join(back.trim_end()));
    dot_git.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) && tree.git_dir == tree.common_dir
        || back.and_then(dunce::canonicalize).is_ok_and(|back| back == dot_git)
}

fn out_of_reach(homes: &[Place], cwd: &str) -> Error {
    let cwd = text::quote(cwd);
    match homes.first() {
        Some(home) => Error::OutsideRoot(format!(
            "{cwd} is in no work tree of the project that this server maps, {}",
            text::quote(&home.root.to_string_lossy())
        )),
        None => Error::Root(format!("{cwd} is in no git repository and no mapped project")),
    }
}
