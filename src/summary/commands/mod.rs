//! How each part is built and tested: by its own tasks, by what CI and the guides run, or else by its platform's habit.

mod reach;
mod seen;
mod spelling;
mod usual;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::parts::{is_package, languages, platforms, standing, upwards};
use crate::{
    graph::FolderId,
    language::fits,
    model::{Effect, FileId, FileKind, Target, Task, distinct},
    snapshot::Snapshot,
    stack::{Goal, Platform, Runner, ToolId},
    text::path,
};
use reach::{Reach, tasks};
use seen::Seen;

/// The names of tasks, the plainest first.
const TEST_TASKS: &str =
    "test tests test:unit test-unit unit-test unit test* *:test *-test *_test *-tests e2e check";
const BUILD_TASKS: &str = "build all compile build*";
/// Tasks that wait for a person, rewrite expectations, or only serve other tasks.
const SIDE_TASKS: &str = "*watch* *update* *debug* *:ui *setup* *prepare* *clean* *cov* *report* *install* *lint* *bench* \
    *fuzz* *deps* *data* *fixture* *docs* *:db* *-db* *gen* *helper* *gui";
const BUILD_WORDS: &str = "*build* *compile*";
const EVERYDAY_TASKS: [&str; 6] = ["dev", "start", "lint", "typecheck", "check", "format"];

/// What the whole project says of commands, gathered when first needed.
#[derive(Default)]
pub struct Commands(OnceLock<Gathered>);

struct Gathered {
    /// The files that have a setup.
    files: Vec<FileId>,
    seen: Vec<Seen>,
    /// What the guides say not to run.
    refusals: Vec<Offer>,
}

/// A command, and the folder to run it in.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Offer {
    folder: FolderId,
    target: Target,
}

/// Where an offer comes from, the most trusted first. A guide's flags may be meant for another folder, or for users.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// A task that CI or a guide runs.
    UsedTask,
    Ci,
    Task,
    Habit,
    Guide,
}

/// How good an offer is. The least is the best, and earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Its platform has none of the part's main languages.
    is_foreign: bool,
    is_narrow: bool,
    /// How far down those languages its own comes.
    standing: usize,
    source: Source,
    narrowness: usize,
    /// How many options CI gives it.
    options: usize,
}

/// A part's commands, to be run in the directory of the map that shows them. The best come first.
#[derive(Default)]
pub(super) struct Offers {
    pub build: Vec<String>,
    pub test: Vec<String>,
    /// How to run only some tests, with a word in capitals for what to fill in.
    pub narrowed: Vec<String>,
    pub everyday: Vec<String>,
    /// Whether the tests of the main language are among them.
    pub covers_main_language: bool,
}

impl Commands {
    /// Those of `part`, for the map of `shown_in`.
    pub(super) fn of(&self, snapshot: &Snapshot, part: FolderId, shown_in: FolderId) -> Offers {
        let gathered = self.0.get_or_init(|| {
            let files: Vec<_> = (0..snapshot.files.len())
                .filter(|&it| snapshot.files[it].facts.setup_brief.is_some())
                .collect();
            Gathered {
                seen: seen::gather(snapshot, &files),
                refusals: seen::refusals(snapshot, &files),
                files,
            }
        });
        let spell = |offers: &[Offer], spelling: fn(&Snapshot, &Offer) -> Option<String>| {
            let line = |offer: &Offer| {
                spelling::placed(snapshot, offer.folder, shown_in, spelling(snapshot, offer)?)
            };
            distinct(offers.iter().filter_map(line))
        };
        let languages =
            if platforms(snapshot, part).is_empty() { Vec::new() } else { languages(snapshot, part) };
        let [mut build, test] =
            [Goal::Build, Goal::Test].map(|goal| gathered.offers(snapshot, part, &languages, goal));
        build_with_tested_features(&mut build, &test);

        let everyday =
            EVERYDAY_TASKS.iter().filter_map(|name| tasks(snapshot, part).find(|task| task.name == name));
        let everyday: Vec<_> = everyday
            .map(|task| Offer::of(part, task))
            .filter(|it| gathered.is_fit(snapshot, it, Goal::Build))
            .collect();
        Offers {
            build: spell(&build, spelling::whole),
            test: spell(&test, spelling::whole),
            narrowed: spell(&gathered.narrowable(snapshot, part, &test), spelling::narrowed),
            everyday: spell(&everyday, spelling::whole),
            covers_main_language: test
                .iter()
                .any(|offer| offer.platform().is_none_or(|it| standing(&languages, it) == 0)),
        }
    }
}

