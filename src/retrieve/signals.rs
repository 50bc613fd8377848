//! The signals by which the index ranks files, and what they are measured from.

use rustc_hash::FxHashMap;

use super::{
    Corpus, highest,
    history::CommitEvidence,
    mentions::Named,
    query::Query,
    scan::Scan,
    weights::{Values, signals},
};
use crate::model::FileId;

signals! {
    /// One reason, found in the index, to think that a file is the one.
    Signal = "index" {
        /// BM25F of the query's title.
        Title,
        /// BM25 of the whole query in the best single chunk.
        Function,
        /// Neighbouring words of the query that are neighbours in the file too.
        Phrases,
        /// The share of the title that it has word for word, as it would an error message.
        Quoted,
        /// Words that few paths have, in its path.
        Path,
        /// Words of the title that begin like its name, or lie inside it: `auth` for "authentication".
        NameStart,
        /// The title's prefix, as in `sync: ...`, in its path.
        Scope,
        /// Identifiers that it defines.
        Defines,
        /// Identifiers that it shares with hardly any other file.
        RareNames,
        /// Its path is in the query.
        NamedPath,
        /// Its dotted module name is.
        NamedModule,
        /// It is in a stack trace, the nearer the fault the better.
        Frame,
        /// Commits with similar messages changed it.
        Votes,
        /// The last few commits changed it.
        Recency,
        /// How often it changes at all, which offsets what busy files gain from the other history signals.
        Churn,
        /// Its length.
        Size,
        /// It was changed together with the tests and docs that match.
        ChangedWithTests,
        /// The best candidates import it.
        Imported,
        /// It was changed together with the best candidates.
        ChangedWithBest,
        /// The title has its path, or the query is nothing but its module or a name that it defines.
        Exact,
        /// BM25F of the whole query.
        Whole,
        /// The same, with the query's first words counting most.
        Opening,
        /// The same, for the words that are written as identifiers.
        Identifiers,
        /// The weight of the terms that it has at all.
        Cover,
        /// The same, for terms that the project mostly uses in names, and so for its own subjects.
        Topical,
        /// How much of its text the terms make up.
        Dense,
        /// Terms in its strings, where labels and messages are.
        Strings,
        /// Terms in its purpose, and in what else its map says of it.
        Notes,
        /// Terms that a model used for it, and that its code lacks.
        Summary,
        /// Terms in its directories.
        Directory,
        /// The share of its name's words that the query has.
        NameShare,
        /// Terms in the messages of its commits.
        Messages,
        /// It is of the kind that the query asks for, or the title singles it out.
        IsWanted,
        /// How many files import it, which offsets what shared code gains from its links.
        Users,
        /// It imports the best candidates.
        Imports,
        /// The best match among the files that it imports or that import it.
        Neighbour,
    }
}

/// A value for each [`Signal`].
pub(super) type Signals = Values<Signal>;

/// A file on the shortlist.
pub(super) struct Candidate {
    pub file: FileId,
    pub prior: f32,
    pub signals: Signals,
    /// Its encoded terms.
    pub terms: Vec<u8>,
}

/// What is known before any candidate is looked at. Lists are by [`FileId`].
#[derive(Clone, Copy)]
pub(super) struct Evidence<'a> {
    pub corpus: Corpus<'a>,
    pub query: &'a Query<'a>,
    pub scan: &'a Scan,
    pub past: &'a CommitEvidence,
    pub named: &'a FxHashMap<FileId, Named>,
    pub pointed_at: &'a FxHashMap<FileId, f32>,
    pub is_wanted: &'a [bool],
}

/// Weighs `signal` by each candidate's prior, and divides it by the best result plus `floor`.
pub(super) fn scale(candidates: &mut [Candidate], signal: Signal, floor: f32) {
    let divisor =
        floor + highest(candidates.iter().map(|candidate| candidate.prior * candidate.signals[signal]));
    candidates.iter_mut().for_each(|candidate| candidate.signals[signal] *= candidate.prior / divisor);
}
