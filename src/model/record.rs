//! A file's record in the cache. Only its brief is held in memory; the other parts are read when they are asked for.

use std::{
    marker::PhantomData,
    ops::Deref,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{FileFacts, Finding, Flaw, Language, Manifest, SetupBrief};
use crate::error::CacheFault;

/// Stands for one content of one path, for as long as the file has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RecordId {
    /// Later records have higher numbers, and none is used twice.
    pub number: u32,
    /// The hash of the path and the content, which is the same in every cache.
    #[serde(with = "postcard::fixint::le")]
    pub hash: u64,
}

/// The parts of a record that are stored apart.
#[derive(Clone, Copy)]
pub enum Part {
    /// Its [`FileFacts`] without the outline, and then its path.
    Facts,
    /// Its [`FileFacts::outline`].
    Outline,
    /// Its search terms.
    Terms,
    /// What else it can be looked up by.
    Keys,
}

/// Where records are kept.
pub trait Records: Send + Sync {
    /// The bytes of one part. Raises a [`CacheFault`] if they cannot be had.
    fn read(&self, id: RecordId, part: Part) -> Vec<u8>;
}

/// A handle on one record.
#[derive(Clone)]
pub struct Record {
    /// Which one.
    pub id: RecordId,
    /// Where it is.
    pub records: Arc<dyn Records>,
}

/// Declares [`Brief`] and [`Facts`] from one list. `Facts` cannot just hold a `Brief`: `facts.language` would then still
/// compile, through `Deref`, and read the whole record.
macro_rules! at_hand {
    ($($field:ident: $type:ty,)*) => {
        /// The [`FileFacts`] that passes over the whole project ask for.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[allow(missing_docs, reason = "the fields are those of `FileFacts`")]
        pub struct Brief {
            $(pub $field: $type,)*
        }

        /// A file's [`FileFacts`]. The fields of a [`Brief`] are at hand, and the first use of any other reads the rest.
        #[allow(missing_docs, reason = "the fields are those of `FileFacts`")]
        pub struct Facts {
            pub record: Record,
            $(pub $field: $type,)*
            all: OnceLock<Box<FileFacts>>,
        }

        impl Facts {
            /// The facts in `record`, of which `brief` is known.
            pub fn new(record: Record, brief: Brief) -> Self {
                Self { record, $($field: brief.$field,)* all: OnceLock::new() }
            }

            /// `facts` that no cache holds, in place of those of `record`.
            pub fn held(record: Record, facts: FileFacts) -> Self {
                Self { all: OnceLock::from(Box::new(facts.clone())), ..Self::new(record, Brief::of(&facts)) }
            }

            /// What is at hand.
            pub fn brief(&self) -> Brief {
                Brief { $($field: self.$field.clone(),)* }
            }
        }
    };
}

at_hand! {
    language: Option<Language>,
    lines: u32,
    flaw: Option<Flaw>,
    is_entry_point: bool,
    is_generated: bool,
    has_test_code: bool,
    has_definitions: bool,
    fingerprint: Option<u64>,
    manifest: Option<Box<Manifest>>,
    setup_brief: Option<SetupBrief>,
    findings: Vec<Finding>,
    import_config: Option<Box<Manifest>>,
}

/// A value that is decoded each time that it is used, and that stays in the cache meanwhile if it came from there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Packed<T> {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    #[serde(skip)]
    record: Option<Record>,
    value: PhantomData<T>,
}

impl Record {
    /// The bytes of one of its parts.
    pub fn read(&self, part: Part) -> Vec<u8> {
        self.records.read(self.id, part)
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl std::fmt::Debug for Record {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.id.fmt(formatter)
    }
}

impl Brief {
    /// That of `facts`.
    pub fn of(facts: &FileFacts) -> Self {
        let FileFacts {
            language, lines, flaw, is_entry_point, is_generated, has_test_code, fingerprint, ..
        } = *facts;
        Self {
            language,
            lines,
            flaw,
            is_entry_point,
            is_generated,
            has_test_code,
            fingerprint,
            has_definitions: !facts.definitions.is_empty(),
            manifest: facts.manifest.clone(),
            setup_brief: facts.setup.as_ref().map(|setup| SetupBrief {
                platform: setup.platform,
                has_steps: !setup.steps.is_empty() || !setup.refusals.is_empty(),
                hash: xxhash_rust::xxh3::xxh3_64(&encode(setup)),
            }),
            findings: facts.findings.clone(),
            import_config: facts.import_config.clone(),
        }
    }
}

impl Deref for Facts {
    type Target = FileFacts;

    fn deref(&self) -> &FileFacts {
        self.all.get_or_init(|| {
            let mut facts: Box<FileFacts> = decode(&self.record.read(Part::Facts));
            facts.outline.record = Some(self.record.clone());
            facts
        })
    }
}

impl std::fmt::Debug for Facts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.record.fmt(formatter)
    }
}

impl<T: Default + Serialize + DeserializeOwned> Packed<T> {
    /// Encodes `value`.
    pub fn new(value: &T) -> Self {
        Self { bytes: encode(value), record: None, value: PhantomData }
    }

    /// Decodes the value. The empty encoding is the default value.
    pub fn unpack(&self) -> T {
        let stored = self.record.as_ref().map(|record| record.read(Part::Outline));
        postcard::from_bytes(stored.as_ref().unwrap_or(&self.bytes)).unwrap_or_default()
    }

    /// Takes the encoding out, to be stored as [`Part::Outline`].
    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }
}

/// The form in which the cache holds `value`.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always encodes")
}

/// The reverse of [`encode`]. Raises a [`CacheFault`] if `bytes` are something else.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> T {
    postcard::from_bytes(bytes).unwrap_or_else(|_| CacheFault::Lost.raise())
}
