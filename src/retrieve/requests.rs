//! The routes that serve a request which a query spells, as in "POST /api/documents/42 returns 500".

use std::cmp::Reverse;

use super::Corpus;
use crate::{
    extract::keys::Space,
    model::{FileId, SymbolKind},
};

const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
/// What routes have in place of a verb.
const OPEN_VERBS: [&str; 2] = ["ANY", "RESOURCE"];
/// A request that more files than this serve equally well points at none.
const MAX_FILES: usize = 3;

/// A request as a query spells it.
pub(super) struct Request<'a> {
    verb: Option<&'a str>,
    segments: Vec<&'a str>,
}

/// How well a route fits a request. The greater is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    score: usize,
    /// Those of the route that the request lacks.
    spare_segments: Reverse<usize>,
    has_verb: bool,
}

impl<'a> Request<'a> {
    /// The first verb in `title` with a path after it, or else a title that is nothing but a path from the root.
    pub fn find(title: &'a str) -> Option<Self> {
        let is_around = |c: char| "`'\",;?!.".contains(c);
        let words: Vec<_> = title.split_whitespace().map(|word| word.trim_matches(is_around)).collect();
        let is_request = |[verb, path]: &&[&str; 2]| VERBS.contains(verb) && path.contains(['/', '.']);
        let (verb, path) = match (words.array_windows().find(is_request), &words[..]) {
            (Some(&[verb, path]), _) => (Some(verb), path),
            (None, &[path]) if path.starts_with('/') => (None, path),
            _ => return None,
        };
        Some(Self { verb, segments: segments(path.split('?').next()?).collect() })
    }

    /// The files with the routes that fit best, and the names of those routes.
    pub fn served_by(&self, corpus: Corpus) -> Vec<(FileId, String)> {
        let verbs = self.verb.map_or(VERBS.to_vec(), |verb| vec![verb]);
        let mut routes = Vec::new();
        for file in
            corpus.snapshot.postings.files_with(verbs.into_iter().chain(OPEN_VERBS), &[Space::Definition])
        {
            let definitions = corpus.snapshot.files[file].facts.definitions.iter();
            for route in definitions.filter(|it| it.kind == SymbolKind::Route) {
                routes.extend(self.fit(&route.name, corpus.path(file)).map(|fit| (fit, file, &route.name)));
            }
        }
        let best = routes.iter().map(|&(fit, ..)| fit).max();
        routes.retain(|&(fit, ..)| Some(fit) == best);
        let is_telling = routes.chunk_by(|a, b| a.1 == b.1).count() <= MAX_FILES;
        routes.into_iter().filter(|_| is_telling).map(|(_, file, name)| (file, name.to_string())).collect()
    }

    /// How well the route `name` in `file` fits, if it does. A route may lack a prefix that another file
    /// gives it, so the two are compared from their ends, and the file's path may make up for the rest.
    fn fit(&self, name: &str, file: &str) -> Option<Fit> {
        let (verb, path) = name.split_once(' ')?;
        if self.verb.is_some_and(|own| own != verb) && !OPEN_VERBS.contains(&verb) {
            return None;
        }
        let route: Vec<_> = segments(path).collect();
        let is_value =
            |segment: &str| is_parameter(segment) || segment.contains(|c: char| c.is_ascii_digit());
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
        let file = file.to_lowercase();
        let is_in_path = |segment: &&&str| {
            let stem = segment.trim_end_matches('s').to_lowercase();
            stem.len() > 2 && stem != "api" && file.contains(&stem)
        };
        let hinted = asked[..asked.len().saturating_sub(route.len())].iter().filter(is_in_path).count();
        (words + hinted > 0).then_some(Fit {
            score: 3 * words + 2 * hinted + values,
            spare_segments: Reverse(route.len().saturating_sub(asked.len())),
            has_verb: self.verb == Some(verb),
        })
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

fn is_parameter(segment: &str) -> bool {
    segment.starts_with([':', '{', '<', '[', '(', '*'])
}
