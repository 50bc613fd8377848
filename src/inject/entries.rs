//! A page as a list of subjects and what is said of each, which is how two versions of it are compared.

use serde::{Deserialize, Serialize};

use crate::{
    artifact::Side,
    model::{Child, DirectoryModel, FileEntry, Statement},
    text::quote,
};

/// One line of a page.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    /// What it is about, such as a file's name.
    pub subject: String,
    /// What it says of that, in pieces that can change alone.
    pub items: Vec<String>,
}

impl Entry {
    /// The lines of one side of `model`, in order.
    pub(super) fn all_of(model: &DirectoryModel, side: Side, children_left_out: usize) -> Vec<Self> {
        let left_out = |subject, count: usize| (count > 0).then(|| Self::new(subject, [count]));
        let mut entries = vec![Self::new("role", [&model.role])];
        if side == Side::Index {
            entries
                .extend(model.children.iter().map(|child| Self::new(Self::subject_of(child), [&child.role])));
            entries.extend(left_out("folders not listed", children_left_out));
            entries.extend(model.likely.iter().map(Self::of_file));
        } else {
            entries.extend(model.files.iter().map(Self::of_file));
            entries.extend(left_out("files not listed", model.detail.omitted()));
            entries.extend(model.arch.iter().map(Self::of_statement));
            entries.push(Self::new("tags", &model.tags));
            entries.push(Self::new("symbols", model.symbols.iter().map(|symbol| &symbol.name)));
        }
        entries.extend(
            model.workflows.iter().map(|it| Self::new(&it.task, it.route.iter().map(|step| quote(step)))),
        );
        entries.push(Self::new("dirty", model.dirty.iter().map(|name| quote(name))));
        entries
    }

    /// What the line of `child` is about.
    pub(super) fn subject_of(child: &Child) -> String {
        quote(&format!("{}/", child.name)).into_owned()
    }

    fn of_file(file: &FileEntry) -> Self {
        let deps = file.deps.iter().map(|dep| format!("dep:{dep}"));
        let items = file.exports.iter().map(ToString::to_string).chain(deps).chain([file.purpose.clone()]);
        Self::new(quote(&file.name), items)
    }

    fn of_statement(statement: &Statement) -> Self {
        match statement {
            Statement::Prose(text) => Self { subject: text.clone(), items: Vec::new() },
            Statement::List { label, items, .. } => Self::new(label, items),
            Statement::Area { path, role, leans_on } => {
                let leans_on = leans_on.iter().map(|other| format!("leans on {other}"));
                Self::new(path, std::iter::once(role.clone()).chain(leans_on))
            }
            Statement::Part { path, role, lists } => {
                let lists = lists.iter().map(|(label, items)| format!("{label}: {}", items.join(", ")));
                Self::new(path, std::iter::once(role.clone()).chain(lists))
            }
        }
    }

    fn new(subject: impl ToString, items: impl IntoIterator<Item = impl ToString>) -> Self {
        let items = items.into_iter().map(|item| item.to_string()).filter(|item| !item.is_empty());
        Self { subject: subject.to_string(), items: items.collect() }
    }
}
