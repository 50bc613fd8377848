//! A query as weighted terms. Its title counts most, and pasted code counts for little.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Corpus, intent, title};

use crate::{
    model::{FileId, FileKind},
    requests::Request,
    text::terms::{self, Piece, Term},
};

/// A position in [`Query::terms`].
pub(super) type Slot = u16;

/// Past these, a query's lightest terms and the order of its last words are left out.
const MAX_TERMS: usize = 512;
const MAX_WORDS: usize = 1000;

const TITLE_WEIGHT: f32 = 3.0;
const CODE_WEIGHT: f32 = 0.25;
const PART_WEIGHT: f32 = 0.25;
const COMPOUND_WEIGHT: f32 = 1.25;
/// For `primary key` read as `primary_key`.
const JOINED_WEIGHT: f32 = 0.3;
/// BM25's `k3`: how soon repeats stop adding weight.
const SATURATION: f32 = 3.0;

/// English words that are too rare in code for their frequency to give them away. Sorted.
#[rustfmt::skip]
const STOP_WORDS: &[&str] = &[
    "about", "also", "an", "and", "are", "as", "at", "be", "because", "been", "but", "by", "can", "could", "did",
    "do", "does", "doesn", "don", "for", "from", "had", "has", "have", "here", "how", "however", "if", "in",
    "into", "is", "isn", "it", "its", "just", "like", "may", "me", "might", "my", "no", "not", "of", "on", "or",
    "our", "please", "seems", "should", "so", "some", "such", "than", "thanks", "that", "the", "their", "them",
    "then", "there", "these", "they", "think", "this", "those", "to", "us", "very", "was", "we", "were", "what",
    "when", "where", "which", "while", "who", "why", "will", "with", "would", "you", "your",
];

/// A parsed query.
pub(super) struct Query<'a> {
    pub text: &'a str,
    /// As a rule, its first line.
    pub title: &'a str,
    /// Heaviest first.
    pub terms: Vec<QueryTerm>,
    /// Its words in order, up to [`MAX_WORDS`].
    pub words: Vec<Word>,
    /// The kind of file that it asks for, which is source unless it says otherwise.
    pub wanted: FileKind,
    /// The routes that serve a request in its title, each with its file.
    pub routes: Vec<(FileId, String)>,
    around_title: [&'a str; 2],
    slots: FxHashMap<Term, Slot>,
    /// One bit for the low half of each term, which turns nearly all other terms away without a look-up.
    sieve: Vec<u64>,
}

/// One distinct term of a query.
#[derive(Clone, Copy, Default)]
pub(super) struct QueryTerm {
    pub term: Term,
    pub weight: f32,
    pub in_title: bool,
    /// Whether the query has it as it is, rather than as two words that were joined.
    pub is_written: bool,
    /// Whether it is written as an identifier: compound, quoted, called, dotted or capitalised.
    pub is_code: bool,
    /// Whether it is a whole compound word of the title.
    pub is_title_compound: bool,
    /// Whether it stands in a title's prefix, as in `sync: ...` or `fix(cache): ...`.
    pub is_scope: bool,
}

/// A word, or a part of one, in its place in a query.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub term: Term,
    pub in_title: bool,
    pub is_filler: bool,
}

impl<'a> Query<'a> {
    pub fn parse(text: &'a str) -> Self {
        let text = text.trim();
        let range = title::find(text);
        let (title, around_title) = (&text[range.clone()], [&text[..range.start], &text[range.end..]]);
        let (wanted, request) = intent::wanted(title, title.len() == text.len());
        let mut query = Self {
            text,
            title,
            around_title,
            terms: Vec::new(),
            words: Vec::new(),
            wanted,
            routes: Vec::new(),
            slots: FxHashMap::default(),
            sieve: vec![0; 1 << 10],
        };
        let mut reader = Reader::read(&query, |word| {
            request.iter().any(|asked| word.eq_ignore_ascii_case(asked)) || is_stop_word(word)
        });
        if reader.terms.iter().all(|term| !term.is_written) {
            reader = Reader::read(&query, |_| false);
        }
        (query.terms, query.words) = (reader.terms, reader.words);
        for term in &mut query.terms {
            term.weight *= (SATURATION + 1.0) / (term.weight + SATURATION);
        }
        query.terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        query.terms.truncate(MAX_TERMS);
        for (term, slot) in query.terms.iter().zip(0..) {
            query.slots.insert(term.term, slot);
            query.sieve[sieve_word(term.term)] |= 1 << (term.term & 63);
        }
        query
    }

