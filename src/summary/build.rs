//! How a directory is built and tested.

use crate::{
    graph::FolderId,
    model::{Ecosystem, File, FileKind, Manifest},
    snapshot::Snapshot,
    text::{self, path},
};

const MAX_OTHER_SCRIPTS: usize = 4;

/// Files that make a package or a build, though we read no manifest out of them.
const MARKERS: [&str; 8] = [
    "Gemfile",
    "build.sbt",
    "build.zig",
    "configure.ac",
    "meson.build",
    "mix.exs",
    "pubspec.yaml",
    "Makefile.am",
];

/// A directory's commands, to be run in it.
#[derive(Default)]
pub(super) struct Commands {
    pub build: Vec<String>,
    pub test: Vec<String>,
    /// Everyday scripts of a manifest that has none for building.
    pub other: Vec<String>,
}

/// The files directly in `id` that declare its dependencies or its build.
pub fn build_files(snapshot: &Snapshot, id: FolderId) -> impl Iterator<Item = &File> {
    // Below the root, these tools have a file in every directory.
    snapshot.files_in(id).filter(move |file| {
        match (file.facts.manifest.as_ref().map(|manifest| manifest.ecosystem), path::name(&file.path)) {
            (Some(Ecosystem::TsConfig), _) => false,
            (Some(Ecosystem::Make | Ecosystem::CMake), _) | (_, "meson.build" | "Makefile.am") => id == 0,
            (Some(_), _) => true,
            (None, name) => MARKERS.contains(&name) || is_solution(name),
        }
    })
}

/// Whether `id` is the top of a package or of a build.
pub(super) fn is_package(snapshot: &Snapshot, id: FolderId) -> bool {
    build_files(snapshot, id).next().is_some()
}

/// The manifests of packages and builds directly in a directory.
pub(super) fn manifests(snapshot: &Snapshot, id: FolderId) -> impl Iterator<Item = &Manifest> {
    let all = snapshot.files_in(id).filter_map(|file| file.facts.manifest.as_deref());
    all.filter(|manifest| manifest.ecosystem != Ecosystem::TsConfig)
}

/// The commands that the files directly in `id` provide for.
pub(super) fn commands(snapshot: &Snapshot, id: FolderId) -> Commands {
    let mut commands = Commands::default();
    for file in snapshot.files_in(id) {
        match file.facts.manifest.as_deref() {
            Some(manifest) => commands.add_manifest(snapshot, id, file, manifest),
            None => commands.add_marker(snapshot, id, file),
        }
    }
    for list in [&mut commands.build, &mut commands.test, &mut commands.other] {
        list.sort_unstable();
        list.dedup();
    }
    commands
}

impl Commands {
    fn add_manifest(&mut self, snapshot: &Snapshot, id: FolderId, file: &File, manifest: &Manifest) {
        let directory = &snapshot.folders[id].path;
        let has = |name: &str| snapshot.find(&path::join(directory, name)).is_some();
        match manifest.ecosystem {
            Ecosystem::Npm => {
                self.add_scripts(manifest, &format!("{} run", package_manager(snapshot, directory)))
            }
            Ecosystem::Make if path::name(&file.path).to_ascii_lowercase().contains("just") => {
                self.add_scripts(manifest, "just")
            }
            Ecosystem::Make if directory.is_empty() || has("README.md") => self.add_scripts(manifest, "make"),
            Ecosystem::Composer => self.add_scripts(manifest, "composer run"),
            Ecosystem::Cargo => self.add("cargo", "build", Some("test")),
            Ecosystem::Go => self.add("go", "build ./...", Some("test ./...")),
            Ecosystem::Maven => {
                self.add(&wrapped(snapshot, directory, "mvnw", "mvn"), "package", Some("test"))
            }
            Ecosystem::Gradle => {
                self.add(&wrapped(snapshot, directory, "gradlew", "gradle"), "build", Some("test"))
            }
            Ecosystem::Dotnet => {
                self.add("dotnet", "build", (snapshot.folders[id].kind() == FileKind::Test).then_some("test"))
            }
            Ecosystem::Swift => self.add("swift", "build", Some("test")),
            Ecosystem::CMake if directory.is_empty() => {
                self.add("cmake", "-B build && cmake --build build", None);
                self.test.extend(
                    manifest
                        .scripts
                        .iter()
                        .any(|script| script == "test")
                        .then(|| "ctest --test-dir build".to_owned()),
                );
            }
            Ecosystem::Gem => {
                self.add("gem", "build", None);
                self.test.extend((has(".rspec") && !has("Gemfile")).then(|| "rspec".to_owned()));
            }
            Ecosystem::Python => {
                let pytest = ["pytest.ini", "conftest.py", "tests/conftest.py", "test/conftest.py"]
                    .into_iter()
                    .any(has)
                    || file.facts.headings.iter().any(|key| key.contains("pytest"));
                let runners = [("tox", has("tox.ini")), ("nox", has("noxfile.py")), ("pytest", pytest)];
                self.test.extend(
                    runners.iter().filter(|(_, is_used)| *is_used).map(|(runner, _)| runner.to_string()),
                );
                match () {
                    () if has("uv.lock") => self.add("uv", "sync", None),
                    () if has("poetry.lock") => self.add("poetry", "install", None),
                    () => self.add("pip", "install -e .", None),
                }
            }
            _ => {}
        }
    }

