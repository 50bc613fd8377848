//! The routes that serve a request, as in "POST /api/documents/42 returns 500".
//!
//! A route may lack a prefix that another file gives it. So it is compared with a request from their ends, and the
//! path of its file may make up for the rest, or tell against it.

use std::cmp::Reverse;

use crate::{
    extract::keys::Space,
    language::pattern,
    model::{FileId, Name, SymbolKind},
    snapshot::Snapshot,
    text::{path, split_words},
};

const VERBS: [&str; 8] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"];
/// What routes have in place of a verb.
const OPEN_VERBS: [&str; 2] = ["ANY", "RESOURCE"];
/// Words of a path that do not say which resource it is about.
const COMMON_WORDS: &str = "api apis rest http web www app apps application src lib pkg internal server main index \
    init mod config url urls route routes router routers routing controller controllers handler handlers view views \
    endpoint endpoints resource resources page pages";

/// A verb, if one was given, and a path.
pub struct Request<'a> {
    verb: Option<&'a str>,
    segments: Vec<&'a str>,
}

/// A route, by its file and its name.
pub type Route<'s> = (FileId, &'s Name);

/// How likely a route is to serve a request whose end it shares.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// It shares one word at most, and its own path or its file is about something else.
    Unlikely,
    /// It would, given a prefix that nothing shows.
    Possible,
    /// Its path and its file account for the request.
    Likely,
}

/// How well a route fits a request. The greater is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_plausible: bool,
    score: usize,
    /// Those of the route that the request lacks.
    spare_segments: Reverse<usize>,
    /// Whether its file is about something that the request does not name.
    is_foreign: Reverse<bool>,
    words: usize,
    has_verb: bool,
    likelihood: Likelihood,
}

impl<'a> Request<'a> {
    /// The first verb in `title` with a path after it, or else a title that is nothing but a path from the root.
    pub fn find(title: &'a str) -> Option<Self> {
        let is_around = |c: char| "`'\",;?!.".contains(c);
        let words: Vec<_> = title.split_whitespace().map(|word| word.trim_matches(is_around)).collect();
        let is_request = |[verb, path]: &&[&str; 2]| VERBS.contains(verb) && path.contains(['/', '.']);
        match (words.array_windows().find(is_request), &words[..]) {
            (Some(&[verb, path]), _) => Some(Self::new(Some(verb), path)),
            (None, &[path]) if path.starts_with('/') => Some(Self::new(None, path)),
            _ => None,
        }
    }

    /// `target` as a path or an address, with or without a verb before it.
    pub fn parse(target: &'a str) -> Self {
        let with_verb = target.split_once(' ').and_then(|(word, path)| {
            let verb = VERBS.into_iter().chain(OPEN_VERBS).find(|verb| verb.eq_ignore_ascii_case(word))?;
            Some(Self::new(Some(verb), path.trim()))
        });
        with_verb.unwrap_or_else(|| Self::new(None, target))
    }

    fn new(verb: Option<&'a str>, address: &'a str) -> Self {
        let path = address.split_once("://").filter(|(scheme, _)| !scheme.contains('/'));
        let path = path.map_or(address, |(_, rest)| rest.split_once('/').unwrap_or_default().1);
        // Routes have question marks too: `{id?}`, `(?P<id>…)`, `?/action`.
        let is_query = |(before, after): &(&str, &str)| {
            after.starts_with(char::is_alphanumeric) && !before.ends_with('(')
        };
        let path = path.split_once('?').filter(is_query).map_or(path, |(path, _)| path);
        Self { verb, segments: segments(path).collect() }
    }

