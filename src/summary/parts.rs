//! The parts of a project, which are the folders with a manifest of their own, and what each is built with.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{
    is_tooling,
    rank::{code_lines, is_shell_script},
    share::Share,
};
use crate::{
    graph::{FolderId, step},
    language::{Language, fits},
    model::{Ecosystem, File, FileKind, Manifest, Setup, distinct},
    snapshot::Snapshot,
    stack::{FrameworkId, Layer, Platform},
    text::path,
};

/// A language with fewer of the lines is glue, and goes unnamed.
const MAIN_LANGUAGE: Share = Share(1, 8);
/// A part with fewer of the project's lines is not worth a line of the root's.
const MAIN_PART: Share = Share(1, 100);
/// A project with fewer known frameworks has its other dependencies named too.
const FEW_FRAMEWORKS: usize = 8;
/// Folders whose manifests speak for the part above them.
const ANNEXES: &str = "gradle requirements *.xcodeproj src";
/// What Flutter and React Native generate to launch an app.
const LAUNCHERS: &str = "android ios linux macos windows";

const COPIES: &str = "3rd-party third-party cargokit";

/// What a part is built with.
#[derive(Default)]
pub(super) struct Stack {
    /// The most telling first.
    pub built_with: Vec<String>,
    pub tested_with: Vec<String>,
}

/// The files directly in `id` that declare its dependencies or its build.
pub fn build_files(snapshot: &Snapshot, id: FolderId) -> impl Iterator<Item = &File> {
    // Below the root, make has a file in every directory.
    let is_make =
        |file: &File| file.facts.manifest.as_ref().is_some_and(|it| it.ecosystem == Ecosystem::Make);
    snapshot.files_in(id).filter(move |file| platform(file).is_some() || id == 0 && is_make(file))
}

/// Whether `id` is the top of a package or of a build.
pub fn is_package(snapshot: &Snapshot, id: FolderId) -> bool {
    build_files(snapshot, id).next().is_some()
}

/// The manifests of packages and builds directly in a directory.
pub(super) fn manifests(snapshot: &Snapshot, id: FolderId) -> impl Iterator<Item = &Manifest> {
    let all = snapshot.files_in(id).filter_map(|file| file.facts.manifest.as_deref());
    all.filter(|manifest| manifest.ecosystem != Ecosystem::TsConfig)
}

/// What `file` declares. Only such a file's facts are read.
pub(super) fn setup(file: &File) -> Option<&Setup> {
    file.facts.setup_brief.and_then(|_| file.facts.setup.as_deref())
}

