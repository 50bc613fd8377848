//! The operations that make pairs and keep them true. Each is a scope of the one planner.

use super::{
    CleanResult, InitResult, PatchMode, PatchResult, PatchSize, Project, ValidateResult,
    root::{not_found, skip_of},
    summarize::Occasion,
    sweep::{ProjectState, Sweep},
    unparsed::unparsed_languages,
};
use crate::{
    artifact::Side,
    discover::Need,
    disk,
    error::{Error, Result},
    llm::Usage,
    model::{MAP_FILE, Skip},
    publish::{IgnoreLines, Insistence},
    sync::{Applied, Maps, Plan, Shift, diagnose},
    text::path,
};

const MAX_SMALL_FILES: usize = 3;

impl Project {
    /// Maps the project, writing only the pairs that differ.
    pub fn init(&self) -> Result<InitResult> {
        self.rebuild("")
    }

    /// What [`Self::init`] would write and spend.
    pub fn preview_init(&self) -> Result<InitResult> {
        let (result, maps) = self.sweep(Need::Pairs, |sweep| {
            self.require_files(sweep)?;
            let maps = sweep.maps()?;
            let would_write = Some(sweep.plan(&maps).writes.len());
            Ok((InitResult { would_write, ..describe(sweep, &maps) }, maps))
        })?;
        Ok(InitResult { usage: self.estimate_summaries(&maps)?, ..result })
    }

    /// Parses everything at or below `scope` anew, and regenerates its pairs and those above it.
    pub fn reinit(&self, scope: Option<&str>) -> Result<InitResult> {
        let scope = scope.map(|scope| self.inside(scope)).transpose()?.unwrap_or_default();
        self.with_state(|state| {
            state.store.forget(&scope);
            Ok(())
        })?;
        self.rebuild(&scope)
    }

    /// Brings the maps up to date after changes to `files`. With no files, as in a refresh, any change counts.
    pub fn patch(&self, files: &[String], mode: PatchMode) -> Result<PatchResult> {
        let targets = files.iter().map(|file| self.inside(file)).collect::<Result<Vec<_>>>()?;
        let is_in_scope =
            |directory: &str, side| mode != PatchMode::Small || is_within_small(&targets, directory, side);
        let mut was_current = false;
        let (mut result, maps) = self.with_writer(|state| {
            state.store.distrust(&targets);
            let sweep = self.certain_sweep(state)?;
            if !sweep.is_initialized() {
                return Err(Error::NotInitialized);
            }
            let (mut sweep, changed_gitignore) = self.hide(sweep, Insistence::UnlessStashed)?;
            let maps = sweep.maps()?;
            let mut plan = sweep.plan(&maps);
            let shift = diagnose(&self.root, &maps, sweep.on_disk(), &plan)
                .shift
                .or(routing_shift(&maps, &plan, &targets));
            was_current = mode != PatchMode::Structural && shift.is_none() && plan.writes.is_empty();
            let (patch_mode, reason) = match (mode, shift) {
                (PatchMode::Small, Some(shift)) => {
                    (PatchSize::Small, format!("forced, in spite of: {}", shift.reason()))
                }
                (PatchMode::Structural, None) => (PatchSize::Structural, "forced".to_owned()),
                (_, Some(shift)) => (PatchSize::Structural, shift.reason().to_owned()),
                (_, None) if was_current => (PatchSize::Small, "nothing to update".to_owned()),
                (_, None) => (PatchSize::Small, "local change".to_owned()),
            };
            // Half a move would leave links that lead nowhere.
            if !plan.moves_pairs() {
                plan.retain(is_in_scope);
            }
            let Applied { written, removed } = plan.apply(&self.root, &self.control)?;
            let unmapped = |target: &String| {
                let is_unknown =
                    shift != Some(Shift::Shape) && self.root.join(target).symlink_metadata().is_err();
                let reason = skip_of(&sweep.listing, target)
                    .map(|skip| skip.reason.as_str())
                    .or(is_unknown.then_some("does not exist"));
                Some(Skip { path: target.clone(), reason: reason?.to_owned() })
            };
            let skipped = targets.iter().filter_map(unmapped).collect();
            Ok((
                PatchResult {
                    patch_mode,
                    reason,
                    written,
                    removed,
                    skipped,
                    changed_gitignore,
                    usage: Usage::default(),
                },
                maps,
            ))
        })?;
        result.usage =
            self.add_summaries(&maps, Occasion::Patch(&targets), is_in_scope, &mut result.written)?;
        if was_current && !result.written.is_empty() {
            result.reason = "new summaries".to_owned();
        }
        Ok(result)
    }

