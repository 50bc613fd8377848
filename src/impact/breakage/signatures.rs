//! The calls that no longer fit a function's parameters.

use std::sync::Arc;

use rayon::prelude::*;

use crate::{
    error::Result,
    graph::Lists,
    impact::{
        changes::{Changed, Revised},
        result::{BrokenUse, Change},
    },
    model::{Control, Facts, File, Language, Role},
    references::{Code, SymbolId, Use},
    snapshot::Snapshot,
};

/// The calls that fitted a function's earlier parameters, and do not fit those that it has.
pub(super) fn of_signatures(
    snapshot: &Snapshot,
    code: &Code,
    revised: &[Revised],
    changes: &[Changed],
    control: &Control,
) -> Result<Vec<BrokenUse>> {
    let is_function = |it: &&Changed| !it.shown.kind.is_type() && !it.shown.kind.is_value();
    let reshaped = |changed: &Changed| {
        let (now, (position, index)) = changed.now.zip(changed.before)?;
        let (text, facts) = revised[position].before.as_ref()?;
        let earlier = [File {
            facts: Arc::new(Facts::held(code.files[now.file].facts.record.clone(), facts.clone())),
            ..code.files[now.file].clone()
        }];
        let (links, read) = (Lists::from_iter([[]]), |_: &File| Some(text.clone()));
        let old = Code::with(&earlier, &links, &snapshot.postings, Vec::new(), &read)
            .arities(SymbolId { file: 0, index });
        let new = code.arities(now);
        (old != new && !new.is_empty()).then(|| (now, old, [new, code.inherited_arities(now)].concat()))
    };
    let search = |changed: &Changed| {
        control.check()?;
        let Some((now, old, mut new)) = reshaped(changed) else { return Ok(Vec::new()) };
        // Plain JavaScript may leave out any argument.
        if code.language(now.file) == Some(Language::JavaScript) {
            new.iter_mut().for_each(|arity| arity.least = 0);
        }
        let uses = code.uses_where(now, |other| code.same_family(other, now.file)).references;
        let is_broken = |it: &&Use| {
            it.role == Role::Call
                && it.definition.is_some()
                && code.fits(it.site, &old) == Some(true)
                && code.fits(it.site, &new) == Some(false)
        };
        let broken = |it: &Use| BrokenUse {
            name: changed.shown.name.clone(),
            change: Change::Signature,
            new_name: None,
            path: code.files[it.site.file].path.to_string(),
            line: it.line,
        };
        Ok(uses.iter().filter(is_broken).map(broken).collect())
    };
    Ok(changes.par_iter().filter(is_function).map(search).collect::<Result<Vec<_>>>()?.concat())
}
