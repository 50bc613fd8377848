//! A block as a conversation keeps it.
//!
//! A provider caches a request by its prefix, so the text and its place are chosen once and then replayed. The block
//! travels as a message of its own that is put into each request. So no system prompt can displace it, and no
//! summariser is made to read it.

use serde::{Deserialize, Serialize};

use super::{Budget, Page};
use crate::config::{Expansion, InjectionMode};

/// What is saved in the host's session, and holds until the next compaction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// The text.
    pub text: String,
    /// Its size.
    pub tokens: usize,
    /// What it had to fit in.
    pub budget: Budget,
    /// How many messages precede it, system messages aside.
    pub after: usize,
    /// The model that it was sized for.
    pub model: Option<String>,
    /// The mode that it was made in.
    pub mode: InjectionMode,
    /// What follows the root pair in it. A block that was saved without this has whole pairs.
    #[serde(default = "whole_pairs")]
    pub expansion: Expansion,
    /// What it says. The first release saved none.
    #[serde(default)]
    pub pages: Vec<Page>,
}

fn whole_pairs() -> Expansion {
    Expansion::Pairs
}

impl Block {
    /// The `after` of a first block in a request with these `roles`. It leads the conversation, unless the
    /// provider `has_cached` one without it.
    pub fn first_place(roles: &[String], has_cached: bool) -> usize {
        if has_cached { roles.iter().filter(|role| *role != "system").count() } else { 0 }
    }

    /// Whether it still serves. Only a change of model or mode is worth the loss of the cache, or having no pages
    /// to keep it true by.
    pub fn suits(&self, model: Option<&str>, mode: InjectionMode) -> bool {
        self.model.as_deref() == model && self.mode == mode && !self.pages.is_empty()
    }

    /// Its index among messages with these `roles`.
    pub fn position(&self, roles: &[String]) -> usize {
        let mut spoken = roles.iter().enumerate().filter(|(_, role)| *role != "system");
        let start = match self.after.checked_sub(1) {
            None => usize::from(roles.first().is_some_and(|role| role == "system")),
            Some(last) => spoken.nth(last).map_or(roles.len(), |(at, _)| at + 1),
        };
        // Another extension may have dropped earlier messages, and nothing may part a tool call from its results.
        start + roles[start..].iter().take_while(|role| *role == "toolResult").count()
    }

    /// Whether the JSON `body` of a request holds it. A marker would not do: a file that was read may hold one.
    pub fn is_in(&self, body: &str) -> bool {
        let quoted = serde_json::Value::from(self.text.as_str()).to_string();
        body.contains(&quoted[1..quoted.len() - 1])
    }
}
