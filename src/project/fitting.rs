//! The operations that `bench/` fits and scores the ranking with. They are no part of the API.

use serde::{Deserialize, Serialize};

use super::{Project, Report};
use crate::{
    error::Result,
    retrieve::{self, Answer, Examples, Known, RetrieveResult, Search, Weights},
};

/// One such operation.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "the fields are those of the functions that are called")]
pub enum Fitting {
    /// A bundle under other weights than those that we ship.
    Bundle { query: String, limit: usize, budget: usize, weights: Weights },
    /// The bundle that a prompt would get unasked.
    Unasked { prompt: String, conversation: String },
    /// What is measured for a query whose answer is known.
    Examples { query: String, answer: Answer },
    /// The same for a prompt.
    PromptExamples { prompt: String, conversation: String, is_task: bool },
}

/// Its outcome.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Outcome {
    Bundle(Option<RetrieveResult>),
    Examples(Examples),
}

impl Project {
    pub(super) fn fitting(&self, fitting: &Fitting) -> Result<Outcome> {
        self.read_history()?;
        let weights = if let Fitting::Bundle { weights, .. } = fitting { weights } else { Weights::fitted() };
        self.with_corpus(weights, |corpus| match fitting {
            &Fitting::Bundle { ref query, limit, budget, .. } => {
                Outcome::Bundle(Some(retrieve::retrieve(corpus, Search { query, limit, budget })))
            }
            Fitting::Unasked { prompt, conversation } => {
                Outcome::Bundle(retrieve::for_task(corpus, Search::new(prompt), &Known::new(conversation)))
            }
            Fitting::Examples { query, answer } => Outcome::Examples(Examples::new(corpus, query, answer)),
            Fitting::PromptExamples { prompt, conversation, is_task } => {
                Outcome::Examples(Examples::of_prompt(corpus, prompt, &Known::new(conversation), *is_task))
            }
        })
    }
}

impl Report for Outcome {
    fn text(&self) -> String {
        String::new()
    }
}