    /// Checks the maps against the project, and changes nothing in it.
    pub fn validate(&self) -> Result<ValidateResult> {
        // Taking the writers' lock keeps a run that is half done from being reported as faults.
        self.with_writer(|state| {
            let mut sweep = self.certain_sweep(state)?;
            let maps = sweep.maps()?;
            let discrepancies =
                diagnose(&self.root, &maps, sweep.on_disk(), &sweep.plan(&maps)).discrepancies;
            Ok(ValidateResult { ok: discrepancies.is_empty(), discrepancies, ..ValidateResult::default() })
        })
    }

    /// Repairs what [`Self::validate`] finds.
    pub fn fix(&self) -> Result<ValidateResult> {
        let (mut result, maps, repaired, is_partial) = self.with_writer(|state| {
            let (mut sweep, _) = self.hide(self.certain_sweep(state)?, Insistence::Always)?;
            let maps = sweep.maps()?;
            let plan = sweep.plan(&maps);
            let diagnosis = diagnose(&self.root, &maps, sweep.on_disk(), &plan);
            let size = diagnosis
                .shift
                .or(routing_shift(&maps, &plan, &[]))
                .map_or(PatchSize::Small, |_| PatchSize::Structural);
            let Applied { written, removed } = plan.apply(&self.root, &self.control)?;
            let patch_mode = (!diagnosis.discrepancies.is_empty()).then_some(size);
            let map_writes = plan.writes.iter().filter(|write| write.side == Side::Map);
            let mut repaired: Vec<_> = map_writes.map(|write| write.model.dir.clone()).collect();
            repaired.sort_unstable();
            let result = ValidateResult {
                ok: true,
                fixed: diagnosis.discrepancies,
                patch_mode,
                written,
                removed,
                ..ValidateResult::default()
            };
            Ok((result, maps.clone(), repaired, plan.is_partial()))
        })?;
        result.usage =
            self.add_summaries(&maps, Occasion::Fix(&repaired), |_, _| true, &mut result.written)?;
        if result.usage.owed > 0 || is_partial {
            // Files that the model did not get to are still dirty, and a partial checkout cannot mend all.
            ValidateResult { ok: result.ok, discrepancies: result.discrepancies, .. } = self.validate()?;
            result.fixed.retain(|fixed| !result.discrepancies.contains(fixed));
        }
        Ok(result)
    }

    /// Removes every file of ours, our lines in ignore files, and the project's cache.
    pub fn clean(&self) -> Result<CleanResult> {
        self.with_writer(|state| {
            let listing = state.list(self, Need::Pairs)?;
            listing.git_failure.clone().map_or(Ok(()), |words| Err(Error::Git(words)))?;
            let removed = Plan::for_clean(&self.root, &listing, state.on_disk())
                .apply(&self.root, &self.control)?
                .removed;
            let changed_gitignore = IgnoreLines::new(&self.root).remove(None)?.contains(&".gitignore");
            state.store.erase();
            *state = ProjectState::new(&self.root);
            Ok(CleanResult { removed, changed_gitignore })
        })
    }

    /// Runs `work` as the root's only writer, among all threads and processes.
    pub(super) fn with_writer<T>(&self, work: impl FnMut(&mut ProjectState) -> Result<T>) -> Result<T> {
        let _lock = disk::lock(&self.root, &self.control)?;
        self.with_state(work)
    }

