//! What each agent needs on disk.

use std::{
    env,
    path::{Path, PathBuf},
};

use serde_json::{Map, Value, json};

use super::{
    launcher::{Launcher, ORIGIN},
    settings::Entry,
};
use crate::{
    error::{Error, Result},
    hosts::agents::{Agent, Moment},
};

const NAME: &str = "project-map";
/// Longer than a hook ever takes.
const TIMEOUT_SECONDS: u32 = 10;
/// Codex hides all but a few variables from a server, which would then have another cache and config than the hooks.
const FOLDER_VARIABLES: [&str; 5] =
    ["PI_MAP_CACHE_DIR", "PI_MAP_DATA_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
const OPENCODE_PLUGIN: &str = include_str!("../../../lib/opencode-plugin.mjs");

/// One agent's set-up.
pub(super) struct Layout {
    /// Our folder among the agent's.
    pub folder: PathBuf,
    pub launcher: Launcher,
    /// The other files that are wholly ours, with their text.
    pub files: Vec<(PathBuf, String)>,
    /// The user's files, with our entries in each.
    pub settings: Vec<(PathBuf, Vec<Entry>)>,
    /// What the user must still do.
    pub advice: &'static str,
}

impl Layout {
    pub fn of(agent: Agent) -> Result<Self> {
        // The agent's folder is `$variable/moved` if that variable is set, and else `~/usual`.
        let (variable, moved, usual, build): (_, _, _, fn(&Path) -> Self) = match agent {
            Agent::Claude => (Some("CLAUDE_CONFIG_DIR"), "", ".claude", claude),
            Agent::Codex => (Some("CODEX_HOME"), "", ".codex", codex),
            Agent::Gemini => (Some("GEMINI_CLI_HOME"), ".gemini", ".gemini", gemini),
            Agent::Cursor => (None, "", ".cursor", cursor),
            Agent::Opencode => (Some("XDG_CONFIG_HOME"), "opencode", ".config/opencode", opencode),
        };
        let chosen = variable.and_then(env::var_os).and_then(|folder| std::path::absolute(folder).ok());
        let home = chosen.map(|folder| folder.join(moved)).or_else(|| Some(env::home_dir()?.join(usual)));
        let home = home.filter(|home| home.is_absolute() && home.to_str().is_some());
        home.map(|home| build(&home.components().collect::<PathBuf>()))
            .ok_or_else(|| Error::Config("the home folder is unknown, or its path is not Unicode".to_owned()))
    }

    fn new(folder: PathBuf, advice: &'static str) -> Self {
        let folder: PathBuf = folder.components().collect();
        Self { launcher: Launcher::within(&folder), folder, files: Vec::new(), settings: Vec::new(), advice }
    }

    fn add(&mut self, folder: &Path, files: &[(&str, Value)]) {
        self.files.extend(files.iter().map(|(name, value)| (folder.join(name), format!("{value:#}\n"))));
    }

    fn server(&self, arguments: &[&str]) -> Value {
        let words = self.launcher.words(arguments);
        json!({ "command": words[0], "args": words[1..] })
    }

    /// The hooks in the shape that Claude Code, Codex and Gemini CLI share. `handler` completes each one's command.
    fn hooks(&self, agent: Agent, handler: impl Fn(Moment, String) -> Value) -> Value {
        let group = |(event, moment, matcher): (&str, Moment, Option<String>)| {
            let command = self.launcher.command(&format!("hook {}", agent.name()));
            let mut group = Map::from_iter(matcher.map(|matcher| ("matcher".to_owned(), matcher.into())));
            group.insert("hooks".to_owned(), json!([handler(moment, command)]));
            (event.to_owned(), json!([group]))
        };
        json!({ "hooks": Map::from_iter(subscriptions(agent).map(group)) })
    }
}

/// The events to ask for, each with the tools that it is limited to.
fn subscriptions(agent: Agent) -> impl Iterator<Item = (&'static str, Moment, Option<String>)> {
    let dialect = agent.dialect();
    let first = dialect.events.iter().filter(|(event, moment)| dialect.event_at(*moment) == Some(event));
    first.map(|&(event, moment)| {
        let is_for_one_tool =
            matches!(moment, Moment::BeforeWrite | Moment::AfterWrite) && event != "PostToolBatch";
        (event, moment, is_for_one_tool.then(|| dialect.writers.join("|")))
    })
}

fn manifest() -> Value {
    json!({ "name": NAME, "description": format!("The project's map, each task's source and what edits break. {ORIGIN}.") })
}

/// A plug-in in the skills folder loads where it is, with no marketplace and no entry in the settings.
fn claude(home: &Path) -> Layout {
    let mut layout =
        Layout::new(home.join("skills").join(NAME), "Start Claude Code anew to load the plug-in.");
    let hooks = layout.hooks(Agent::Claude, |_, command| {
        let mut handler = json!({ "type": "command", "command": command, "timeout": TIMEOUT_SECONDS });
        if layout.launcher.needs_powershell() {
            handler["shell"] = "powershell".into();
        }
        handler
    });
    let files = [
        (".claude-plugin/plugin.json", manifest()),
        ("hooks/hooks.json", hooks),
        (".mcp.json", json!({ "mcpServers": { NAME: layout.server(&["mcp"]) } })),
    ];
    layout.add(&layout.folder.clone(), &files);
    layout
}

/// A marketplace of one plug-in, and the copy and the entries that `codex plugin add` would make of it.
fn codex(home: &Path) -> Layout {
    let advice =
        "Codex skips hooks until you trust them: start it, and review the four of project-map in /hooks.";
    let mut layout = Layout::new(home.join("plugins").join(NAME), advice);
    let hooks = layout.hooks(
        Agent::Codex,
        |_, command| json!({ "type": "command", "command": command, "timeout": TIMEOUT_SECONDS }),
    );
    let mut server = layout.server(&["mcp"]);
    server["env_vars"] = json!(FOLDER_VARIABLES);
    let files = [
        (".codex-plugin/plugin.json", manifest()),
        ("hooks/hooks.json", hooks),
        (".mcp.json", json!({ "mcpServers": { NAME: server } })),
    ];
    let plugins = json!([{ "name": NAME, "source": { "source": "local", "path": "./plugin" } }]);
    let market = json!({ "name": NAME, "description": ORIGIN, "plugins": plugins });
    let folder = layout.folder.clone();
    layout.add(&folder, &[(".agents/plugins/marketplace.json", market)]);
    layout.add(&folder.join("plugin"), &files);
    layout.add(&home.join("plugins/cache").join(NAME).join(NAME).join("local"), &files);
    let entries = vec![
        Entry::Member {
            within: "marketplaces",
            name: NAME,
            value: json!({ "source_type": "local", "source": folder }),
        },
        Entry::Member {
            within: "plugins",
            name: "project-map@project-map",
            value: json!({ "enabled": true }),
        },
    ];
    layout.settings.push((home.join("config.toml"), entries));
    layout
}

fn gemini(home: &Path) -> Layout {
    let mut layout =
        Layout::new(home.join("extensions").join(NAME), "Start Gemini CLI anew to load the extension.");
    let hooks = layout.hooks(Agent::Gemini, |moment, command| {
        // Context from the start may be put before the first prompt, and a resume then drops both.
        let defer = if moment == Moment::Start { " --defer" } else { "" };
        // It takes any code above 1 for a refusal, such as the shell's for a launcher that has been removed.
        let command = format!("{command}{defer}; exit 0");
        json!({ "type": "command", "name": NAME, "command": command, "timeout": TIMEOUT_SECONDS * 1000 })
    });
    let mut extension = manifest();
    extension["version"] = env!("CARGO_PKG_VERSION").into();
    extension["mcpServers"] = json!({ NAME: layout.server(&["mcp"]) });
    layout.add(&layout.folder.clone(), &[("gemini-extension.json", extension), ("hooks/hooks.json", hooks)]);
    layout
}

/// Its folder of local plug-ins is meant for testing them, so the documented files of the user's own are used.
fn cursor(home: &Path) -> Layout {
    let mut layout = Layout::new(home.join(NAME), "Open a new chat in Cursor to use the hooks.");
    let hook = |(event, _, matcher): (&'static str, Moment, Option<String>)| {
        let mut value =
            json!({ "command": layout.launcher.command("hook cursor"), "timeout": TIMEOUT_SECONDS });
        if let Some(matcher) = matcher {
            value["matcher"] = matcher.into();
        }
        Entry::Item { within: "hooks", list: event, value }
    };
    let version = Entry::Default { name: "version", value: 1.into() };
    let hooks = [version].into_iter().chain(subscriptions(Agent::Cursor).map(hook)).collect();
    let mut value = layout.server(&["mcp", "-C", "${workspaceFolder}"]);
    value["type"] = "stdio".into();
    let server = Entry::Member { within: "mcpServers", name: NAME, value };
    layout.settings = vec![(home.join("hooks.json"), hooks), (home.join("mcp.json"), vec![server])];
    layout
}

/// The plug-in is copied, since OpenCode would fail to load it from a package that has moved.
fn opencode(home: &Path) -> Layout {
    let mut layout = Layout::new(home.join(NAME), "Start OpenCode anew to load the plug-in.");
    let stub = format!(
        "// {ORIGIN}.\nimport {{ pluginFor }} from \"../{NAME}/plugin.mjs\";\n\nexport default pluginFor(() => {});\n",
        json!(layout.launcher.words(&[]))
    );
    layout.files = vec![
        (layout.folder.join("plugin.mjs"), format!("// {ORIGIN}.\n{OPENCODE_PLUGIN}")),
        (home.join("plugins").join(format!("{NAME}.js")), stub),
    ];
    layout
}
