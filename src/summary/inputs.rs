//! A hash of all that a folder's prose and routing are made from, so that they need not be made again while it holds.

use std::hash::{BuildHasher, Hash, Hasher};

use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, Xxh3DefaultBuilder};

use super::parts::is_package;
use crate::{model::FileId, snapshot::Snapshot, text::path};

/// By folder: the facts of its subtree and their places in the graph, the files beside it that its role can come from,
/// and the names in the folders above it, where its commands' wrappers and lock files lie. A part's commands may also
/// come from any workflow or guide, and lead to any task.
pub fn folder_inputs(snapshot: &Snapshot) -> Vec<u64> {
    let Snapshot { files, graph, folders, .. } = snapshot;
    // What a file is to those that it is linked with, and to the folders below its own.
    let (mut places, mut surroundings) = (vec![0; files.len()], vec![0; folders.len()]);
    let mut kinds = vec![0; folders.len()];
    for (id, folder) in folders.iter().enumerate() {
        let above = folder.parent.map(|parent| kinds[parent]);
        kinds[id] = Xxh3DefaultBuilder.hash_one((above, folder.kind(), folder.files.is_empty()));
        let mut names = Xxh3::new();
        folder.parent.map(|parent| surroundings[parent]).hash(&mut names);
        for &file in &folder.files {
            places[file] = Xxh3DefaultBuilder.hash_one((&files[file].path, files[file].kind, kinds[id]));
            names.write_u64(places[file]);
        }
        surroundings[id] = names.finish();
    }
    let of_file = |file: FileId| {
        let mut hasher = Xxh3::new();
        (files[file].facts.record.id, places[file], graph.name_users(file)).hash(&mut hasher);
        graph.edges.links[file].iter().for_each(|link| (link.via, places[link.file]).hash(&mut hasher));
        for others in [&graph.dependencies[file], &graph.dependents[file]] {
            hasher.write_usize(others.len());
            others.iter().for_each(|&other| hasher.write_u64(places[other]));
        }
        hasher.finish()
    };
    let of_files: Vec<_> = (0..files.len()).into_par_iter().map(of_file).collect();

    let mut setups = Xxh3::new();
    for (file, &place) in files.iter().zip(&places).filter(|(file, _)| file.facts.setup_brief.is_some()) {
        (place, file.facts.setup_brief, file.facts.manifest.as_ref().map(|it| &it.name)).hash(&mut setups);
    }
    folders[0].children.iter().for_each(|&child| folders[child].path.hash(&mut setups));
    let setups = setups.finish();

    let mut inputs = vec![0; folders.len()];
    for (id, folder) in folders.iter().enumerate().rev() {
        let mut hasher = Xxh3::new();
        (&folder.path, surroundings[id], is_package(snapshot, id).then_some(setups)).hash(&mut hasher);
        folder.files.iter().for_each(|&file| hasher.write_u64(of_files[file]));
        folder.children.iter().for_each(|&child| hasher.write_u64(inputs[child]));
        // A manifest speaks for `src`, and Rust's `name.rs` for `name`.
        let stem = path::stem(&folder.path);
        let beside = folder.parent.iter().flat_map(|&parent| {
            let (files, start) =
                (&folders[parent].files, &folder.path[..folder.path.len() - path::name(&folder.path).len()]);
            let prefix = if stem == "src" { start.to_owned() } else { [start, stem].concat() };
            let rest = &files[files.partition_point(|&file| *snapshot.files[file].path < *prefix)..];
            &rest[..rest.partition_point(|&file| snapshot.files[file].path.starts_with(&prefix))]
        });
        beside.for_each(|&file| hasher.write_u64(of_files[file]));
        inputs[id] = hasher.finish();
    }
    inputs
}
