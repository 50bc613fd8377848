//! How each part is built and tested: by its own tasks, by what CI and the guides run, or else by its platform's habit.

mod reach;
mod seen;
mod spelling;
mod usual;

use std::{cmp::Reverse, sync::OnceLock};

use super::parts::{platforms, upwards};
use crate::{
    graph::FolderId,
    language::fits,
    model::{Effect, FileId, FileKind, Target, Task},
    snapshot::Snapshot,
    stack::{Goal, Platform, Runner},
};
use reach::{Reach, tasks};
use seen::Seen;

/// The names of tasks, the plainest first.
const TEST_TASKS: &str = "test tests test:unit test-unit unit-test unit test?* *:test *-test *_test *-tests e2e check";
const BUILD_TASKS: &str = "build all compile build?*";
/// Tasks that wait for a person, rewrite expectations, or only serve other tasks.
const SIDE_TASKS: &str = "*watch* *update* *debug* *:ui *setup* *prepare* *clean* *cov* *report* *install* *lint* *bench* \
    *fuzz* *deps* *data* *fixture* *docs* *:db* *-db* *gen*";
const EVERYDAY_TASKS: [&str; 6] = ["dev", "start", "lint", "typecheck", "check", "format"];

/// What the whole project says of commands, gathered when first needed.
#[derive(Default)]
pub struct Commands(OnceLock<Gathered>);

struct Gathered {
    /// The files that have a setup.
    files: Vec<FileId>,
    seen: Vec<Seen>,
}

/// A command, and the folder to run it in.
#[derive(Clone, PartialEq)]
struct Offer {
    folder: FolderId,
    target: Target,
}

/// A part's commands, to be run in the directory of the map that shows them. The best come first.
#[derive(Default)]
pub(super) struct Offers {
    pub build: Vec<String>,
    pub test: Vec<String>,
    /// How to run only some tests, with a word in capitals for what to fill in.
    pub narrowed: Vec<String>,
    pub everyday: Vec<String>,
}

impl Commands {
    /// Those of `part`, for the map of `shown_in`.
    pub(super) fn of(&self, snapshot: &Snapshot, part: FolderId, shown_in: FolderId) -> Offers {
        let gathered = self.0.get_or_init(|| {
            let files: Vec<_> = (0..snapshot.files.len()).filter(|&it| snapshot.files[it].facts.setup_brief.is_some()).collect();
            Gathered { seen: seen::gather(snapshot, &files), files }
        });
        let spell = |offers: &[Offer], spelling: fn(&Snapshot, &Offer) -> Option<String>| {
            let mut lines = Vec::new();
            for offer in offers {
                let line = spelling(snapshot, offer).and_then(|it| spelling::placed(snapshot, offer.folder, shown_in, it));
                lines.extend(line.filter(|line| !lines.contains(line)));
            }
            lines
        };
        let [build, test] = [Goal::Build, Goal::Test].map(|goal| gathered.offers(snapshot, part, goal));
        let usual = platforms(snapshot, part).into_iter().filter(|&it| it != Platform::Node && !test.is_empty());
        let usual = usual.filter_map(|it| usual::offer(snapshot, &gathered.files, part, it, Goal::Test));
        let mut narrowable: Vec<_> = test.iter().cloned().chain(usual.filter(|it| gathered.is_fit(snapshot, it, Goal::Test))).collect();
        // One way for each tool is enough.
        narrowable.dedup_by_key(|offer| if let Target::Task(runner, _) = offer.target { Some(runner) } else { None }.ok_or(offer.target.clone()));
        let everyday = EVERYDAY_TASKS.iter().filter_map(|name| tasks(snapshot, part).find(|task| task.name == name));
        let everyday: Vec<_> = everyday.map(|task| Offer::of(part, task)).filter(|it| gathered.reach(snapshot, it).effect == Effect::Local).collect();
        Offers {
            build: spell(&build, spelling::whole),
            test: spell(&test, spelling::whole),
            narrowed: spell(&narrowable, spelling::narrowed),
            everyday: spell(&everyday, spelling::whole),
        }
    }
}

impl Offer {
    fn of(folder: FolderId, task: &Task) -> Self {
        Self { folder, target: Target::Task(task.runner, task.name.clone()) }
    }
}

