//! One parser process, as the host holds it.

use std::{
    fmt::Display,
    io::{self, BufReader, Read, Write},
    path::PathBuf,
    process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use super::{
    limits::{MAX_CHILDREN_WITH_HUGE_PAGES, MAX_SILENCE},
    protocol::{self, CHILD_ARGUMENT, GREETING, Request},
};
use crate::{
    error::{Error, Result},
    extract::Extraction,
    model::Flaw,
};

const REINSTALL: &str = "Install pi-project-map again, or in a checkout run `npm run build`.";

static EXECUTABLE: OnceLock<PathBuf> = OnceLock::new();

/// Names the `project-map` executable that children are started from. The first call holds.
pub fn set_executable(path: PathBuf) {
    EXECUTABLE.get_or_init(|| path);
}

/// What came of handing a file to a child.
pub enum Outcome {
    Extracted(Box<Extraction>),
    /// The child died of the file.
    Blamed(Flaw),
    /// The child died of something else, which this describes.
    Lost(String),
}

/// A child and its pipes. Dropping it ends the child.
pub struct Process {
    pub handle: Arc<Handle>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    has_greeted: bool,
}

/// What other threads can do to a child while one waits for its answer.
pub struct Handle {
    child: Mutex<Child>,
    silent_ms: AtomicU64,
}

impl Process {
    /// Starts one more child, beside so many `others`.
    pub fn start(others: usize) -> Result<Self> {
        let executable = EXECUTABLE.get().ok_or_else(|| failure("has no known path"))?;
        let mut command = Command::new(executable);
        let stderr =
            if std::env::var_os("PI_MAP_DEBUG").is_some() { Stdio::inherit() } else { Stdio::null() };
        command.arg(CHILD_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
        if others >= MAX_CHILDREN_WITH_HUGE_PAGES {
            command.env("MIMALLOC_ALLOW_THP", "0");
        }
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
            // A process's working directory cannot be removed there.
            command.current_dir(executable.parent().unwrap_or(executable));
        }
        let mut child = command.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory => {
                failure(format!("cannot be started: {error}."))
            }
            _ => failure(format!("cannot be started: {error}. {REINSTALL}")),
        })?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let handle = Arc::new(Handle { child: Mutex::new(child), silent_ms: AtomicU64::new(0) });
        Ok(Self { handle, input, output: BufReader::new(output), has_greeted: false })
    }

    /// Hands over a file, and waits until the child answers or dies. Fails if it is no parser of this build.
    pub fn extract(&mut self, request: &Request) -> Result<Outcome> {
        if !self.has_greeted {
            let mut greeting = [0; GREETING.len()];
            match self.output.read_exact(&mut greeting) {
                Ok(()) if greeting == GREETING.as_bytes() => self.has_greeted = true,
                Ok(()) => {
                    let advice = "If pi-project-map was upgraded, restart the program that uses it.";
                    return Err(failure(format!("is of another build. {advice} Otherwise: {REINSTALL}")));
                }
                Err(_) if self.handle.is_frozen() => {
                    return Err(failure(format!("does not answer. {REINSTALL}")));
                }
                Err(_) => return Ok(Outcome::Lost(format!("{}, as it started. {REINSTALL}", self.ending()))),
            }
        }
        Ok(self.exchange(request).map(Outcome::Extracted).unwrap_or_else(|_| {
            let flaw = self.handle.end().ok().and_then(|status| protocol::verdict(status.code()?));
            let advice = "Something is killing it, or the system is out of memory.";
            flaw.map_or_else(|| Outcome::Lost(format!("{}. {advice}", self.ending())), Outcome::Blamed)
        }))
    }

    fn exchange(&mut self, request: &Request) -> io::Result<Box<Extraction>> {
        self.input.write_all(&protocol::frame(request))?;
        loop {
            let frame = protocol::read_frame(&mut self.output)?;
            self.handle.silent_ms.store(0, Ordering::Relaxed);
            if !frame.is_empty() {
                return postcard::from_bytes(&frame).map_err(io::Error::other);
            }
        }
    }

    fn ending(&self) -> String {
        self.handle.end().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.handle.end();
    }
}

impl Handle {
    /// Kills the child unless it has ended, and collects it. One that is already exiting keeps its own code.
    pub fn end(&self) -> io::Result<ExitStatus> {
        let mut child = self.child.lock().unwrap_or_else(PoisonError::into_inner);
        let _ = child.kill();
        child.wait()
    }

    /// Notes that the host has waited `time` longer. Summing waits leaves out the time that the machine slept.
    pub fn add_silence(&self, time: Duration) {
        self.silent_ms.fetch_add(time.as_millis() as u64, Ordering::Relaxed);
    }

    pub fn is_frozen(&self) -> bool {
        Duration::from_millis(self.silent_ms.load(Ordering::Relaxed)) > MAX_SILENCE
    }
}

/// The error that says what is wrong with the parser process.
pub fn failure(problem: impl Display) -> Error {
    let path = EXECUTABLE.get().map(|path| format!(" ({})", path.display())).unwrap_or_default();
    Error::Parser(format!("the parser process{path} {problem}"))
}
