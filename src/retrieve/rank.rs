//! Picks the candidates and orders them by a weighted sum of their signals.

use super::{
    Corpus, best, highest, links, measure, mentions,
    query::Query,
    scan::{Hit, Place, Scan},
    signals::{Candidate, Evidence, Signal},
};
use crate::{
    extract::terms::Defined,
    language::{self, Class},
    model::{File, FileId, FileKind},
    text::{path, terms},
};

const CANDIDATES: usize = 80;
/// What the evidence for a file counts when the query does not ask for its kind.
const BACKGROUND: f32 = 0.3;

/// The candidates, best first.
pub(super) struct Ranking {
    pub candidates: Vec<Candidate>,
    /// For each, the weighted sum of its signals.
    pub scores: Vec<f32>,
    pub scan: Scan,
}

pub(super) fn rank(corpus: Corpus, query: &Query, limit: usize) -> Ranking {
    let files = &corpus.snapshot.files;
    // A project may have no examples, or be all prose.
    let kind = [query.wanted, FileKind::Source]
        .into_iter()
        .find(|&kind| files.iter().any(|file| is_of_kind(file, kind)));
    let is_wanted: Vec<_> = files.iter().map(|file| kind.is_none_or(|kind| is_of_kind(file, kind))).collect();
    let past = corpus.history.recall(files, query);
    let (named, scan) = rayon::join(
        || mentions::find(query, files, |file| is_wanted[file]),
        || Scan::new(corpus, query, &past, &is_wanted),
    );
    let pointed_at = &measure::pointed_at(query, &scan, &named);
    let evidence = Evidence {
        pointed_at,
        corpus,
        query,
        scan: &scan,
        past: &past,
        named: &named,
        is_wanted: &is_wanted,
    };
    let mut candidates = measure::measure(evidence, &shortlist(evidence, limit.max(CANDIDATES)));
    let weights = corpus.weights.of::<Signal>(query.wordiness());
    let chances = weights.chances(candidates.iter().map(|candidate| &candidate.signals));
    links::follow(evidence, &chances, &mut candidates);
    candidates.sort_by(|a, b| {
        weights.score(&b.signals).total_cmp(&weights.score(&a.signals)).then(a.file.cmp(&b.file))
    });
    Ranking {
        scores: candidates.iter().map(|candidate| weights.score(&candidate.signals)).collect(),
        candidates,
        scan,
    }
}

/// The files worth measuring in full, each with its prior.
fn shortlist(evidence: Evidence, count: usize) -> Vec<(FileId, f32)> {
    let Evidence { scan, past, named, .. } = evidence;
    let priors: Vec<_> = (0..scan.hits.len()).map(|file| prior(evidence, file)).collect();
    let words = |file: FileId| priors[file] * scan.scores[file];
    let votes = |file: FileId| priors[file] * past.votes[file];
    let [most_words, most_votes] =
        [highest((0..priors.len()).map(words)), highest((0..priors.len()).map(votes))];

    let promise = |file: FileId| {
        let named = named.get(&file).map_or(0.0, |named| named.path.max(named.module).max(named.frame));
        let pointed_at = evidence.pointed_at.get(&file).unwrap_or(&0.0);
        words(file) / most_words + 0.4 * votes(file) / most_votes + priors[file] * (0.5 * named + pointed_at)
    };
    best((0..priors.len()).map(promise), count).into_iter().map(|(file, _)| (file, priors[file])).collect()
}

/// 1 for the kind of file that the query wants, and for any file that its title singles out.
fn prior(evidence: Evidence, id: FileId) -> f32 {
    let file = &evidence.corpus.snapshot.files[id];
    // No answer should send an agent to read one.
    if file.kind == FileKind::Secret {
        return 0.0;
    }
    let is_singled_out = || evidence.scan.hits[id].iter().any(|&hit| singles_out(evidence, file, hit));
    let is_in_title = || evidence.named.get(&id).is_some_and(|named| named.in_title > 0.0);
    if evidence.is_wanted[id] || is_in_title() || is_singled_out() { 1.0 } else { BACKGROUND }
}

/// Whether `hit` is a word of the title that can only mean `file`, since no file of the wanted kind has it so.
fn singles_out(Evidence { query, scan, .. }: Evidence, file: &File, hit: Hit) -> bool {
    let (term, spread) = (query.terms[usize::from(hit.slot)], scan.spreads[usize::from(hit.slot)]);
    let is_whole_name = || terms::whole(language::module_name(&file.path)) == term.term;
    // `test_reset_token`, which no source file has.
    let is_its_own_name =
        term.is_title_compound && spread.wanted_files == 0.0 && hit.counts.defined() >= Defined::Member;
    // "README", "Dockerfile", "changelog".
    let is_its_file_name = term.in_title
        && hit.is_in(Place::Name)
        && spread.names == 0.0
        && (!file.path.contains('/') || path::extension(&file.path).is_empty())
        && is_whole_name();
    // "workflow", "css".
    let is_its_place = term.in_title
        && hit.is_in_path()
        && spread.paths == 0.0
        && query.wanted == FileKind::Source
        && match file.kind {
            FileKind::Config => true,
            // One word of a page's name, as in `password_reset_done.html`, does not ask for the page.
            FileKind::Source => !hit.is_in(Place::Name) || is_whole_name(),
            _ => false,
        };
    is_its_own_name || is_its_file_name || is_its_place
}

/// Markup, style sheets and fixtures repeat the names of the code around them, so they do not pass for it.
fn is_of_kind(file: &File, kind: FileKind) -> bool {
    let is_logic = || language::class_of(&file.path).is_none_or(|class| class < Class::Markup);
    file.kind == kind && (kind == FileKind::Docs || is_logic())
}
