//! Judges which occurrences of a name are uses of the declarations asked about.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    code::Code,
    dialect::Feature,
    library,
    occurrences::{Occurrence, Position, Reading, Target},
    resolve::Resolver,
    spellings::Subject,
    symbols::SymbolId,
    types::{Declaration, Site},
};
use crate::{
    lexer,
    model::{FileId, Role, SymbolKind},
    text::path,
};

type Narrow<'s> = &'s (dyn Fn(&mut Vec<FileId>) + Sync);

/// What to search for, and where.
#[derive(Clone, Copy)]
pub struct Search<'s> {
    /// The declarations whose uses are wanted.
    pub asked: &'s [Declaration],
    /// Picks the files to search, out of those that may have the name. With it, no relatives are looked for.
    pub narrow: Option<Narrow<'s>>,
}

/// All that was found.
#[derive(Default)]
pub struct Uses {
    /// Those asked about, their other parts, and their aliases, each of which has the position of its original.
    pub definitions: Vec<(Declaration, Option<usize>)>,
    /// Each other line of a definition's file that declares its name, with the definition's position: overloads,
    /// prototypes, constructors and companions.
    pub redeclarations: Vec<(usize, u32)>,
    /// In the order of files and lines, one for each line and role.
    pub references: Vec<Use>,
    /// Subtypes and overrides.
    pub implementations: Vec<Declaration>,
    /// Supertypes, and the members that are overridden.
    pub bases: Vec<Declaration>,
    /// The other lines that have the name as text.
    pub mentions: Vec<(FileId, u32)>,
}

/// One use.
#[derive(Clone)]
pub struct Use {
    /// Its word.
    pub site: Site,
    /// The line of that, from 1.
    pub line: u32,
    /// How it uses it.
    pub role: Role,
    /// The position of the definition that it surely uses.
    pub definition: Option<usize>,
    /// The base or the override that it names, if it may reach a definition through that.
    pub through: Option<Declaration>,
}

impl Code<'_> {
    /// The uses that `search` asks for.
    pub fn uses(&self, search: Search) -> Uses {
        let (resolver, subject) = (Resolver::new(self, None), Subject::new(self, search.asked));
        let families: Vec<_> = subject.definitions.iter().map(|(it, _)| self.family(it.file())).collect();
        let mut uses = Uses::default();
        let shared = subject.names.iter().map(|name| (name, self.files_saying(name)));
        let local = subject
            .local_names
            .iter()
            .filter(|(name, _)| !subject.names.contains(*name) && *name != "default");
        for (name, mut files) in
            shared.chain(local.map(|(name, files)| (name, Vec::from_iter(files.iter().copied()))))
        {
            search.narrow.iter().for_each(|narrow| narrow(&mut files));
            let occurrences = self.occurrences(name, files, &families);
            Judge::new(&resolver, &subject, name, &occurrences, search.narrow.is_none(), &mut uses)
                .judge(occurrences, &mut uses);
        }
        if search.narrow.is_none() {
            resolver.add_related_types(&subject, &mut uses);
        }

        uses.references.sort_by_key(|it| {
            (it.site.file, it.line, it.definition.is_none(), it.through.is_none(), it.role as u8)
        });
        uses.references.dedup_by(|later, first| {
            (later.site.file, later.line) == (first.site.file, first.line)
                && (later.role == first.role || later.definition.is_none())
        });
        let used: FxHashSet<_> = uses.references.iter().map(|it| (it.site.file, it.line)).collect();
        uses.mentions.retain(|place| !used.contains(place));
        uses.mentions.sort_unstable();
        uses.mentions.dedup();
        Uses { definitions: subject.definitions, ..uses }
    }
}

/// Decides on the occurrences of one name.
struct Judge<'j, 'r, 'a> {
    resolver: &'j Resolver<'r, 'a>,
    subject: &'j Subject,
    name: &'j str,
    positions: FxHashMap<Declaration, usize>,
    /// The first definition of this name that is a member, and the first that is not.
    member: Option<usize>,
    top_level: Option<usize>,
    /// What overrides a definition, or is overridden by one.
    relatives: FxHashSet<Declaration>,
    /// Whether anything else with this name is a member, and whether anything else is not.
    has_rival_member: bool,
    has_rival_top_level: bool,
}

