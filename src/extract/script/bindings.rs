//! The names that a program gives a value, in any scope.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use rustc_hash::FxHashSet;

/// Those that `program` declares or assigns.
pub(super) fn bound_names<'a>(program: &Program<'a>) -> FxHashSet<&'a str> {
    let mut names = Names::default();
    names.visit_program(program);
    names.0
}

#[derive(Default)]
struct Names<'a>(FxHashSet<&'a str>);

impl<'a> Visit<'a> for Names<'a> {
    fn visit_binding_identifier(&mut self, it: &BindingIdentifier<'a>) {
        self.0.insert(it.name.as_str());
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(target) = it {
            self.0.insert(target.name.as_str());
        }
        walk::walk_simple_assignment_target(self, it);
    }
}
