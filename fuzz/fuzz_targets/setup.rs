//! Dependencies, tasks, CI workflows and guides, with the shell commands in them.

#![no_main]

#[rustfmt::skip]
const PATHS: [&str; 26] = [
    "package.json", "deno.json", "pubspec.yaml", "pyproject.toml", "requirements.txt", "pom.xml", "build.sbt", "a.sln",
    "Gemfile", "mix.exs", "a.cabal", "CMakeLists.txt", "Makefile", "justfile", "Taskfile.yml", ".cargo/config.toml",
    "magefiles/a.go", "noxfile.py", "tasks.py", "tox.ini", "a.sh", "index.html", ".github/workflows/a.yml",
    ".gitlab-ci.yml", "CONTRIBUTING.md", "AGENTS.md",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| pi_project_map_fuzz::check_extraction(&PATHS, data));
