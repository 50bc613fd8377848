//! Settings from options, the environment, the project's file and the user's, checked once.

mod keys;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};
use ts_rs::TS;

pub use keys::{KEYS, Key, schema};

use crate::{
    disk,
    error::{Error, Result},
    model::FileKind,
    text,
};

/// The project's config file, in its root.
pub const PROJECT_FILE: &str = ".pi-project-map.json";
const PACKAGE: &str = "pi-project-map";
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Config keys and their unchecked values.
pub type Settings = Map<String, Value>;

/// How Pi puts maps in the agent's context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum InjectionMode {
    /// Nothing is added.
    Off,
    /// Hints only.
    Advisory,
    /// Maps are preloaded.
    Strong,
    /// Maps are preloaded, and edits are blocked without them.
    Strict,
}

/// What follows the root pair in the block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expansion {
    /// A line for each source folder.
    Digest,
    /// Whole pairs, until the budget is spent.
    Pairs,
}

/// Where pairs go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Placement {
    /// Under `.pi-map/`, but for the root pair where that harms nothing, and for committed ones.
    Auto,
    /// In their directory, unless a stray file there is known to do harm.
    Beside,
    /// All under `.pi-map/`.
    Mirror,
}

/// The settings in force. [`KEYS`] describes each.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the table of keys describes them")]
pub struct Config {
    pub prompt_injection_mode: InjectionMode,
    pub context_budget_percent: f64,
    pub context_budget_max_tokens: usize,
    pub context_expansion: Expansion,
    pub prompt_context: bool,
    pub prompt_context_wait_ms: u64,
    pub tag_cap: usize,
    pub workflow_hint_cap: usize,
    pub ignore: Vec<String>,
    #[serde(deserialize_with = "in_order")]
    pub kinds: Vec<(String, FileKind)>,
    pub placement: Placement,
    pub gitignore: bool,
    pub model: Option<String>,
    pub base_url: Option<String>,
    pub llm_max_tokens: usize,
    pub llm_context_window: usize,
    pub llm_concurrency: usize,
    pub llm_timeout_ms: usize,
    /// Settings that were ignored or limited, and why.
    #[serde(skip)]
    pub notices: Vec<String>,
}

impl Config {
    /// `options` over the environment, over the file in `root`, over the user's file, over the defaults.
    pub fn load(root: &Path, options: &Settings) -> Result<Self> {
        let mut notices = Vec::new();
        let mut merged: Settings = KEYS.iter().map(|key| (key.name.to_owned(), key.default())).collect();
        let mut users = Settings::new();
        if let Some(file) = user_file() {
            users = check(&read_user_settings(&file)?, &file.display().to_string(), &mut notices)?;
        }
        merged.extend(users.clone());
        let project = disk::read(root, PROJECT_FILE, MAX_FILE_BYTES)
            .map_err(|error| Error::Config(error.to_string()))?;
        let project = parse(&project.unwrap_or_default(), PROJECT_FILE)?;
        for (name, value) in check(&project, PROJECT_FILE, &mut notices)? {
            match objection(&name, &value, &merged[&name], users.contains_key(&name)) {
                Some(objection) => {
                    notices.push(format!("{PROJECT_FILE}: \"{name}\" is ignored: {objection}"))
                }
                None => merged[&name] = value,
            }
        }
        merged.extend(from_environment()?);
        merged.extend(check(options, "options", &mut notices)?);
        let config: Self =
            serde_json::from_value(merged.into()).map_err(|error| Error::Internal(error.to_string()))?;
        Ok(Self { notices, ..config })
    }
}

/// The user's config file, which need not exist.
pub fn user_file() -> Option<PathBuf> {
    // `dirs` follows the environment on every other system.
    let chosen = env::var_os("APPDATA").filter(|folder| cfg!(windows) && !folder.is_empty());
    Some(chosen.map(PathBuf::from).or_else(dirs::config_dir)?.join(PACKAGE).join("config.json"))
}

/// The settings in the user's file, unchecked. It is the user's own, so it may be a symlink.
pub fn read_user_settings(file: &Path) -> Result<Settings> {
    match fs::read(file) {
        Err(error) if disk::is_absent(&error) => Ok(Settings::new()),
        read => parse(&read.map_err(Error::io(file))?, &file.display().to_string()),
    }
}

