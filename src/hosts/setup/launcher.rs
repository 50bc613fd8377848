//! The script that an agent's settings name. Because of it, the settings need no change when the package moves,
//! so Codex goes on trusting them, and a removed package blocks no agent.

use std::path::{Path, PathBuf};

/// The start of its file name, by which an entry in the user's settings is known to be ours.
pub(super) const NAME: &str = "project-map-launcher";
/// Marks as ours a file that does not name the launcher.
pub(super) const ORIGIN: &str = "Written by `project-map setup`";

const SH: &str = r#"#!/bin/sh
# {origin}. Runs the executable that wrote it, or else the one on the PATH.
program={program}
[ -x "$program" ] || program=project-map
[ "$1" = hook ] || exec "$program" "$@"
# A hook that fails would refuse the prompt.
command -v "$program" >/dev/null && "$program" "$@"
exit 0
"#;

/// Programs get full paths, since `cmd.exe` looks for a bare name first in the working directory, a repository.
const CMD: &str = r#"@echo off
rem {origin}. Runs the executable that wrote it, or else the one on the PATH.
setlocal
for /f "tokens=2 delims=:." %%p in ('%SystemRoot%\System32\chcp.com ^<nul') do set "page=%%p"
%SystemRoot%\System32\chcp.com 65001 <nul >nul
set "program={program}"
%SystemRoot%\System32\chcp.com %page% <nul >nul
if not exist "%program%" for %%p in (project-map.cmd) do set "program=%%~$PATH:p"
if defined program call "%%program%%" %*
if "%~1"=="hook" exit /b 0
if not defined program exit /b 2
"#;

pub(super) struct Launcher {
    pub path: PathBuf,
}

impl Launcher {
    pub fn within(folder: &Path) -> Self {
        Self { path: folder.join(format!("{NAME}.{}", if cfg!(windows) { "cmd" } else { "sh" })) }
    }

    /// The script for the executable at `program`.
    pub fn script(program: &str) -> String {
        let (template, program) = match cfg!(windows) {
            true => {
                // The code page matters only to a path that is not ASCII, and changing it takes three processes.
                let lines = CMD.lines().filter(|line| !program.is_ascii() || !line.contains("chcp"));
                (lines.flat_map(|line| [line, "\r\n"]).collect(), program.replace('%', "%%"))
            }
            false => (SH.to_owned(), quote(program)),
        };
        template.replace("{origin}", ORIGIN).replace("{program}", &program)
    }

    /// The program and the arguments that run it with `arguments`, without a shell.
    pub fn words(&self, arguments: &[&str]) -> Vec<String> {
        let interpreter: &[&str] = if cfg!(windows) { &["cmd.exe", "/d", "/c", "call"] } else { &[] };
        let path = self.path.to_string_lossy();
        [interpreter, &[&*path], arguments].concat().into_iter().map(String::from).collect()
    }

    /// The same as a shell's command.
    pub fn command(&self, arguments: &str) -> String {
        let path = self.spelling();
        match cfg!(windows) {
            true if self.needs_powershell() => format!("& '{}' {arguments}", path.replace('\'', "''")),
            true => format!("{path} {arguments}"),
            false => format!("{} {arguments}", quote(&path)),
        }
    }

    /// On Windows, no way of quoting a program's path suits every shell.
    pub fn needs_powershell(&self) -> bool {
        cfg!(windows) && !is_plain(&self.spelling())
    }

    fn spelling(&self) -> String {
        self.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

fn quote(word: &str) -> String {
    if is_plain(word) { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn is_plain(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-:".contains(c))
}
