//! The components and functions that a Vue app uses without importing them.

use rustc_hash::FxHashMap;

use crate::{
    graph::Tree,
    model::{Ecosystem, FileId, files_under},
    text::{self, path},
};

/// Where in an app its sources may start.
const SOURCE_FOLDERS: [&str; 3] = ["", "app", "src"];
/// The files directly in these give their exports to all of a Nuxt app.
const FUNCTION_FOLDERS: [&str; 4] = ["composables", "utils", "server/utils", "shared/utils"];

/// By the folder of each app.
pub(super) struct Automatic<'a>(FxHashMap<&'a str, Offered<'a>>);

/// The files behind each name.
#[derive(Default)]
struct Offered<'a> {
    /// In lower case.
    components: FxHashMap<String, Vec<FileId>>,
    functions: FxHashMap<&'a str, Vec<FileId>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Framework {
    Nuxt,
    /// unplugin-vue-components, which names a component after its file alone.
    Unplugin,
}

impl<'a> Automatic<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let mut names_by_app = FxHashMap::<_, Offered>::default();
        for (app, framework) in apps(tree) {
            let names = names_by_app.entry(app).or_default();
            for sources in SOURCE_FOLDERS.map(|folder| path::join(app, folder)) {
                let components = path::join(&sources, "components");
                for id in files_under(tree.files, &components) {
                    let inside = path::strip(&tree.files[id].path, &components).unwrap_or_default();
                    if inside.ends_with(".vue") {
                        names.components.entry(component_name(inside, framework)).or_default().push(id);
                    }
                }
                let folders = FUNCTION_FOLDERS.iter().filter(|_| framework == Framework::Nuxt);
                for &id in folders.flat_map(|folder| tree.files_in(&path::join(&sources, folder))) {
                    let file = &tree.files[id];
                    for definition in file.facts.definitions.iter().filter(|it| it.exported) {
                        let name =
                            if definition.is_default { path::stem(&file.path) } else { &definition.name };
                        names.functions.entry(name).or_default().push(id);
                    }
                }
            }
        }
        Self(names_by_app)
    }

    /// The files behind the names that `file` uses.
    pub fn used_by(&self, tree: &Tree, file: FileId) -> Vec<FileId> {
        let file = &tree.files[file];
        let Some(names) = path::ancestors(&file.path).find_map(|app| self.0.get(app)) else {
            return Vec::new();
        };
        let find = |name: &str| {
            let component = |name: &str| names.components.get(&name.to_lowercase());
            match name.starts_with(char::is_uppercase) {
                true => component(name).or_else(|| component(name.strip_prefix("Lazy")?)),
                false => names.functions.get(name),
            }
        };
        file.facts.uses.iter().filter_map(|name| find(name)).flatten().copied().collect()
    }
}

/// Whether `file` may be a component that is used under a name that its own does not spell.
pub(in crate::graph) fn is_automatic_component(tree: &Tree, file: &str) -> bool {
    file.ends_with(".vue") && file.contains("components/") && apps(tree).next().is_some()
}

fn apps<'a>(tree: &Tree<'a>) -> impl Iterator<Item = (&'a str, Framework)> {
    let nuxt = tree.import_configs(Ecosystem::Bundler).filter(|(file, _)| path::stem(file) == "nuxt");
    let unplugin = tree.manifests(Ecosystem::Npm).filter(|(_, it)| it.depends_on("unplugin-vue-components"));
    (nuxt.map(|(file, _)| (path::parent(file), Framework::Nuxt)))
        .chain(unplugin.map(|(file, _)| (path::parent(file), Framework::Unplugin)))
}

/// Nuxt puts the folders before the file's name, less those that the name repeats: `base/BaseRow.vue` is `BaseRow`.
fn component_name(inside: &str, framework: Framework) -> String {
    let (folders, own) = match path::stem(inside) {
        "index" => (path::parent(path::parent(inside)), path::name(path::parent(inside))),
        stem => (path::parent(inside), stem),
    };
    let (folders, own) =
        (text::split_words(if framework == Framework::Nuxt { folders } else { "" }), text::split_words(own));
    let kept = (0..folders.len()).find(|&at| own.starts_with(&folders[at..])).unwrap_or(folders.len());
    [&folders[..kept], &own].concat().concat()
}