impl<'j, 'r, 'a> Judge<'j, 'r, 'a> {
    fn new(
        resolver: &'j Resolver<'r, 'a>,
        subject: &'j Subject,
        name: &'j str,
        occurrences: &[Occurrence],
        is_whole: bool,
        uses: &mut Uses,
    ) -> Self {
        let positions: FxHashMap<_, _> =
            subject.definitions.iter().enumerate().map(|(at, &(it, _))| (it, at)).collect();
        let first = |wants_member: bool| {
            let is_named = |it: Declaration| resolver.name_of(it) == name || subject.constructed.is_empty();
            subject
                .definitions
                .iter()
                .position(|&(it, _)| resolver.is_member(it) == wants_member && is_named(it))
        };
        let mut judge = Self {
            resolver,
            subject,
            name,
            member: first(true),
            top_level: first(false),
            positions,
            relatives: FxHashSet::default(),
            has_rival_member: false,
            has_rival_top_level: false,
        };
        let declared = || {
            occurrences.iter().filter_map(|it| match &it.reading {
                Reading::Declared { declaration, is_member, overridden } => {
                    Some((*declaration, *is_member, overridden))
                }
                _ => None,
            })
        };
        let members: Vec<_> = declared().filter(|&(_, is_member, _)| is_member).map(|(it, ..)| it).collect();
        for (declaration, _, overridden) in declared() {
            if judge.positions.contains_key(&declaration) {
                let implicit = resolver.implicitly_overridden(declaration, &members);
                uses.bases.extend(
                    overridden
                        .iter()
                        .copied()
                        .chain(implicit)
                        .filter(|it| !judge.positions.contains_key(it) && judge.relatives.insert(*it)),
                );
                continue;
            }
            let asked = || subject.definitions.iter().map(|&(it, _)| it).collect::<Vec<_>>();
            let is_implicit = || {
                resolver.code.dialect(declaration.file()).has(Feature::ImplicitInterfaces)
                    && !resolver.implicitly_overridden(declaration, &asked()).is_empty()
            };
            if (overridden.iter().any(|it| judge.positions.contains_key(it)) || is_implicit())
                && judge.relatives.insert(declaration)
            {
                uses.implementations.push(declaration);
            }
        }
        let is_other = |it: &Declaration| !judge.positions.contains_key(it);
        let indexed = if is_whole { Default::default() } else { resolver.code.definitions("", name) };
        let indexed = indexed
            .iter()
            .map(|&id: &SymbolId| (Declaration::Symbol(id), !resolver.code.entry(id).owner.is_empty()));
        let rivals: Vec<_> = declared()
            .map(|(it, is_member, _)| (it, is_member))
            .chain(indexed)
            .filter(|(it, _)| is_other(it))
            .collect();
        let is_in_library = |it: &Occurrence| {
            matches!(it.reading, Reading::Used { position: Position::Member, target: Target::Foreign, .. })
        };
        judge.has_rival_member =
            rivals.iter().any(|&(_, is_member)| is_member) || occurrences.iter().any(is_in_library);
        judge.has_rival_top_level =
            rivals.iter().any(|&(it, is_member)| !is_member && matches!(it, Declaration::Symbol(_)));
        judge
    }