/// The platforms of the manifests in `id`, each once.
pub(super) fn platforms(snapshot: &Snapshot, id: FolderId) -> Vec<Platform> {
    let is_xcode = |&child: &FolderId| snapshot.folders[child].path.ends_with(".xcodeproj");
    let xcode = snapshot.folders[id].children.iter().any(is_xcode).then_some(Platform::Swift);
    let mut all: Vec<_> = snapshot.files_in(id).filter_map(platform).chain(xcode).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// `id` and the folders above it, nearest first.
pub(super) fn upwards(snapshot: &Snapshot, id: FolderId) -> impl Iterator<Item = FolderId> + Clone {
    std::iter::successors(Some(id), |&above| snapshot.folders[above].parent)
}

/// The parts below the root that hold a fair share of its code, weightiest first.
pub(super) fn main_parts(snapshot: &Snapshot) -> Vec<FolderId> {
    let mut lines = FxHashMap::<_, usize>::default();
    let mut owners = vec![0; snapshot.folders.len()];
    for (id, folder) in snapshot.folders.iter().enumerate().skip(1) {
        let above = owners[folder.parent.unwrap_or_default()];
        let is_part =
            folder.kind() == FileKind::Source && is_package(snapshot, id) && !is_aside(snapshot, id, 0);
        owners[id] = if is_part { id } else { above };
    }
    if owners.iter().all(|&owner| owner == 0) {
        return Vec::new();
    }
    for (id, &owner) in owners.iter().enumerate() {
        let own = snapshot.files_in(id).filter(|file| file.kind == FileKind::Source);
        *lines.entry(owner).or_default() += own.map(code_lines).sum::<usize>();
    }
    let total = lines.values().sum();
    let is_main =
        |&(id, lines): &(FolderId, usize)| id > 0 && lines > 0 && MAIN_PART.is_reached(lines, total);
    let mut parts: Vec<_> = lines.into_iter().filter(is_main).collect();
    parts.sort_unstable_by_key(|&(id, lines)| (Reverse(step(lines)), id));
    parts.into_iter().map(|(id, _)| id).collect()
}

/// Whether `id`, which lies below `top`, only serves the code there: as tooling, a copied library or an app's launcher.
pub(super) fn is_aside(snapshot: &Snapshot, id: FolderId, top: FolderId) -> bool {
    let serves = |id: FolderId| {
        let folder = &snapshot.folders[id];
        let is_app = |parent| {
            frameworks(snapshot, parent).iter().any(|it| matches!(it.row().label, "Flutter" | "React Native"))
        };
        fits(path::name(&folder.path), COPIES)
            || fits(path::name(&folder.path), LAUNCHERS) && folder.parent.is_some_and(is_app)
    };
    is_tooling(&snapshot.folders[id].path, &snapshot.folders[top].path)
        || upwards(snapshot, id).take_while(|&it| it != top).any(serves)
}

/// How far down the main `languages` those of `platform` come. A stray manifest for tooling comes last.
pub(super) fn standing(languages: &[&str], platform: Platform) -> usize {
    languages.iter().position(|label| platform.speaks(label)).unwrap_or(languages.len())
}

/// The imports that leave the subtree of `id`: each folder that they lead to, and how many do.
pub(super) fn outward_imports(snapshot: &Snapshot, id: FolderId) -> impl Iterator<Item = (FolderId, usize)> {
    let subtree = snapshot.folders[id].subtree.clone();
    let all = snapshot.folders[subtree.clone()].iter().flat_map(|folder| &folder.leans_on);
    all.copied().filter(move |(target, _)| !subtree.contains(target))
}

/// The known frameworks that the manifests of `id` list.
pub(super) fn frameworks(snapshot: &Snapshot, id: FolderId) -> Vec<FrameworkId> {
    let is_annex = |&child: &FolderId| {
        fits(path::name(&snapshot.folders[child].path), ANNEXES) && !is_package(snapshot, child)
    };
    let folders = [id].into_iter().chain(snapshot.folders[id].children.iter().copied().filter(is_annex));
    let setups = folders
        .flat_map(|folder| snapshot.files_in(folder))
        .filter(|file| !is_shell_script(file))
        .filter_map(setup);
    setups.flat_map(|setup| setup.frameworks.iter().copied()).collect()
}

/// What `id` and those `members` of its workspace are built with.
pub(super) fn stack(snapshot: &Snapshot, id: FolderId, members: &[FolderId]) -> Stack {
    let mut known: Vec<_> =
        members.iter().chain([&id]).flat_map(|&part| frameworks(snapshot, part)).collect();
    let languages = languages(snapshot, id);
    known.sort_unstable_by_key(|it| {
        (it.row().layer.max(Layer::App), standing(&languages, it.row().platform), *it)
    });
    let (tests, others): (Vec<_>, Vec<_>) =
        known.iter().map(|it| it.row()).partition(|it| it.layer == Layer::Test);

    let sources = snapshot.subtree_files(id).iter();
    let findings = sources.filter(|file| file.kind <= FileKind::Config).flat_map(|file| &file.facts.findings);
    let mut proved: Vec<_> =
        findings.map(|found| found.sign.row().framework).filter(|it| !it.is_empty()).collect();
    proved.sort_unstable();
    // One file may be a sample or a port.
    let proved = proved.chunk_by(|a, b| a == b).filter(|run| run.len() > 1).map(|run| run[0]);
    let libraries = build_files(snapshot, id).filter_map(setup).flat_map(|setup| &setup.libraries);
    let room = if id == 0 { FEW_FRAMEWORKS.saturating_sub(others.len()) } else { 0 };
    let libraries = libraries.map(|name| name.as_str()).take(room);
    let (apps, rest) = others.split_at(others.partition_point(|it| it.layer <= Layer::App));
    let labels =
        apps.iter().map(|it| it.label).chain(proved).chain(rest.iter().map(|it| it.label)).chain(libraries);
    Stack {
        built_with: distinct(labels.map(String::from)),
        tested_with: distinct(tests.iter().map(|it| it.label.to_owned())),
    }
}

/// The main languages of the source in and below `id`, the commonest first.
pub(super) fn languages(snapshot: &Snapshot, id: FolderId) -> Vec<&'static str> {
    let mut lines = FxHashMap::<_, usize>::default();
    let files = snapshot.subtree_files(id).iter();
    for file in files.filter(|file| file.kind == FileKind::Source) {
        let label = file.facts.language.or_else(|| Language::of(&file.path)).map(Language::label);
        if let Some(label) = label.filter(|label| !label.is_empty()) {
            *lines.entry(label).or_default() += code_lines(file);
        }
    }
    let total: usize = lines.values().sum();
    let mut main: Vec<_> =
        lines.into_iter().filter(|&(_, lines)| MAIN_LANGUAGE.is_reached(lines, total)).collect();
    main.sort_unstable_by_key(|&(language, lines)| (Reverse(step(lines)), language));
    main.into_iter().map(|(language, _)| language).collect()
}

fn platform(file: &File) -> Option<Platform> {
    file.facts.setup_brief?.platform
}