impl Offer {
    fn tool(&self) -> Option<ToolId> {
        if let Target::Tool { tool, .. } = self.target { Some(tool) } else { None }
    }

    /// `None` for make and the like, which serve any.
    fn platform(&self) -> Option<Platform> {
        match self.target {
            Target::Task(Runner::Npm | Runner::Deno, _) => Some(Platform::Node),
            Target::Task(Runner::Composer, _) => Some(Platform::Php),
            Target::Task(Runner::Mage, _) => Some(Platform::Go),
            _ => self.tool().map(|tool| tool.row().platform),
        }
    }

    fn of(folder: FolderId, task: &Task) -> Self {
        Self { folder, target: Target::Task(task.runner, task.name.clone()) }
    }
}

impl Gathered {
    fn reach(&self, snapshot: &Snapshot, offer: &Offer) -> Reach {
        reach::of(snapshot, &self.files, offer.folder, &offer.target)
    }

    /// Whether `offer` is allowed and safe. A task called `build` that makes an image is not how the code is built.
    fn is_fit(&self, snapshot: &Snapshot, offer: &Offer, goal: Goal) -> bool {
        !self.refusals.iter().any(|refusal| seen::rules_out(snapshot, refusal, offer))
            && self.reach(snapshot, offer).effect
                <= if goal == Goal::Test { Effect::Container } else { Effect::Local }
    }

    /// How narrow `offer` is, from 0 for the plainest, if it is safe and serves `goal`.
    fn narrowness(
        &self,
        snapshot: &Snapshot,
        offer: &Offer,
        goal: Goal,
        seen: Option<&Seen>,
    ) -> Option<usize> {
        let name = match &offer.target {
            Target::Tool { tool, options, paths } => {
                let projects = options
                    .iter()
                    .filter(|option| option.ends_with("proj") && tool.row().platform == Platform::Dotnet);
                let is_narrow = paths
                    .iter()
                    .chain(projects)
                    .any(|path| path.contains('/') && !fits(path, "./... test/ tests/"));
                let is_fit = tool.row().goal == goal && self.is_fit(snapshot, offer, goal);
                return is_fit.then_some(usize::from(is_narrow));
            }
            Target::Task(_, name) => name.as_str(),
            Target::Script(file) => path::stem(file).trim_start_matches("run").trim_start_matches(['-', '_']),
        };
        let names = if goal == Goal::Test { TEST_TASKS } else { BUILD_TASKS };
        let (position, pattern) = names.split(' ').enumerate().find(|(_, pattern)| fits(name, pattern))?;
        let is_side = fits(name, SIDE_TASKS) || goal == Goal::Test && fits(name, BUILD_WORDS);
        if is_side || !self.is_fit(snapshot, offer, goal) {
            return None;
        }
        // A name alone does not show that a task tests.
        let is_named_plainly = !pattern.contains('*') && name != "check";
        let has_tests = snapshot.folders[part_of(snapshot, offer.folder)].count(FileKind::Test) > 0;
        let is_vouched_for = is_named_plainly || name != "check" && seen.is_some_and(|seen| seen.is_in_ci);
        // A package's template may bring a runner, but no tests.
        let runs_tests =
            self.reach(snapshot, offer).runs_tests && (has_tests || offer.platform() != Some(Platform::Node));
        (goal == Goal::Build || runs_tests || has_tests && is_vouched_for).then_some(position)
    }

    /// For each platform of `part`, the first way of testing that can be narrowed: one of `tests`, or else the usual.
    fn narrowable(&self, snapshot: &Snapshot, part: FolderId, tests: &[Offer]) -> Vec<Offer> {
        let usual = platforms(snapshot, part)
            .into_iter()
            .filter(|&it| it != Platform::Node && !tests.is_empty())
            .filter_map(|it| usual::offer(snapshot, &self.files, part, it, Goal::Test))
            .filter(|it| self.is_fit(snapshot, it, Goal::Test));
        let mut narrowable = Vec::<Offer>::new();
        for offer in tests.iter().cloned().chain(usual) {
            if narrowable.iter().all(|it| it.platform() != offer.platform())
                && spelling::narrowed(snapshot, &offer).is_some()
            {
                narrowable.push(offer);
            }
        }
        narrowable
    }