impl Gathered {
    fn reach(&self, snapshot: &Snapshot, offer: &Offer) -> Reach {
        reach::of(snapshot, &self.files, offer.folder, &offer.target)
    }

    /// A task called `build` that makes an image is not how the code is built.
    fn is_fit(&self, snapshot: &Snapshot, offer: &Offer, goal: Goal) -> bool {
        self.reach(snapshot, offer).effect <= if goal == Goal::Test { Effect::Container } else { Effect::Local }
    }

    fn offers(&self, snapshot: &Snapshot, part: FolderId, goal: Goal) -> Vec<Offer> {
        let names = if goal == Goal::Test { TEST_TASKS } else { BUILD_TASKS };
        let plainness = |name: &str| {
            let fitting = names.split(' ').position(|pattern| fits(name, &pattern.replace('?', "")) && (pattern.contains('*') || pattern == name));
            fitting.filter(|_| !fits(name, SIDE_TASKS))
        };
        let has_tests = snapshot.folders[part].count(FileKind::Test) > 0;
        let seen: Vec<_> = self.seen.iter().filter(|seen| seen.part == part).collect();
        let mentions = |offer: &Offer| seen.iter().find(|seen| seen.offer == *offer).map_or(0, |seen| seen.weight());
        // A name alone does not show that a task tests.
        let does_its_job = |offer: &Offer, name: &str| {
            goal == Goal::Build
                || self.reach(snapshot, offer).runs_tests
                || name != "check" && (mentions(offer) > 0 && (has_tests || name != "test") || has_tests && plainness(name) < Some(6))
        };
        let own = tasks(snapshot, part).filter(|task| task.runner != Runner::Mix).map(|task| Offer::of(part, task));
        let mut ranked = Vec::new();
        for offer in own.chain(seen.iter().map(|seen| seen.offer.clone())) {
            let narrowness = match &offer.target {
                Target::Tool { tool, paths, .. } => {
                    (tool.row().goal == goal).then(|| paths.iter().filter(|path| path.contains('/') && !fits(path, "./... test*/")).count() * 8)
                }
                Target::Task(_, name) => plainness(name).filter(|_| does_its_job(&offer, name)),
                Target::Script(file) => {
                    let name = crate::text::path::stem(file).trim_start_matches("run").trim_start_matches(['-', '_']);
                    plainness(name).filter(|_| does_its_job(&offer, name))
                }
            };
            if let Some(narrowness) = narrowness.filter(|_| self.is_fit(snapshot, &offer, goal)) {
                ranked.push(((narrowness > 0, Reverse(mentions(&offer)), narrowness), offer));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        // Variants that nothing runs are offered only for want of better.
        let is_variant = |(is_narrow, Reverse(mentions), _): (bool, Reverse<u8>, usize)| is_narrow && (mentions == 0 || goal == Goal::Build);
        let mut position = 0;
        ranked.retain(|(rank, _)| std::mem::replace(&mut position, 1) == 0 || !is_variant(*rank));

        let is_covered = |platform: Platform| {
            ranked.iter().any(|((is_narrow, ..), offer)| match &offer.target {
                Target::Tool { tool, .. } => tool.row().platform == platform && !is_narrow,
                Target::Task(Runner::Npm, _) => platform == Platform::Node,
                _ => false,
            })
        };
        let uncovered = platforms(snapshot, part).into_iter().filter(|&platform| !is_covered(platform));
        let usual = uncovered.filter_map(|platform| usual::offer(snapshot, &self.files, part, platform, goal));
        let usual: Vec<_> = usual.filter(|offer| self.is_fit(snapshot, offer, goal)).collect();
        let (broad, narrow) = ranked.split_at(ranked.partition_point(|((is_narrow, ..), _)| !is_narrow));
        let offers = |ranked: &[(_, Offer)]| ranked.iter().map(|(_, offer)| offer.clone()).collect::<Vec<_>>();
        [offers(broad), usual, offers(narrow)].concat()
    }
}

/// The part that `folder` lies in: the root, if no other.
fn part_of(snapshot: &Snapshot, folder: FolderId) -> FolderId {
    upwards(snapshot, folder).find(|&above| super::parts::is_package(snapshot, above)).unwrap_or(0)
}
