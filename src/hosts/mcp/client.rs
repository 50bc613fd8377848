//! Where the client says that its agent works. Only a server that was started outside any project asks.

use std::{path::PathBuf, time::Duration};

use reqwest::Url;
use rmcp::{RoleServer, service::RequestContext};

/// Codex sends its working directory with each call to a server that lists this among its capabilities.
pub(super) const CODEX_STATE: &str = "codex/sandbox-state-meta";
const ROOTS_TIMEOUT: Duration = Duration::from_secs(2);

/// The folders that the client names, the main one first.
pub(super) async fn folders(context: &RequestContext<RoleServer>) -> Vec<PathBuf> {
    if let Some(cwd) = context.meta.get(CODEX_STATE).and_then(|state| state["sandboxCwd"].as_str()) {
        return local_path(cwd).into_iter().collect();
    }
    if context.client_capabilities().is_none_or(|capabilities| capabilities.roots.is_none()) {
        return Vec::new();
    }
    #[allow(deprecated, reason = "editors still name their workspace in no other way")]
    match tokio::time::timeout(ROOTS_TIMEOUT, context.peer.list_roots()).await {
        Ok(Ok(listed)) => listed.roots.iter().filter_map(|root| local_path(&root.uri)).collect(),
        _ => Vec::new(),
    }
}

/// The path in a `file:` URI. Older releases of Codex send the path itself.
fn local_path(uri: &str) -> Option<PathBuf> {
    Some(PathBuf::from(uri))
        .filter(|path| path.is_absolute())
        .or_else(|| Url::parse(uri).ok()?.to_file_path().ok())
}
