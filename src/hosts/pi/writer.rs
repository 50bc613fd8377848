//! What one of Pi's models can take as the writer of summaries.

use super::protocol::Model;
use crate::{
    config::Config,
    error::{Error, Result},
    llm::Limits,
    text,
};

/// Pi keeps this much of every window back, and cuts the limit on a reply to fit the rest.
const RESERVED_TOKENS: usize = 4096;
/// Room for the longest outline, the task and a reply.
const MIN_USABLE_TOKENS: usize = 2048;

impl Model {
    /// Fails if Pi would leave the model no room to reply.
    pub(super) fn check_window(&self) -> Result<()> {
        let least = RESERVED_TOKENS + MIN_USABLE_TOKENS;
        if self.window == 0 || self.window >= least {
            return Ok(());
        }
        Err(Error::Llm(format!(
            "{} has a window of {} tokens. Pi keeps {RESERVED_TOKENS} back, so summaries need one of {least}. \
             The user can raise its contextWindow in Pi's models.json, or choose another model.",
            text::safe_line(&self.name, 100),
            self.window
        )))
    }

    /// Fills in the limits that the user has not set, and keeps the window within what Pi will use.
    pub(super) fn set_limits(&self, config: &mut Config) {
        let windows = [config.llm_context_window, self.window.saturating_sub(RESERVED_TOKENS)];
        config.llm_context_window = windows.into_iter().filter(|&window| window > 0).min().unwrap_or(0);
        let usual = if self.is_local { Limits::LOCAL } else { Limits::default() };
        if config.llm_concurrency == 0 {
            config.llm_concurrency = usual.concurrency;
        }
        if config.llm_timeout_ms == 0 {
            config.llm_timeout_ms = usual.timeout.as_millis() as usize;
        }
    }
}
