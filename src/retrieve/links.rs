//! The signals that one file passes to another, through imports and shared commits.
//!
//! A report names what its author called; the fault is often one step further in.

use rustc_hash::FxHashMap;

use super::{
    best,
    signals::{Candidate, Evidence, Signal, scale},
};

/// A chance this small is as good as none.
const SLIGHT: f32 = 0.02;
/// Added to a file's count of commits, so that one shared commit proves little.
const DOUBT: f32 = 3.0;
const MATCHING_TESTS: usize = 20;

/// Fills in the linked signals, given each candidate's chance on its own merits.
pub(super) fn follow(evidence: Evidence, chances: &[f32], candidates: &mut [Candidate]) {
    let Evidence { past, is_wanted, .. } = evidence;
    let positions: FxHashMap<_, _> =
        candidates.iter().zip(0..).map(|(candidate, at)| (candidate.file, at)).collect();
    let [mut imported, mut imports, mut neighbour, mut with_best, mut with_tests] =
        [(); 5].map(|()| vec![0.0; candidates.len()]);

    let mut pulls = vec![0.0; is_wanted.len()];
    let graph = &evidence.corpus.snapshot.graph;
    for (user, candidate) in candidates.iter().enumerate() {
        let dependencies = &graph.dependencies[candidate.file];
        for (&file, &used) in dependencies.iter().filter_map(|file| positions.get_key_value(file)) {
            imported[used] += chances[user] / (dependencies.len() as f32).sqrt();
            imports[user] += chances[used] / (graph.dependents[file].len() as f32).sqrt();
            for (to, from) in [(user, used), (used, user)] {
                neighbour[to] = f32::max(neighbour[to], candidates[from].signals[Signal::Whole]);
            }
        }
        pulls[candidate.file] = chances[user] / (past.changes[candidate.file] + DOUBT);
    }
    let test_pulls = test_pulls(evidence);
    for commit in past.commits.iter().map(|commit| &commit.files).filter(|files| files.len() > 1) {
        let [pull, test_pull] =
            [&pulls, &test_pulls].map(|pulls| commit.iter().map(|&file| pulls[file]).sum::<f32>());
        let wanted = commit.iter().filter(|&&file| is_wanted[file]).count();
        for (&file, &at) in commit.iter().filter_map(|file| positions.get_key_value(file)) {
            with_best[at] += (pull - pulls[file]) / ((commit.len() - 1) as f32).sqrt();
            with_tests[at] += if is_wanted[file] { test_pull / wanted as f32 } else { 0.0 };
        }
    }

    for (at, Candidate { signals, prior, .. }) in candidates.iter_mut().enumerate() {
        signals[Signal::Imported] = *prior * f32::ln_1p(imported[at] / SLIGHT);
        signals[Signal::Imports] = *prior * f32::ln_1p(imports[at] / SLIGHT);
        signals[Signal::Neighbour] = *prior * neighbour[at];
        signals[Signal::ChangedWithBest] = *prior * f32::ln_1p(with_best[at] / (chances[at] + SLIGHT));
        signals[Signal::ChangedWithTests] = with_tests[at];
    }
    scale(candidates, Signal::ChangedWithTests, 0.1);
    // A little of this evidence is worth much more than none.
    for Candidate { signals, .. } in candidates {
        signals[Signal::ChangedWithTests] = signals[Signal::ChangedWithTests].sqrt();
    }
}

/// How hard each commit of a file that matches well, but is not of the wanted kind, points at its other files.
fn test_pulls(evidence: Evidence) -> Vec<f32> {
    let Evidence { past, scan, is_wanted, .. } = evidence;
    let score =
        |file: usize| if is_wanted[file] || past.changes[file] == 0.0 { 0.0 } else { scan.scores[file] };
    let matching = best((0..is_wanted.len()).map(score), MATCHING_TESTS);
    let mut pulls = vec![0.0; is_wanted.len()];
    for &(file, score) in &matching {
        pulls[file] = (score / matching[0].1).powi(4) / (past.changes[file] + DOUBT);
    }
    pulls
}
