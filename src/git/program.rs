//! Runs `git` so that it does nothing but answer.

use std::{
    env,
    path::Path,
    process::{Command, Stdio},
};

use crate::text;

/// On every Mac, this passes the call on to Apple's developer tools, or opens a dialog that offers to install them.
const APPLE_LAUNCHER: &str = "/usr/bin/git";
const COMMAND_LINE_TOOLS_GIT: &str = "/Library/Developer/CommandLineTools/usr/bin/git";
const XCODE_GIT: &str = "/Applications/Xcode.app/Contents/Developer/usr/bin/git";

/// A `git` that runs no program named by the repository, takes no lock and fetches nothing.
pub(super) fn command(directory: &Path) -> Command {
    let mut command = Command::new(program());
    command.arg("-C").arg(directory).args([
        "--no-pager",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "log.showSignature=false",
    ]);
    command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1").env("GIT_TERMINAL_PROMPT", "0");
    // A hook sets these for its own repository, which need not be the one that we ask about.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
        command.env_remove(variable);
    }
    // Under a host that has no console, such as an editor, each call would flash a window.
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command.stdin(Stdio::null()).stderr(Stdio::null());
    command
}

/// What `command` prints, or else its complaint.
pub(super) fn run(command: &mut Command) -> Result<Vec<u8>, String> {
    const MAX_CHARS: usize = 600;
    match command.stderr(Stdio::piped()).output() {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) if output.stderr.is_empty() => Err(format!("It ended with {}.", output.status)),
        Ok(output) => Err(format!("It said: {}", text::safe_line(&text::decode(&output.stderr), MAX_CHARS))),
        Err(error) => Err(format!("It could not be run: {error}")),
    }
}

/// Where `git` would open Apple's dialog, this is the file that is missing, so the call fails as without any git.
fn program() -> &'static str {
    let opens_dialog = cfg!(target_os = "macos") && finds_apple_launcher() && !has_developer_tools();
    if opens_dialog { COMMAND_LINE_TOOLS_GIT } else { "git" }
}

fn finds_apple_launcher() -> bool {
    let Some(folders) = env::var_os("PATH") else { return true };
    let first = env::split_paths(&folders).map(|folder| folder.join("git")).find(|git| git.is_file());
    first.is_some_and(|git| git == Path::new(APPLE_LAUNCHER))
}

/// The usual places come first, since they cost no process. `xcode-select` itself opens no dialog.
fn has_developer_tools() -> bool {
    let selected = || run(Command::new("/usr/bin/xcode-select").arg("--print-path").stdin(Stdio::null()));
    [COMMAND_LINE_TOOLS_GIT, XCODE_GIT].iter().any(|git| Path::new(git).is_file())
        || selected().is_ok_and(|folder| Path::new(text::decode(&folder).trim()).is_dir())
}