    fn add_marker(&mut self, snapshot: &Snapshot, id: FolderId, file: &File) {
        let folder = &snapshot.folders[id];
        let has = |name: &str| snapshot.find(&path::join(&folder.path, name)).is_some();
        let if_tested = |command| (folder.count(FileKind::Test) > 0).then_some(command);
        match path::name(&file.path) {
            "Gemfile" if has(".rspec") || has("spec/spec_helper.rb") => {
                self.add("bundle", "install", Some("exec rspec"))
            }
            "Gemfile" if has("bin/rails") => self.add("bundle", "install", if_tested("exec rails test")),
            "Gemfile" => self.add("bundle", "install", None),
            // A workspace's members may need either tool.
            "pubspec.yaml" if file.facts.headings.iter().all(|key| key != "workspace") => {
                let is_flutter = file.facts.headings.iter().any(|key| key.ends_with("flutter"));
                self.add(if is_flutter { "flutter" } else { "dart" }, "pub get", if_tested("test"));
            }
            "configure.ac" if has("Makefile.am") => {
                self.add("autoreconf", "-i && ./configure && make", None);
                self.test.extend(if_tested("make check").map(String::from));
            }
            "meson.build" if id == 0 => {
                self.add("meson", "setup build && meson compile -C build", if_tested("test -C build"))
            }
            "mix.exs" => self.add("mix", "compile", if_tested("test")),
            "build.sbt" => self.add("sbt", "compile", if_tested("test")),
            "build.zig" => self.add("zig", "build", None),
            // The name goes into a command, so it must need no quoting.
            name if is_solution(name) && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) => {
                let name = text::inert(name);
                self.build.push(format!("dotnet build {name}"));
                self.test.extend(if_tested("dotnet test").map(|command| format!("{command} {name}")));
            }
            _ => {}
        }
    }

    fn add(&mut self, tool: &str, build: &str, test: Option<&str>) {
        self.build.push(format!("{tool} {build}"));
        self.test.extend(test.map(|test| format!("{tool} {test}")));
    }

    /// Adds the manifest's everyday scripts as commands of `runner`.
    fn add_scripts(&mut self, manifest: &Manifest, runner: &str) {
        const EVERYDAY: [&str; 7] = ["dev", "start", "lint", "check", "typecheck", "format", "install"];
        let named = |name: &str| manifest.scripts.iter().map(String::as_str).find(|script| *script == name);
        let best = |names: &[&str]| {
            let variants =
                manifest.scripts.iter().map(String::as_str).filter(|script| script.starts_with(names[0]));
            names.iter().find_map(|name| named(name)).or_else(|| variants.min_by_key(|script| script.len()))
        };
        let build = best(&["build", "all"]);
        let scripts: Vec<_> =
            build.into_iter().chain(EVERYDAY.into_iter().filter_map(named).take(MAX_OTHER_SCRIPTS)).collect();
        let list = if build.is_some() { &mut self.build } else { &mut self.other };
        list.extend(scripts.split_first().map(|(first, others)| match others {
            [] => format!("{runner} {first}"),
            _ => format!("{runner} {first} (also {})", others.join(", ")),
        }));
        self.test.extend(best(&["test", "test:unit"]).map(|script| format!("{runner} {script}")));
    }
}

fn is_solution(name: &str) -> bool {
    name.ends_with(".sln") || name.ends_with(".slnx")
}

/// The nearest `wrapper` script at or above `directory`, as a command there, or else the plain `tool`.
fn wrapped(snapshot: &Snapshot, directory: &str, wrapper: &str, tool: &str) -> String {
    let mut upwards = std::iter::once(directory).chain(path::ancestors(directory));
    match upwards.position(|above| snapshot.find(&path::join(above, wrapper)).is_some()) {
        Some(0) => format!("./{wrapper}"),
        Some(levels) => "../".repeat(levels) + wrapper,
        None => tool.to_owned(),
    }
}

fn package_manager(snapshot: &Snapshot, directory: &str) -> &'static str {
    const LOCKS: [(&str, &str); 4] =
        [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];
    let locked = |above| LOCKS.iter().find(|(lock, _)| snapshot.find(&path::join(above, lock)).is_some());
    std::iter::once(directory)
        .chain(path::ancestors(directory))
        .find_map(locked)
        .map_or("npm", |(_, manager)| manager)
}