    /// Looks up the request that it spells, if any.
    pub fn with_routes(self, corpus: Corpus) -> Self {
        /// A request that more files than this serve equally well points at none.
        const MAX_FILES: usize = 3;
        let served = Request::find(self.title).and_then(|it| it.served_by(corpus.snapshot));
        let routes =
            served.map(|(_, routes)| routes).filter(|it| it.chunk_by(|a, b| a.0 == b.0).count() <= MAX_FILES);
        Self {
            routes: routes.into_iter().flatten().map(|(file, name)| (file, name.to_string())).collect(),
            ..self
        }
    }

    /// Each line, and whether it is the title.
    pub fn lines(&self) -> impl Iterator<Item = (&'a str, bool)> + use<'a> {
        let [before, after] = self.around_title.map(|text| text.lines().map(|line| (line, false)));
        before.chain([(self.title, true)]).chain(after)
    }

    /// Whether it is a stack trace and little else. A frame takes up to three lines.
    pub fn is_mostly_trace(&self) -> bool {
        let lines = || self.text.lines().filter(|line| !line.trim().is_empty());
        lines().filter(|line| is_frame(line)).count() * 4 >= lines().count()
    }

    /// From 0 for key words or a commit's subject, to 1 for a title of several sentences, whose words say less each.
    pub fn wordiness(&self) -> f32 {
        const TERSE_WORDS: f32 = 14.0;
        const WORDY_WORDS: f32 = 26.0;
        let words = self.title.split_whitespace().count() as f32;
        ((words - TERSE_WORDS) / (WORDY_WORDS - TERSE_WORDS)).clamp(0.0, 1.0)
    }

    /// Each pair of its terms that follow one another.
    pub fn neighbours(&self) -> FxHashSet<[Slot; 2]> {
        let slots: Vec<_> = self
            .words
            .iter()
            .filter(|word| !word.is_filler)
            .filter_map(|word| self.slot(word.term))
            .collect();
        slots.array_windows().copied().collect()
    }

    /// Whether it is a single name or path.
    pub fn is_look_up(&self) -> bool {
        !self.text.contains(char::is_whitespace)
    }

    /// Where `term` stands in [`Self::terms`].
    #[inline]
    pub fn slot(&self, term: Term) -> Option<Slot> {
        let may_hold = self.sieve[sieve_word(term)] >> (term & 63) & 1 == 1;
        if may_hold { self.slots.get(&term).copied() } else { None }
    }

    /// Calls `visit` with each term of `text` that the query has too.
    pub fn shared(&self, text: &str, mut visit: impl FnMut(Slot)) {
        terms::each(text, |term, _| self.slot(term).into_iter().for_each(&mut visit));
    }

    /// The share of the words of `name` that the query has, which stays low for a name of one word.
    pub fn share_of(&self, name: &str) -> f32 {
        let (mut matched, mut words) = (0.0, 0.5);
        terms::each(name, |term, piece| {
            if piece != Piece::Compound {
                (matched, words) = (matched + f32::from(self.slot(term).is_some()), words + 1.0);
            }
        });
        matched / words
    }

    /// The last word of a query that is one word or one dotted name.
    pub fn looked_up(&self) -> Option<Term> {
        let word = (self.is_look_up() && !self.text.contains('/')).then(|| terms::words(self.text).last())?;
        word.map(|(_, word)| terms::whole(word))
    }

    /// The same, if it is written as an identifier: `reset_token`, `Store.get` or `parse()`.
    pub fn sole_name(&self) -> Option<Slot> {
        self.looked_up()
            .and_then(|term| self.slot(term))
            .filter(|&slot| self.terms[usize::from(slot)].is_code)
    }
}

pub(super) fn is_stop_word(word: &str) -> bool {
    let lower = || word.bytes().map(|byte| byte.to_ascii_lowercase());
    STOP_WORDS.binary_search_by(|stop| stop.bytes().cmp(lower())).is_ok()
}

fn sieve_word(term: Term) -> usize {
    usize::from(term as u16 >> 6)
}

#[derive(Default)]
struct Reader {
    terms: Vec<QueryTerm>,
    positions: FxHashMap<Term, usize>,
    words: Vec<Word>,
}

impl Reader {
    fn read(query: &Query, is_filler: impl Fn(&str) -> bool) -> Self {
        let mut reader = Self::default();
        let mut is_fenced = false;
        for (line, in_title) in query.lines() {
            let is_fence = line.trim_start().starts_with("```") && line.matches("```").count() == 1;
            is_fenced ^= is_fence;
            let weight = if in_title {
                TITLE_WEIGHT
            } else if is_fence {
                continue;
            } else if !is_frame(line) && (is_fenced || looks_like_code(line)) {
                CODE_WEIGHT
            } else {
                1.0
            };
            reader.read_line(line, weight, in_title, &is_filler);
        }
        reader
    }

