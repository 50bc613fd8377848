//! Look-ups over the project's files. Resolvers ask this, never the disk.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::{
    model::{Ecosystem, File, FileId, Manifest},
    text::path,
};

/// The project's files by path and by directory.
pub struct Tree<'a> {
    /// Sorted by path.
    pub files: &'a [File],
    by_path: FxHashMap<&'a str, FileId>,
    by_directory: FxHashMap<&'a str, Vec<FileId>>,
    /// The paths of files and directories that are not ASCII, by their composed form. An import is typed in that
    /// form, though macOS often stores the other.
    by_composed: FxHashMap<String, &'a str>,
    /// The files that have a manifest or an import config.
    configs: Vec<&'a File>,
}

impl<'a> Tree<'a> {
    /// Indexes `files`.
    pub fn new(files: &'a [File]) -> Self {
        let by_path = files.iter().enumerate().map(|(id, file)| (&*file.path, id)).collect();
        let mut by_directory = FxHashMap::<_, Vec<_>>::default();
        for (id, file) in files.iter().enumerate() {
            by_directory.entry(path::parent(&file.path)).or_default().push(id);
        }
        let paths = files.iter().map(|file| &*file.path).filter(|file| !file.is_ascii());
        let paths = paths.flat_map(|file| [file, path::parent(file)]);
        let by_composed = paths.map(|path| (path.nfc().collect(), path)).collect();
        let is_config = |file: &&File| file.facts.manifest.is_some() || file.facts.import_config.is_some();
        Self { files, by_path, by_directory, by_composed, configs: files.iter().filter(is_config).collect() }
    }

    /// The file at `path`.
    pub fn find(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).or_else(|| self.by_path.get(self.as_stored(path)?)).copied()
    }

    /// The files directly in `directory`.
    pub fn files_in(&self, directory: &str) -> &[FileId] {
        let found =
            self.by_directory.get(directory).or_else(|| self.by_directory.get(self.as_stored(directory)?));
        found.map_or(&[], Vec::as_slice)
    }

    /// Each manifest of `ecosystem`, with its own path.
    pub fn manifests(&self, ecosystem: Ecosystem) -> impl Iterator<Item = (&'a str, &'a Manifest)> {
        self.configs_of(ecosystem, |file| file.facts.manifest.as_deref())
    }

    /// Each import config of `ecosystem`, with its own path.
    pub fn import_configs(&self, ecosystem: Ecosystem) -> impl Iterator<Item = (&'a str, &'a Manifest)> {
        self.configs_of(ecosystem, |file| file.facts.import_config.as_deref())
    }

    /// Every manifest and import config.
    pub fn all_configs(&self) -> impl Iterator<Item = &'a Manifest> + Clone {
        self.configs
            .iter()
            .filter_map(|file| file.facts.manifest.as_deref().or(file.facts.import_config.as_deref()))
    }

    fn configs_of(
        &self,
        ecosystem: Ecosystem,
        part: fn(&File) -> Option<&Manifest>,
    ) -> impl Iterator<Item = (&'a str, &'a Manifest)> {
        let all = self.configs.iter().filter_map(move |&file| Some((&*file.path, part(file)?)));
        all.filter(move |(_, config)| config.ecosystem == ecosystem)
    }

    /// The spelling on disk of a `path` that is not ASCII.
    fn as_stored(&self, path: &str) -> Option<&'a str> {
        (!path.is_ascii()).then(|| self.by_composed.get(&path.nfc().collect::<String>()).copied())?
    }
}