    /// The routes that fit best, in the order of their files, unless none fits.
    pub fn served_by<'s>(&self, snapshot: &'s Snapshot) -> Option<(Likelihood, Vec<Route<'s>>)> {
        let fit = |(file, name): Route<'s>| Some((self.fit(name, &snapshot.files[file].path)?, (file, name)));
        let fitting: Vec<_> = routes(snapshot, self.verb).filter_map(fit).collect();
        let best = fitting.iter().map(|&(fit, _)| fit).max()?;
        Some((best.likelihood, fitting.into_iter().filter(|it| it.0 == best).map(|it| it.1).collect()))
    }

    /// The routes of any verb that have a word of the request in their path or their file's, the nearest first.
    /// `None` if the project has no routes.
    pub fn nearest<'s>(&self, snapshot: &'s Snapshot) -> Option<Vec<Route<'s>>> {
        let words: Vec<_> = self.segments.iter().filter(|it| is_telling(it)).map(|it| stem(it)).collect();
        let rank = |(file, name): Route| {
            let (verb, path) = name.split_once(' ').unwrap_or_default();
            let shared = |text: &str| {
                let text = letters(text);
                words.iter().filter(|word| text.contains(*word)).count()
            };
            let file = &snapshot.files[file].path;
            let score = 2 * shared(path) + shared(file);
            let fits = Self { verb: None, segments: self.segments.clone() }.fit(name, file).is_some();
            (Reverse(score), !fits, self.verb != Some(verb), path.len())
        };
        let mut ranked: Vec<_> = routes(snapshot, None).map(|route| (rank(route), route)).collect();
        ranked.sort_unstable();
        let has_routes = !ranked.is_empty();
        has_routes.then(|| ranked.into_iter().filter(|(rank, _)| rank.0.0 > 0).map(|it| it.1).collect())
    }

    /// How well the route `name` in `file` fits, if it does.
    fn fit(&self, name: &str, file: &str) -> Option<Fit> {
        let (verb, path) = name.split_once(' ')?;
        if self.verb.is_some_and(|own| own != verb) && !OPEN_VERBS.contains(&verb) {
            return None;
        }
        let route: Vec<_> = segments(path).collect();
        let asked = match &self.segments[..] {
            [rest @ .., member, "edit"] | [rest @ .., member] if verb == "RESOURCE" && is_value(member) => {
                rest
            }
            all => all,
        };
        let (mut words, mut values) = (0, 0);
        for (asked, own) in asked.iter().rev().zip(route.iter().rev()) {
            if is_parameter(own) {
                values += usize::from(is_value(asked));
            } else if asked.eq_ignore_ascii_case(own) {
                words += 1;
            } else {
                return None;
            }
        }
        let prefix = &asked[..asked.len().saturating_sub(route.len())];
        let spare = &route[..route.len().saturating_sub(asked.len())];
        if prefix.contains(&"api") && is_page(file) {
            return None;
        }
        let is_whole = asked.len() == route.len();
        let file_letters = letters(file);
        let is_hinted = |segment: &str| is_telling(segment) && file_letters.contains(&stem(segment));
        let hinted = prefix.iter().filter(|it| is_hinted(it)).count();
        if words + hinted == 0 && !(is_whole && values == route.len()) {
            return None;
        }
        let (subject, spelled) = (subject(file), letters(&asked.concat()));
        let is_own = subject.iter().any(|word| spelled.contains(word));
        let is_foreign = !subject.is_empty() && !is_own;
        // The file is named after the segment just before the route, as a mounted router's usually is.
        let is_mounted = prefix
            .last()
            .is_some_and(|it| is_hinted(it) && subject.iter().any(|word| letters(it).contains(word)));
        let lacks_prefix = prefix.iter().any(|it| is_telling(it) && !is_hinted(it));
        let has_more = spare.iter().any(|it| is_telling(it));
        let is_slight = words + hinted <= 1;
        let likelihood = match () {
            () if is_whole => Likelihood::Likely,
            () if words == 0 && !prefix.last().is_some_and(|it| is_hinted(it)) => Likelihood::Unlikely,
            () if is_slight && (has_more && !is_own || lacks_prefix && is_foreign) => Likelihood::Unlikely,
            () if has_more || lacks_prefix || is_slight && is_foreign => Likelihood::Possible,
            () => Likelihood::Likely,
        };
        Some(Fit {
            is_plausible: likelihood > Likelihood::Unlikely,
            score: 3 * words + 2 * hinted + usize::from(is_mounted) + values,
            spare_segments: Reverse(spare.len()),
            is_foreign: Reverse(is_foreign && !(is_whole && words > 1)),
            words,
            has_verb: self.verb == Some(verb),
            likelihood,
        })
    }
}

/// The routes of the files that have one for `verb`, or any at all.
fn routes<'s>(snapshot: &'s Snapshot, verb: Option<&str>) -> impl Iterator<Item = Route<'s>> + use<'s> {
    let verbs = verb.map_or(VERBS.to_vec(), |verb| vec![verb]);
    let files = snapshot.postings.files_with(verbs.into_iter().chain(OPEN_VERBS), &[Space::Definition]);
    files.into_iter().flat_map(move |file| {
        let definitions = snapshot.files[file].facts.definitions.iter();
        definitions.filter(|it| it.kind == SymbolKind::Route).map(move |it| (file, &it.name))
    })
}

/// Whether `file` is a page that is served at its own path, which is never mounted under an API.
fn is_page(file: &str) -> bool {
    let is_component = pattern::fits(path::extension(file), "jsx tsx");
    pattern::fits(path::name(file), "page.jsx page.tsx +page*")
        || is_component && file.split('/').any(|it| it == "pages")
}

/// The stems of the words that say what `file` is about: those of its name, or else those of its folder's.
fn subject(file: &str) -> Vec<String> {
    let stems = |name: &str| -> Vec<_> {
        split_words(name).iter().filter(|word| is_telling(word)).map(|word| stem(word)).collect()
    };
    let own = stems(path::stem(file));
    if own.is_empty() { stems(path::name(path::parent(file))) } else { own }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

fn is_parameter(segment: &str) -> bool {
    segment.starts_with([':', '{', '<', '[', '(', '*'])
}

fn is_value(segment: &str) -> bool {
    is_parameter(segment) || segment.contains(|c: char| c.is_ascii_digit())
}

/// Whether `segment` names a resource, unlike `api`, `v2`, `en` and `42`.
fn is_telling(segment: &str) -> bool {
    !is_value(segment) && stem(segment).len() > 2 && !pattern::fits(segment, COMMON_WORDS)
}

/// What the singular and the plural of `word` have in common.
fn stem(word: &str) -> String {
    let word = letters(word);
    ["ies", "s", "y"]
        .iter()
        .find_map(|end| word.strip_suffix(end))
        .filter(|it| it.len() > 2)
        .unwrap_or(&word)
        .to_owned()
}

/// `text` without its case, and without what joins the words of a name.
fn letters(text: &str) -> String {
    text.to_lowercase().replace(['-', '_'], "")
}