/// The folder that holds our caches.
pub fn cache_directory() -> Option<PathBuf> {
    own_directory("PI_MAP_CACHE_DIR", dirs::cache_dir)
}

/// The folder that holds what the user has paid for.
pub fn data_directory() -> Option<PathBuf> {
    own_directory("PI_MAP_DATA_DIR", dirs::data_dir)
}

/// The checked settings of the variables that are set and not blank.
fn from_environment() -> Result<Settings> {
    let mut settings = Settings::new();
    for key in KEYS {
        if let Some(variable) = key.variable
            && let Ok(typed) = env::var(variable)
            && !typed.trim().is_empty()
        {
            let value = typed.trim().parse::<u64>().map_or(Value::from(typed), Value::from);
            settings.insert(key.name.to_owned(), check_value(key, &value, variable)?);
        }
    }
    Ok(settings)
}

/// The entries of `kinds` as they were written, since a later pattern beats an earlier one.
fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, FileKind)>, D::Error> {
    let entry = |(pattern, kind)| Ok((pattern, serde_json::from_value(kind).map_err(de::Error::custom)?));
    Settings::deserialize(deserializer)?.into_iter().map(entry).collect()
}

fn own_directory(variable: &str, default: fn() -> Option<PathBuf>) -> Option<PathBuf> {
    let chosen = env::var_os(variable).and_then(|directory| std::path::absolute(directory).ok());
    chosen.or_else(|| Some(default()?.join(PACKAGE)))
}

/// Why a project's file may not set `name` to `value`, given the `users` value, which is the default unless it `is_chosen`.
fn objection(name: &str, value: &Value, users: &Value, is_chosen: bool) -> Option<String> {
    match name {
        "promptInjectionMode" if users == "off" && value != "off" => {
            Some("your own config turns injection off".into())
        }
        "promptContext" if users == false && value == true => Some("your own config turns it off".into()),
        "contextExpansion" if is_chosen && users == "digest" && value != "digest" => {
            Some("your own config chooses the digest".into())
        }
        "contextBudgetPercent" | "contextBudgetMaxTokens" if value.as_f64() > users.as_f64() => {
            Some(format!("a project cannot raise the budget past your own, {}", users.as_f64()?))
        }
        _ if KEYS.iter().any(|key| key.name == name && !key.is_for_projects) => {
            Some("only options, the environment or your own config may set it".into())
        }
        _ => None,
    }
}

fn parse(bytes: &[u8], source: &str) -> Result<Settings> {
    let text = text::decode(bytes);
    match serde_json::from_str(&text) {
        _ if text.trim().is_empty() => Ok(Settings::new()),
        Ok(Value::Object(settings)) => Ok(settings),
        Ok(_) => {
            Err(Error::Config(format!("{source}: must hold one JSON object, such as {{\"tagCap\": 8}}")))
        }
        Err(error) => Err(Error::Config(format!("{source}: not valid JSON: {error}"))),
    }
}

/// The known keys of `settings` with their checked values. Unknown ones get a notice.
fn check(settings: &Settings, source: &str, notices: &mut Vec<String>) -> Result<Settings> {
    const MAX_NOTICES: usize = 20;
    let mut checked = Settings::new();
    for (name, value) in settings.iter().filter(|(name, value)| *name != "$schema" && !value.is_null()) {
        let letters = name.replace(['_', '-'], "");
        match KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(&letters)) {
            Some(key) if key.name == name => {
                drop(checked.insert(name.clone(), check_value(key, value, source)?))
            }
            _ if notices.len() >= MAX_NOTICES => {}
            similar => {
                let hint = similar.map(|key| format!("; did you mean \"{}\"?", key.name)).unwrap_or_default();
                notices.push(format!(
                    "{source}: unknown key \"{}\" is ignored{hint}",
                    text::safe_line(name, 60)
                ));
            }
        }
    }
    Ok(checked)
}

fn check_value(key: &Key, value: &Value, source: &str) -> Result<Value> {
    key.check(value).map_err(|allowed| {
        let given = text::safe_line(&value.to_string(), 60);
        Error::Config(format!("{source}: \"{}\" must be {allowed}, not {given}", key.name))
    })
}