    /// The commands of `part` for `goal`, best first. `languages` are its main ones.
    fn offers(&self, snapshot: &Snapshot, part: FolderId, languages: &[&str], goal: Goal) -> Vec<Offer> {
        let seen: Vec<_> = self.seen.iter().filter(|seen| seen.part == part).collect();
        let by_offer: FxHashMap<_, _> = seen.iter().map(|&seen| (&seen.offer, seen)).collect();
        let usual = platforms(snapshot, part)
            .into_iter()
            .filter_map(|it| usual::offer(snapshot, &self.files, part, it, goal));
        let own =
            tasks(snapshot, part).filter(|task| task.runner != Runner::Mix).map(|task| Offer::of(part, task));

        let rank = |(offer, is_usual): (Offer, bool)| {
            let seen = by_offer.get(&offer).copied();
            let narrowness =
                if is_usual {
                    // Any script knows more of a JavaScript tool's settings than we do.
                    self.is_fit(snapshot, &offer, goal)
                        .then_some(if offer.platform() == Some(Platform::Node) { usize::MAX } else { 0 })
                } else {
                    self.narrowness(snapshot, &offer, goal, seen)
                }?;
            let (source, options) = match &offer.target {
                Target::Tool { options, .. } if seen.is_some_and(|seen| seen.is_in_ci) => {
                    (Source::Ci, options.len())
                }
                Target::Tool { .. } => (if is_usual { Source::Habit } else { Source::Guide }, 0),
                _ => (if seen.is_some() { Source::UsedTask } else { Source::Task }, 0),
            };
            let standing = offer.platform().map_or(0, |it| standing(languages, it));
            let is_foreign = standing > 0 && standing == languages.len();
            Some((
                Rank { is_foreign, is_narrow: narrowness > 0, standing, source, narrowness, options },
                offer,
            ))
        };
        let found = own.chain(seen.iter().map(|seen| seen.offer.clone())).map(|offer| (offer, false));
        let mut ranked: Vec<_> = found.chain(usual.map(|offer| (offer, true))).filter_map(rank).collect();
        ranked.sort_by_key(|(rank, _)| *rank);

        without_needless(ranked, goal)
    }
}

/// The offers of `ranked`, which is sorted, that add something to those before them.
fn without_needless(ranked: Vec<(Rank, Offer)>, goal: Goal) -> Vec<Offer> {
    let mut offers = Vec::<Offer>::new();
    for (Rank { is_foreign, is_narrow, source, .. }, offer) in ranked {
        let has_same_platform = offers.iter().any(|known| known.platform() == offer.platform());
        let has_same_tool = offers.iter().any(|known| known.tool().is_some() && known.tool() == offer.tool());
        let has_build = goal == Goal::Build && !offers.is_empty();
        let is_needless = match source {
            Source::Ci => has_same_tool || is_foreign && is_narrow,
            Source::UsedTask => is_narrow && has_build,
            Source::Task => is_narrow && (has_same_platform || has_build),
            Source::Habit => has_same_platform || is_foreign && !offers.is_empty(),
            Source::Guide => has_same_platform,
        };
        if !is_needless && !offers.contains(&offer) {
            offers.push(offer);
        }
    }
    offers
}

/// A crate may not compile without the features that it is tested with.
fn build_with_tested_features(builds: &mut [Offer], tests: &[Offer]) {
    let is_cargo = |offer: &Offer| offer.platform() == Some(Platform::Rust);
    if let Some(Offer { target: Target::Tool { options: tested, .. }, folder }) =
        tests.iter().find(|it| is_cargo(it))
        && let Some(Offer { target: Target::Tool { options, .. }, .. }) =
            builds.iter_mut().find(|it| is_cargo(it) && it.folder == *folder)
        && tested.iter().any(|option| option.contains("features"))
    {
        options.clone_from(tested);
    }
}

/// The part that `folder` lies in: the root, if no other.
fn part_of(snapshot: &Snapshot, folder: FolderId) -> FolderId {
    upwards(snapshot, folder).find(|&above| is_package(snapshot, above)).unwrap_or(0)
}