    fn judge(&self, occurrences: Vec<Occurrence>, uses: &mut Uses) {
        let is_own_name =
            self.subject.definitions.iter().any(|&(it, _)| self.resolver.name_of(it) == self.name);
        let overrides: FxHashSet<_> = uses.implementations.iter().copied().collect();
        for Occurrence { file, line, reading } in occurrences {
            let mut add = |token, role, definition, through| {
                uses.references.push(Use { site: Site { file, token }, line, role, definition, through })
            };
            match reading {
                Reading::Text => uses.mentions.extend(is_own_name.then_some((file, line))),
                Reading::Declared { declaration, .. } if overrides.contains(&declaration) => {
                    add(usize::MAX, Role::Override, self.member, None)
                }
                Reading::Declared { declaration, .. } => {
                    uses.redeclarations.extend(self.redeclared_by(declaration).map(|at| (at, line)))
                }
                Reading::Used { token, role, target: Target::Declared(found), subtypes, .. } => {
                    let constructed = || {
                        self.subject
                            .constructed
                            .iter()
                            .find(|(owner, _)| role == Role::Call && found.contains(owner))
                    };
                    match found
                        .iter()
                        .find_map(|it| self.positions.get(it))
                        .or_else(|| constructed().map(|(_, at)| at))
                    {
                        Some(&at) => {
                            add(token, self.role(role, at), Some(at), None);
                            uses.implementations.extend(subtypes);
                        }
                        None => found
                            .into_iter()
                            .find(|it| self.relatives.contains(it))
                            .into_iter()
                            .for_each(|it| add(token, role, None, Some(it))),
                    }
                }
                Reading::Used { target: Target::Foreign, .. } => {}
                Reading::Used { token, role, position, target, .. } => {
                    if let Some((at, is_certain)) =
                        self.by_name(file, position, matches!(target, Target::Doubtful))
                    {
                        // Where calls have names of their own, one that has a field's name is of some method.
                        let is_misfit = role == Role::Call
                            && self.kind(at) == Some(SymbolKind::Field)
                            && self.resolver.code.dialect(file).has(Feature::SeparateCalls);
                        let is_certain = is_certain && is_own_name && !is_misfit;
                        add(token, self.role(role, at), is_certain.then_some(at), None);
                    }
                }
            }
        }
    }

    /// The position of the definition whose name `declaration` must share.
    fn redeclared_by(&self, declaration: Declaration) -> Option<usize> {
        let (Declaration::Symbol(id), code) = (declaration, self.resolver.code) else { return None };
        let entry = code.entry(id);
        let is_its_type = |&(it, _): &(Declaration, _)| {
            matches!(it, Declaration::Symbol(own) if own.file == id.file
                && code.kind(own).is_type()
                && (entry.parent == Some(own.index) || entry.owner == code.entry(own).owner)
                && code.entry(own).name == self.name)
        };
        self.positions
            .get(&declaration)
            .copied()
            .or_else(|| self.subject.definitions.iter().position(is_its_type))
    }

    /// The definition that an unresolved word in `file` may mean, and whether it can mean nothing else.
    fn by_name(&self, file: FileId, position: Position, is_doubtful: bool) -> Option<(usize, bool)> {
        let (code, is_distinctive) = (self.resolver.code, library::is_distinctive(self.name));
        let (dialect, own) = (code.dialect(file), &code.files[file].path);
        let is_page = lexer::code_in(own).is_some();
        let is_sole_member = !self.has_rival_member
            && (is_distinctive || !dialect.has(Feature::Dynamic) && !library::is_common(self.name));
        match (position, self.top_level, self.member) {
            (Position::Anywhere, top_level, member) => Some((top_level.or(member)?, false)),
            (Position::Bare, Some(at), _) => {
                Some((at, !self.has_rival_top_level && is_distinctive && (!is_doubtful || is_page)))
            }
            // A component's page sees its members.
            (Position::Bare, None, Some(at)) if is_page => {
                let home = &code.files[self.subject.definitions[at].0.file()].path;
                let is_its_page =
                    (path::parent(home), path::stem(home)) == (path::parent(own), path::stem(own));
                Some((at, is_its_page || is_sole_member && dialect.has(Feature::ImplicitSelf)))
            }
            (Position::Bare, None, Some(at)) => dialect.has(Feature::ImplicitSelf).then_some((at, false)),
            (_, _, Some(at)) => {
                Some((at, is_sole_member && (!is_doubtful || is_distinctive && position == Position::Member)))
            }
            // A module, or an object that holds the function, which could not be followed.
            (Position::Member, Some(at), None) => {
                (is_distinctive || !is_doubtful && !self.has_rival_member).then_some((at, false))
            }
            _ => None,
        }
    }

    fn role(&self, role: Role, definition: usize) -> Role {
        let is_type = self.resolver.code.is_type(self.subject.definitions[definition].0);
        if role == Role::Value && is_type { Role::Type } else { role }
    }

    fn kind(&self, definition: usize) -> Option<SymbolKind> {
        self.subject.definitions[definition].0.symbol().map(|id| self.resolver.code.kind(id))
    }
}
