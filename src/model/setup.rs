//! What a file says of how its project is put together, built and tested. No value is kept.

use serde::{Deserialize, Serialize};

use super::Name;
use crate::stack::{FrameworkId, Platform, Runner, SignId, ToolId};

/// What a manifest, a task file, a CI workflow or a contributor's guide declares.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Setup {
    /// Set if the file makes its directory a part of the project.
    pub platform: Option<Platform>,
    /// The known frameworks among its dependencies.
    pub frameworks: Vec<FrameworkId>,
    /// Its other run-time dependencies, if they are few.
    pub libraries: Vec<Name>,
    /// The paths of what it builds with its own: Maven's modules, and the projects that one of .NET refers to.
    pub modules: Vec<String>,
    /// The option without which CMake builds no tests.
    pub test_switch: Option<Name>,
    /// The files that it starts a program from, as written.
    pub starts: Vec<String>,
    /// Its scripts, targets or recipes. A shell script is one task with no name.
    pub tasks: Vec<Task>,
    /// What a workflow runs, or a guide says to run.
    pub steps: Vec<Call>,
    /// What a guide says not to run.
    pub refusals: Vec<Call>,
}

/// As much of a [`Setup`] as is kept at hand.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct SetupBrief {
    /// As [`Setup::platform`].
    pub platform: Option<Platform>,
    /// Whether it has [`Setup::steps`] or [`Setup::refusals`].
    pub has_steps: bool,
    /// The hash of all of it.
    pub hash: u64,
}

/// A script, target or recipe.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Task {
    /// What runs it.
    pub runner: Runner,
    /// Its name.
    pub name: Name,
    /// The worst that its own commands do.
    pub effect: Effect,
    /// Whether it only prints, or cannot run without arguments.
    pub is_idle: bool,
    /// Whether it ends in a test tool that would take the name of a file.
    pub takes_file: bool,
    /// The tools, tasks and scripts that it runs.
    pub calls: Vec<Call>,
}

/// How far a command reaches, mildest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Effect {
    /// It works in the checkout.
    #[default]
    Local,
    /// It builds or starts containers.
    Container,
    /// It deploys, publishes or drops data, or runs too much to be looked through.
    Harmful,
}

/// A command that we know the meaning of.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    /// Where it runs, from the directory that its file's commands start in.
    pub directory: String,
    /// Which package it is for.
    pub scope: Scope,
    /// What it runs.
    pub target: Target,
}

/// Which package a [`Call`] is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scope {
    /// That of its directory.
    Here,
    /// The workspace member of this name.
    Member(Name),
    /// Several, or one that cannot be told.
    Any,
}

/// What a [`Call`] runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    /// A build or test tool.
    Tool {
        /// Which.
        tool: ToolId,
        /// The task that it was given, where the tool has many of one sort, and the flags that choose what it works on.
        options: Vec<Name>,
        /// The paths that it was given.
        paths: Vec<Name>,
    },
    /// A task, by a name that may hold `*`.
    Task(Runner, Name),
    /// A shell script, by its path.
    Script(String),
}

/// How many things of one sort a file defines: routes, models, jobs and the like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// What showed it.
    pub sign: SignId,
    /// At least one.
    pub count: u16,
}
