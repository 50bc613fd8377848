//! What surrounds a route: the groups, routers, classes and functions that may give it a prefix.

use rustc_hash::FxHashMap;

use super::rule::Paths;

/// Scopes further out are left out, which also ends a circle of mounts.
const MAX_DEPTH: usize = 48;

pub(super) type ScopeId = usize;

#[derive(Default)]
pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    pub prefix: String,
    /// The class whose methods its routes lead to.
    pub controller: String,
    /// The module that Rails looks for controllers in.
    pub module: String,
    /// Inside a Rails resource: the scope of the whole collection, and what stands for one member.
    pub resource: Option<(ScopeId, String)>,
    pub is_client: bool,
    /// Whether an action without a path is at `/Controller/Action`.
    pub is_conventional: bool,
}

/// The scopes of one file. The first is the file itself.
pub(super) struct Scopes<'s> {
    pub list: Vec<Scope>,
    /// The scope of each variable and function, with the position at which its name expires. The latest is last.
    holders: FxHashMap<&'s str, Vec<Holder>>,
    /// Names that were mounted before they were declared.
    awaited: FxHashMap<&'s str, ScopeId>,
}

/// A variable or a function.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    /// What a mount moves.
    pub whole: ScopeId,
    /// Where the routes that are added to it go, if it is known to be a router.
    pub router: Option<ScopeId>,
    pub expiry: usize,
}

impl<'s> Scopes<'s> {
    pub fn new() -> Self {
        Self { list: vec![Scope::default()], holders: FxHashMap::default(), awaited: FxHashMap::default() }
    }

    pub fn add(&mut self, parent: ScopeId, scope: Scope) -> ScopeId {
        self.list.push(Scope { parent: Some(parent), ..scope });
        self.list.len() - 1
    }

    pub fn prefixed(&mut self, parent: ScopeId, prefix: String) -> ScopeId {
        self.add(parent, Scope { prefix, ..Scope::default() })
    }

    pub fn declare(&mut self, name: &'s str, holder: Holder) {
        if let Some(mount) = self.awaited.remove(name) {
            self.list[holder.whole].parent = Some(mount);
        }
        self.holders.entry(name).or_default().push(holder);
    }

    /// What `name` stands for at the token `at`, which is never before one that was asked for earlier.
    pub fn holder(&mut self, name: &str, at: usize) -> Option<Holder> {
        let holders = self.holders.get_mut(name)?;
        while holders.pop_if(|holder| holder.expiry < at).is_some() {}
        holders.last().copied()
    }

    /// Moves what `name` holds into `mount`. Of several mounts, the first with a prefix counts.
    pub fn mount(&mut self, name: &'s str, at: usize, mount: ScopeId) {
        let Some(Holder { whole, .. }) = self.holder(name, at) else {
            self.awaited.entry(name).or_insert(mount);
            return;
        };
        let is_free = self.list[whole].parent.is_none_or(|parent| self.list[parent].prefix.is_empty());
        if is_free && self.outwards(mount).all(|(id, _)| id != whole) {
            self.list[whole].parent = Some(mount);
        }
    }

    /// `scope` and those around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = (ScopeId, &Scope)> {
        let ids = std::iter::successors(Some(scope), |&id| self.list[id].parent);
        ids.take(MAX_DEPTH).map(|id| (id, &self.list[id]))
    }

    pub fn controller(&self, scope: ScopeId) -> Option<&str> {
        self.outwards(scope).map(|(_, it)| it.controller.as_str()).find(|name| !name.is_empty())
    }

    /// The whole path of a route whose own is `path`.
    pub fn full_path(&self, scope: ScopeId, path: &str, style: Paths) -> String {
        let prefixes = self.outwards(scope).map(|(_, it)| it.prefix.as_str());
        let mut parts: Vec<_> = std::iter::once(path).chain(prefixes).filter(|it| !it.is_empty()).collect();
        parts.reverse();
        // The root of a group is the group's own path.
        let keeps_slash = matches!(style, Paths::Joined | Paths::Strict);
        while !keeps_slash && parts.len() > 1 && parts.pop_if(|last| *last == "/").is_some() {}
        let rooted = |path: &str| ["/", path.trim_start_matches('/')].concat();
        match (style, &parts[..]) {
            (Paths::Dotted, _) => parts.join("."),
            (Paths::Written, [only]) => (*only).to_owned(),
            (Paths::Joined, _) => rooted(
                &parts.iter().map(|it| it.trim_start_matches('^').trim_end_matches('$')).collect::<String>(),
            ),
            _ => rooted(&parts.iter().fold(String::new(), |path, part| {
                // Rails opens an optional part with its slash inside.
                let slash = if part.starts_with("(/") { "" } else { "/" };
                [path.trim_end_matches('/'), slash, part.trim_start_matches('/')].concat()
            })),
        }
    }
}
