//! Routing indexes and maps of a repository, for coding agents.
//!
//! Modules are listed in the order that data runs: each knows only those above it.
//! `docs/architecture.md` has the code map and the invariants.

pub mod error;

pub mod text;

pub mod language;

pub mod stack;

pub mod model;

pub mod lexer;

pub mod disk;

pub mod config;

pub mod git;

pub mod discover;

pub mod extract;

pub mod parser;

pub mod store;

pub mod graph;

pub mod snapshot;

pub mod requests;

pub mod references;

pub mod llm;

pub mod summarizer;

pub mod summary;

pub mod routing;

pub mod artifact;

pub mod publish;

pub mod sync;

pub mod impact;

pub mod retrieve;

pub mod inject;

pub mod project;

mod hosts;

pub use hosts::{Agent, HookEvent, Moment, run_executable};

#[global_allocator]
static ALLOCATOR: parser::CountingAllocator = parser::CountingAllocator;