    fn read_line(&mut self, line: &str, weight: f32, in_title: bool, is_filler: &impl Fn(&str) -> bool) {
        let scope = if in_title { title::scope(line) } else { 0..0 };
        let mut last_word = None::<(usize, &str)>;
        for (at, word) in terms::words(line) {
            let (before, after) = (&line[..at], &line[at + word.len()..]);
            // A capital at the start of a sentence, or just after the scope, proves nothing.
            let is_name = word.starts_with(char::is_uppercase)
                && word.contains(char::is_lowercase)
                && (at > scope.end + 2 && !before.ends_with(". ") || word.len() == line.len());
            let is_marked = is_name || word.contains('_') || at >= scope.end && is_marked(before, after);
            let plain = QueryTerm {
                in_title,
                is_written: true,
                is_scope: scope.contains(&at),
                ..QueryTerm::default()
            };
            let is_skipped = !is_marked && is_filler(word);
            terms::split(word, |term, piece| {
                let (share, is_code) = match piece {
                    Piece::Word => (1.0, is_marked),
                    Piece::Part => (PART_WEIGHT, false),
                    Piece::Compound => (COMPOUND_WEIGHT, true),
                };
                let is_title_compound = in_title && piece == Piece::Compound;
                if !is_skipped {
                    self.add(QueryTerm { term, weight: weight * share, is_code, is_title_compound, ..plain });
                }
                if piece != Piece::Compound && (in_title || self.words.len() < MAX_WORDS) {
                    self.words.push(Word { term, in_title, is_filler: is_skipped });
                }
            });
            // Two neighbours may be one name in the code.
            if let Some((start, last)) = last_word.replace((at, word))
                && start + last.len() + 1 == at
                && before.ends_with([' ', '-', '.'])
                && !(is_filler(last) && is_filler(word))
            {
                let term = terms::whole(&line[start..at + word.len()]);
                self.add(QueryTerm {
                    term,
                    weight: weight * JOINED_WEIGHT,
                    in_title,
                    ..QueryTerm::default()
                });
            }
        }
    }

    fn add(&mut self, new: QueryTerm) {
        let position = *self.positions.entry(new.term).or_insert(self.terms.len());
        let Some(known) = self.terms.get_mut(position) else { return self.terms.push(new) };
        known.weight += new.weight;
        known.in_title |= new.in_title;
        known.is_written |= new.is_written;
        known.is_code |= new.is_code;
        known.is_title_compound |= new.is_title_compound;
        known.is_scope |= new.is_scope;
    }
}

/// Whether the punctuation around a word shows it to be code.
fn is_marked(before: &str, after: &str) -> bool {
    before.ends_with(['`', '@', '.', '#'])
        || before.ends_with("::")
        || after.starts_with(['`', '('])
        || after.starts_with("::")
        || after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

fn is_frame(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("File \"") || line.starts_with("at ") && line.contains(':')
}

fn looks_like_code(line: &str) -> bool {
    const BYTES_PER_SIGN: usize = 12;
    let signs = line.bytes().filter(|byte| b"=(){}[]<>_;".contains(byte)).count();
    ["\t", "    ", ">>>"].iter().any(|start| line.starts_with(start))
        || signs * BYTES_PER_SIGN > line.trim().len()
}
