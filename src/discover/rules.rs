//! Git's ignore rules, as they stand in one directory.

use std::{
    fmt::Display,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::SystemTime,
};

use dashmap::DashMap;
use ignore::{
    Match,
    gitignore::{Gitignore, Glob},
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::pattern;
use crate::{
    disk::{self, Stamp},
    error::{Error, Result},
    git::{self, Repository, Tracked},
    model::{INDEX_FILE, MAP_FILE},
    text::{self, path},
};

const MAX_IGNORE_FILE_BYTES: u64 = 1 << 20;
const MAX_REMEMBERED_MATCHERS: usize = 4096;

/// What one walk learnt that the next can reuse.
#[derive(Default)]
pub struct Memo {
    /// By the hash of their patterns.
    matchers: DashMap<u64, Arc<Gitignore>>,
    /// By index file, with the version of its stamp.
    tracked: DashMap<PathBuf, (Option<u64>, Tracked)>,
}

impl Memo {
    /// The matcher for `patterns`, which takes paths relative to their directory. `origin` says whose they are.
    pub(super) fn matcher(
        &self,
        patterns: &str,
        ignores_case: bool,
        origin: impl Display,
    ) -> Result<Arc<Gitignore>> {
        if self.matchers.len() > MAX_REMEMBERED_MATCHERS {
            self.matchers.clear();
        }
        let build = || {
            pattern::matcher(patterns, ignores_case).map(Arc::new).ok_or_else(|| {
                Error::Limit(format!(
                    "{origin} has too many wildcards to compile, so what it ignores is unknown"
                ))
            })
        };
        let entry = self.matchers.entry(xxh3_64_with_seed(patterns.as_bytes(), ignores_case.into()));
        Ok(entry.or_try_insert_with(build)?.clone())
    }

    /// The paths that `repository` tracks. Git is asked only when its index has changed.
    fn tracked(&self, repository: &Repository) -> Result<Tracked, String> {
        let index = repository.git_dir.join("index");
        let now = SystemTime::now();
        let stamp = match fs::metadata(&index) {
            Err(error) if disk::is_absent(&error) => return Ok(Tracked::empty()),
            metadata => metadata.map(|metadata| Stamp::new(&metadata, now)).unwrap_or_default(),
        };
        if let Some(known) = self.tracked.get(&index).filter(|known| stamp.vouches_for(known.0)) {
            return Ok(known.1.clone());
        }
        let tracked = repository.tracked()?;
        self.tracked.insert(index, (stamp.version, tracked.clone()));
        Ok(tracked)
    }
}

/// The ignore files in force in a directory, and the repository that it belongs to.
#[derive(Clone)]
pub(super) struct Rules {
    scope: Arc<Scope>,
    innermost: Option<Arc<Layer>>,
}

/// One repository, or the file system outside any.
struct Scope {
    repository: Option<Repository>,
    /// The path from the scope's top to the root, for the scope that holds the root.
    above_root: String,
    /// The path from the root to the scope's top, for a nested repository.
    below_root: String,
    ignores_case: bool,
    tracked: OnceLock<Result<Tracked, String>>,
}

struct Layer {
    /// From the scope's top.
    directory: String,
    matcher: Arc<Gitignore>,
    outer: Option<Arc<Layer>>,
}

impl Rules {
    /// The rules that reach `root` from outside it.
    pub fn for_root(root: &Path, memo: &Memo) -> Result<Self> {
        let repository = Repository::around(root);
        let top =
            repository.as_ref().map_or(root.ancestors().last().unwrap_or(root), |repository| &repository.top);
        let mut rules = Self::for_scope(
            repository.clone(),
            root,
            path::between(top, root).unwrap_or_default(),
            String::new(),
            memo,
        )?;
        let mut directory = String::new();
        for name in rules.scope.above_root.clone().split('/').filter(|name| !name.is_empty()) {
            rules = rules.with_file(&top.join(&directory).join(".gitignore"), directory.clone(), memo)?;
            directory = path::join(&directory, name);
            // The user asked for this folder, so rules that shut out all of it cannot be meant for it.
            if rules.verdict(&directory, true).is_ignore() {
                return Ok(Self { innermost: None, ..rules });
            }
        }
        Ok(rules)
    }

    /// The rules at the top of the nested repository at `directory`. Those of the outer one end there.
    pub fn for_nested(root: &Path, directory: &str, memo: &Memo) -> Result<Self> {
        let top = root.join(directory);
        Self::for_scope(Repository::at(&top), &top, String::new(), directory.to_owned(), memo)
    }

    /// These rules, and those of the `.gitignore` in `directory`.
    pub fn with_gitignore(self, root: &Path, directory: &str, memo: &Memo) -> Result<Self> {
        let from_top = self.scope.path_from_top(directory).into_owned();
        self.with_file(&root.join(directory).join(".gitignore"), from_top, memo)
    }

    /// Whether a pattern ignores `entry`, a path from the root.
    pub fn ignores(&self, entry: &str, is_directory: bool) -> bool {
        self.innermost.is_some() && self.verdict(&self.scope.path_from_top(entry), is_directory).is_ignore()
    }

    /// Whether a general `!` pattern, as in an allow list, would show a pair in `directory` to git, whatever
    /// `info/exclude` says. One that names our files is the user's wish.
    pub fn exposes_pair(&self, directory: &str) -> bool {
        let is_exposed = |name| {
            let verdict = self.verdict(&self.scope.path_from_top(&path::join(directory, name)), false);
            matches!(verdict, Match::Whitelist(pattern) if !pattern.original().contains("pi-map"))
        };
        self.scope.repository.is_some()
            && self.layers().any(|layer| layer.matcher.num_whitelists() > 0)
            && [INDEX_FILE, MAP_FILE].into_iter().any(is_exposed)
    }

    /// Whether git tracks `entry`, or for a directory anything in it. The error holds git's words.
    pub fn tracks(&self, entry: &str, is_directory: bool, memo: &Memo) -> Result<bool, String> {
        let (tracked, entry) =
            (self.tracked(memo)?, path::strip(entry, &self.scope.below_root).unwrap_or(entry));
        Ok(if is_directory { tracked.has_directory(entry) } else { tracked.has_file(entry) })
    }

    /// What git tracks, as seen from the root or from the top of a nested repository.
    pub fn tracked(&self, memo: &Memo) -> Result<&Tracked, String> {
        let ask = || match &self.scope.repository {
            Some(repository) => Ok(memo.tracked(repository)?.within(&self.scope.above_root)),
            None => Ok(Tracked::default()),
        };
        self.scope.tracked.get_or_init(ask).as_ref().map_err(String::clone)
    }

    /// Whether the repository at `top` is another work tree of the one that these rules belong to.
    pub fn has_work_tree_at(&self, top: &Path) -> bool {
        self.scope
            .repository
            .as_ref()
            .zip(Repository::at(top))
            .is_some_and(|(ours, other)| ours.is_sibling_of(&other))
    }

    fn for_scope(
        repository: Option<Repository>,
        inside: &Path,
        above_root: String,
        below_root: String,
        memo: &Memo,
    ) -> Result<Self> {
        let settings = git::ignore_settings(inside);
        let exclude = repository.as_ref().map(|repository| repository.common_dir.join("info/exclude"));
        // Outside a repository, anchored global patterns start at the root.
        let anchor = if repository.is_some() { String::new() } else { above_root.clone() };
        let scope = Scope {
            repository,
            above_root,
            below_root,
            ignores_case: settings.ignores_case,
            tracked: OnceLock::new(),
        };
        // Git follows a symlink to these two, though not to a `.gitignore`.
        let mut files =
            settings.global_file.into_iter().chain(exclude).filter_map(|file| fs::canonicalize(file).ok());
        files.try_fold(Self { scope: Arc::new(scope), innermost: None }, |rules, file| {
            rules.with_file(&file, anchor.clone(), memo)
        })
    }

    fn with_file(self, file: &Path, directory: String, memo: &Memo) -> Result<Self> {
        let bytes = match disk::read_regular(file, MAX_IGNORE_FILE_BYTES) {
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                return Err(Error::Limit(format!(
                    "{} is larger than 1 MB, the limit for an ignore file, so what it ignores is unknown",
                    file.display()
                )));
            }
            // Git, too, goes on without one that it cannot read.
            Err(_) => return Ok(self),
            Ok(bytes) => bytes,
        };
        // The walk deals with our own names first, so our line would only slow each match.
        let patterns: Vec<_> =
            text::decode(&bytes).lines().filter(|line| *line != ".pi-map*").map(String::from).collect();
        let matcher = memo.matcher(&patterns.join("\n"), self.scope.ignores_case, file.display())?;
        if matcher.is_empty() {
            return Ok(self);
        }
        Ok(Self {
            innermost: Some(Arc::new(Layer { directory, matcher, outer: self.innermost })),
            scope: self.scope,
        })
    }

    /// What the innermost pattern that matches says of `entry`, a path from the scope's top.
    fn verdict(&self, entry: &str, is_directory: bool) -> Match<&Glob> {
        let mut verdicts = self.layers().filter_map(|layer| {
            Some(layer.matcher.matched(path::strip(entry, &layer.directory)?, is_directory))
        });
        verdicts.find(|verdict| !verdict.is_none()).unwrap_or(Match::None)
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::successors(self.innermost.as_deref(), |layer| layer.outer.as_deref())
    }
}

impl Scope {
    fn path_from_top<'a>(&self, entry: &'a str) -> std::borrow::Cow<'a, str> {
        let entry = path::strip(entry, &self.below_root).unwrap_or(entry);
        if self.above_root.is_empty() { entry.into() } else { path::join(&self.above_root, entry).into() }
    }
}
