//! The fitted models. Each is a conditional logit: the softmax of a weighted sum of signals is a chance.
//!
//! `bench/fit.mjs` writes `weights.json`. A signal that it does not name has no weight, so a new one can be measured,
//! and then fitted.

use std::{
    collections::BTreeMap,
    marker::PhantomData,
    ops::{Index, IndexMut},
    sync::LazyLock,
};

use serde::Deserialize;

/// One model's signals.
pub(super) trait SignalSet: Copy {
    /// The model's name in `weights.json`.
    const MODEL: &str;
    /// By position.
    const NAMES: &[&str];

    fn position(self) -> usize;
}

/// Declares the signals of one model as an enum.
macro_rules! signals {
    ($(#[$doc:meta])* $set:ident = $model:literal { $($(#[$signal_doc:meta])* $signal:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(super) enum $set { $($(#[$signal_doc])* $signal,)* }

        impl $crate::retrieve::weights::SignalSet for $set {
            const MODEL: &str = $model;
            const NAMES: &[&str] = &[$(stringify!($signal),)*];

            fn position(self) -> usize {
                self as usize
            }
        }
    };
}
pub(super) use signals;

/// A number for each signal of a set.
#[derive(Clone)]
pub(super) struct Values<S>(pub Vec<f32>, PhantomData<S>);

/// By model and signal, the weight for a terse query and the one for a wordy query.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Weights(BTreeMap<String, BTreeMap<String, [f32; 2]>>);

impl Weights {
    /// Those that we ship.
    pub fn fitted() -> &'static Self {
        static FITTED: LazyLock<Weights> = LazyLock::new(|| {
            serde_json::from_str(include_str!("weights.json")).expect("the weights are valid")
        });
        &FITTED
    }

    /// One model's weights for a query of this `wordiness`, from 0 to 1.
    pub(super) fn of<S: SignalSet>(&self, wordiness: f32) -> Values<S> {
        let weight = |name: &&str| {
            let [terse, wordy] = self.0.get(S::MODEL).and_then(|model| model.get(*name)).unwrap_or(&[0.0; 2]);
            terse + wordiness * (wordy - terse)
        };
        Values(S::NAMES.iter().map(weight).collect(), PhantomData)
    }
}

impl<S: SignalSet> Values<S> {
    /// The sum of `signals`, with these as their weights.
    pub fn score(&self, signals: &Self) -> f32 {
        self.0.iter().zip(&signals.0).map(|(weight, signal)| weight * signal).sum()
    }

    /// The chance of each of `rows`, with these as the weights, given that one of them is right.
    pub fn chances<'a>(&'a self, rows: impl IntoIterator<Item = &'a Self>) -> Vec<f32> {
        let mut odds: Vec<_> = rows.into_iter().map(|signals| self.score(signals)).collect();
        let most = odds.iter().copied().fold(f32::MIN, f32::max);
        odds.iter_mut().for_each(|score| *score = (*score - most).exp());
        let total: f32 = odds.iter().sum();
        odds.into_iter().map(|odds| odds / total).collect()
    }

    /// Divides `signal` in each of `rows` by its highest value there plus `floor`, which keeps a weak best weak.
    pub fn scale(rows: &mut [Self], signal: S, floor: f32) {
        let divisor = floor + super::highest(rows.iter().map(|row| row[signal]));
        rows.iter_mut().for_each(|row| row[signal] /= divisor);
    }
}

impl<S: SignalSet> Default for Values<S> {
    fn default() -> Self {
        Self(vec![0.0; S::NAMES.len()], PhantomData)
    }
}

impl<S: SignalSet> Index<S> for Values<S> {
    type Output = f32;

    fn index(&self, signal: S) -> &f32 {
        &self.0[signal.position()]
    }
}

impl<S: SignalSet> IndexMut<S> for Values<S> {
    fn index_mut(&mut self, signal: S) -> &mut f32 {
        &mut self.0[signal.position()]
    }
}