    fn rebuild(&self, scope: &str) -> Result<InitResult> {
        let is_in_scope = |directory: &str, _| path::are_in_line(directory, scope);
        let (mut result, maps) = self.with_writer(|state| {
            let (mut sweep, changed_gitignore) = self.hide(self.certain_sweep(state)?, Insistence::Always)?;
            let maps = sweep.maps()?;
            let mut plan = sweep.plan(&maps);
            // A part of the maps is of no use while the rest, which it links to, is missing.
            if sweep.on_disk().is_initialized() && !plan.moves_pairs() {
                plan.retain(is_in_scope);
            }
            let is_known = maps.snapshot.files.iter().any(|file| path::strip(&file.path, scope).is_some());
            if !is_known && plan.removals.is_empty() {
                self.require_files(&sweep)?;
                return Err(not_found(&sweep.listing, scope));
            }
            let Applied { written, removed } = plan.apply(&self.root, &self.control)?;
            Ok((InitResult { written, removed, changed_gitignore, ..describe(&sweep, &maps) }, maps))
        })?;
        result.usage = self.add_summaries(&maps, Occasion::Init(scope), is_in_scope, &mut result.written)?;
        Ok(result)
    }

    pub(super) fn require_files(&self, sweep: &Sweep) -> Result<()> {
        let why = match &sweep.listing.skipped[..] {
            _ if !sweep.snapshot.files.is_empty() => return Ok(()),
            [] => "it holds no files".to_owned(),
            [first, ..] => format!(
                "everything in it is left out, such as {} ({})",
                crate::text::quote(&first.path),
                first.reason
            ),
        };
        Err(Error::Root(format!("nothing to map in {}: {why}", self.root.display())))
    }

    /// Has the model write what is owed, then rewrites the pairs in scope and adds them to `written`.
    fn add_summaries(
        &self,
        maps: &Maps,
        occasion: Occasion,
        is_in_scope: impl Fn(&str, Side) -> bool,
        written: &mut Vec<String>,
    ) -> Result<Usage> {
        self.summarize(maps, occasion, |project| {
            project.with_writer(|state| {
                let mut sweep = project.certain_sweep(state)?;
                let maps = sweep.maps()?;
                let mut plan = sweep.plan(&maps);
                plan.retain(&is_in_scope);
                let known: std::collections::HashSet<_> = written.iter().cloned().collect();
                written.extend(
                    plan.apply(&project.root, &project.control)?
                        .written
                        .into_iter()
                        .filter(|file| !known.contains(file)),
                );
                Ok(())
            })
        })
    }
}

fn describe(sweep: &Sweep, maps: &Maps) -> InitResult {
    InitResult {
        files: maps.file_count(),
        directories: maps.mapped().count(),
        skipped: sweep.skipped(),
        unparsed: unparsed_languages(&maps.snapshot.files),
        mirrored: maps.placement.mirrored.clone(),
        ..InitResult::default()
    }
}

/// Whether a small patch of `targets` covers this side of the pair of `directory`.
fn is_within_small(targets: &[String], directory: &str, side: Side) -> bool {
    targets.iter().any(|target| {
        let is_own = path::parent(target) == directory || path::strip(directory, target).is_some();
        is_own || side == Side::Index && path::strip(target, directory).is_some()
    })
}

/// [`Shift::Routing`] if `plan` goes beyond a few related files' pairs and their ancestors' indexes.
/// With no `targets`, the deepest map that differs stands for them.
fn routing_shift(maps: &Maps, plan: &Plan, targets: &[String]) -> Option<Shift> {
    let snapshot = &*maps.snapshot;
    let deepest = [path::join(&plan.writes.first()?.model.dir, MAP_FILE)];
    let targets = if targets.is_empty() { &deepest } else { targets };
    let are_related = |a: &String, b: &String| {
        let imports = |from, to| {
            snapshot
                .find(from)
                .zip(snapshot.find(to))
                .is_some_and(|(from, to)| snapshot.graph.dependencies[from].contains(&to))
        };
        path::parent(a) == path::parent(b) || imports(a, b) || imports(b, a)
    };
    let is_small = targets.len() <= MAX_SMALL_FILES
        && (targets.len() == 1
            || targets.iter().all(|a| targets.iter().any(|b| !std::ptr::eq(a, b) && are_related(a, b))))
        && plan.writes.iter().all(|write| is_within_small(targets, &write.model.dir, write.side));
    (!is_small).then_some(Shift::Routing)
}
