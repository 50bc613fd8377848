//! The one dispatch from a named operation to its answer, shared by every host.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{PatchMode, Project, Report, fitting::Fitting};
use crate::{
    error::{Error, Result, catch_panic},
    impact::Inquiry,
    inject::Upkeep,
    parser,
    retrieve::Search,
    text,
};

/// An operation and its own options.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each is the method of `Project` that it names")]
pub enum Request {
    Init { dry_run: bool },
    Patch { files: Vec<String>, mode: PatchMode },
    Validate { fix: bool },
    Reinit { path: Option<String> },
    Clean,
    Status,
    Retrieve { query: String, limit: Option<usize>, budget: Option<usize> },
    Fitting(Fitting),
    InjectionPayload { context_window: Option<usize> },
    Outline { file: String },
    Impact(Inquiry),
    Pair { directory: String },
}

/// An operation's result in both forms.
pub struct Answer {
    /// The result, with `root` and `notices` added.
    pub json: Value,
    /// The same as text, with a word on the root where it is not the working directory.
    pub text: String,
    /// As [`Report::summary`].
    pub summary: Option<String>,
    /// As [`Report::is_success`].
    pub is_success: bool,
}

/// A JSON object of options, from which each reader takes its own.
#[derive(Debug, Default)]
pub struct Arguments(pub Map<String, Value>);

/// An option that is a string, or else something more.
#[derive(Deserialize)]
#[serde(untagged)]
enum Either<T> {
    Left(String),
    Right(T),
}

impl Arguments {
    /// Removes and returns the option `name`, which must be `expected` if it is there.
    pub fn take<T: DeserializeOwned>(&mut self, name: &str, expected: &str) -> Result<Option<T>> {
        let value = self.0.shift_remove(name).unwrap_or_default();
        Option::<T>::deserialize(&value).map_err(|_| {
            Error::Usage(format!(
                "`{name}` must be {expected}, not {}",
                text::safe_line(&value.to_string(), 60)
            ))
        })
    }

    /// As [`Self::take`], for an option that must be there.
    pub fn require<T: DeserializeOwned>(&mut self, name: &str, expected: &str) -> Result<T> {
        self.take(name, expected)?.ok_or_else(|| Error::Usage(format!("`{name}` is required: {expected}")))
    }
}

impl Request {
    /// The request for `operation`, named as in the JS API. Its options are taken out of `arguments`.
    pub fn parse(operation: &str, arguments: &mut Arguments) -> Result<Self> {
        const FLAG: &str = "true or false";
        const COUNT: &str = "a whole number above 0";
        Ok(match operation {
            "init" => Self::Init { dry_run: arguments.take("dryRun", FLAG)?.unwrap_or(false) },
            "patch" => Self::Patch {
                files: arguments.require("files", "a list of paths")?,
                mode: arguments
                    .take("patchMode", "\"auto\", \"small\" or \"structural\"")?
                    .unwrap_or_default(),
            },
            "validate" => Self::Validate { fix: arguments.take("fix", FLAG)?.unwrap_or(false) },
            "reinit" => Self::Reinit { path: arguments.take("path", "a path")? },
            "clean" => Self::Clean,
            "status" => Self::Status,
            "retrieve" => Self::Retrieve {
                query: arguments.require("query", "a string")?,
                limit: arguments.take("limit", COUNT)?,
                budget: arguments.take("budget", COUNT)?,
            },
            "fitting" => Self::Fitting(arguments.require("fitting", "as bench/ asks")?),
            "buildInjectionPayload" => Self::InjectionPayload {
                context_window: arguments.take("contextWindow", "a whole number of tokens")?,
            },
            "outline" => Self::Outline { file: arguments.require("file", "a path")? },
            "impact" => {
                let usual = Inquiry::about(
                    match arguments.take("target", "a path or a symbol, or a list of them")? {
                        Some(Either::Left(target)) => vec![target],
                        Some(Either::Right(targets)) => targets,
                        None => Vec::new(),
                    },
                );
                Self::Impact(Inquiry {
                    diff: match arguments.take("diff", "a revision, or true for HEAD")? {
                        Some(Either::Left(revision)) => Some(revision),
                        other => matches!(other, Some(Either::Right(true))).then(|| "HEAD".to_owned()),
                    },
                    to: arguments.take("to", "a symbol")?,
                    depth: arguments.take("depth", COUNT)?.unwrap_or(usual.depth),
                    limit: arguments.take("limit", COUNT)?.unwrap_or(usual.limit),
                    ..usual
                })
            }

            "pair" => Self::Pair {
                directory: arguments.take("directory", "a path")?.unwrap_or_else(|| ".".to_owned()),
            },
            _ => {
                return Err(Error::Usage(format!(
                    "there is no operation named {}",
                    text::safe_line(operation, 60)
                )));
            }
        })
    }
}

impl Project {
    /// Carries `request` out. A panic becomes an error.
    pub fn run(&self, request: &Request) -> Result<Answer> {
        let answer = catch_panic(|| match request {
            Request::Init { dry_run: false } => self.answer(self.init()),
            Request::Init { dry_run: true } => self.answer(self.preview_init()),
            Request::Patch { files, mode } => self.answer(self.patch(files, *mode)),
            Request::Validate { fix: false } => self.answer(self.validate()),
            Request::Validate { fix: true } => self.answer(self.fix()),
            Request::Reinit { path } => self.answer(self.reinit(path.as_deref())),
            Request::Clean => self.answer(self.clean()),
            Request::Status => self.answer(self.status()),
            Request::Retrieve { query, limit, budget } => {
                let usual = Search::new(query);
                self.answer(self.retrieve(Search {
                    query,
                    limit: limit.unwrap_or(usual.limit),
                    budget: budget.unwrap_or(usual.budget),
                }))
            }
            Request::Fitting(fitting) => self.answer(self.fitting(fitting)),
            Request::InjectionPayload { context_window } => {
                let payload = self.injection_payload(*context_window, Upkeep::ByHand)?;
                // The block says where the root is, and nothing may follow its end marker.
                Ok(Answer { text: payload.text.clone(), ..self.answer(Ok(payload))? })
            }
            Request::Outline { file } => self.answer(self.outline(file)),
            Request::Impact(inquiry) => self.answer(self.impact(inquiry)),
            Request::Pair { directory } => self.answer(self.pair(directory)),
        });
        if matches!(request, Request::Init { .. } | Request::Reinit { .. }) {
            parser::release_memory();
        }
        answer
    }

    /// Says where the root is, if that is not where path arguments start.
    pub fn root_note(&self) -> Option<String> {
        let root = self.root.to_string_lossy();
        (self.base != self.root).then(|| format!("Paths are from the project root, {}.", text::quote(&root)))
    }

    pub(super) fn answer(&self, result: Result<impl Report>) -> Result<Answer> {
        let report = result?;
        let mut json = serde_json::to_value(&report).map_err(|error| Error::Internal(error.to_string()))?;
        json["root"] = self.root.to_string_lossy().into();
        let notices =
            std::mem::take(&mut *self.notices.lock().unwrap_or_else(std::sync::PoisonError::into_inner));
        json["notices"] = [&self.config.notices[..], &notices].concat().into();
        let notices = notices.into_iter().map(|notice| format!("Notice: {notice}"));
        let lines: Vec<_> = [report.text().trim_end().to_owned()]
            .into_iter()
            .chain(self.root_note())
            .chain(notices)
            .collect();
        Ok(Answer {
            json,
            text: lines.join("\n"),
            summary: report.summary(),
            is_success: report.is_success(),
        })
    }
}
