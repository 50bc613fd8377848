//! Tests of the core through its public modules. They share one binary, since each link takes seconds.

mod artifacts;
mod breakage;
mod dialects;
mod documents;
mod facts;
mod file_names;
mod fingerprint;
mod generated;
mod go;
mod hooks;
mod impact;
mod inject;
mod languages;
mod layout;
mod llm;
mod modules;

mod python;
mod recovery;
mod redact;
mod references;
mod relink;
mod resolution;
mod retrieve;
mod routes;
mod rust;
mod schemas;
mod script;
mod stack;
mod support;
