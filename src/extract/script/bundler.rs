//! The aliases that a bundler's config sets. It is a program, so only the literal parts of its paths are known.

use std::cell::Cell;

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::SourceType;
use rustc_hash::FxHashMap;

use super::{
    Parsed,
    modules::{argument, literal},
    parse::{Outcome, parse},
};
use crate::{
    language::pattern,
    model::{Ecosystem, Manifest},
    text::path,
};

const CONFIGS: &str = "webpack.* *.webpack.* rspack.* rsbuild.config.* vite.* vitest.* *.vite.config.* rollup.config.* \
    vue.config.* craco.config.* nuxt.config.* svelte.config.* astro.config.* next.config.* quasar.conf* babel.config.*";
/// How many constants a path may be built through.
const MAX_HOPS: usize = 4;
const MAX_PARTS: usize = 16;
/// How many expressions are looked at for one path. Constants that fan out may lead to no part at all.
const MAX_STEPS: usize = 256;

/// What the script at `file` says of imports, if it is a bundler's config.
pub(super) fn read(file: &str, source: &str, dialect: SourceType) -> Option<Manifest> {
    let name = path::name(file);
    // Nuxt's config marks the top of an app, whatever it holds.
    let is_nuxt = name.starts_with("nuxt.config.");
    if !pattern::fits(name, CONFIGS) || !is_nuxt && !source.contains("alias") {
        return None;
    }
    let (Outcome::Clean(parsed) | Outcome::Flawed(parsed, _)) = parse(source, dialect, read_program) else {
        return None;
    };
    parsed.facts.import_config.map(|it| *it).filter(|config| is_nuxt || !config.aliases.is_empty())
}

fn read_program<'a>(program: &'a Program<'a>) -> Parsed {
    let mut finder = Finder::default();
    finder.visit_program(program);
    let config = Manifest { ecosystem: Ecosystem::Bundler, aliases: finder.aliases, ..Manifest::default() };
    let mut parsed = Parsed::default();
    parsed.facts.import_config = Some(Box::new(config));
    parsed
}

#[derive(Default)]
struct Finder<'a> {
    aliases: Vec<(String, Vec<String>)>,
    constants: FxHashMap<&'a str, &'a Expression<'a>>,
    /// Those taken for the current path.
    steps: Cell<usize>,
}

impl<'a> Finder<'a> {
    /// Reads `{ name: path }`, or Rollup's `[{ find, replacement }]`.
    fn add_table(&mut self, table: &'a Expression<'a>) {
        let constant = table.get_identifier_reference().and_then(|it| self.constants.get(it.name.as_str()));
        match constant.map_or(table, |it| *it).get_inner_expression() {
            Expression::ObjectExpression(object) => {
                for property in object.properties.iter().filter_map(ObjectPropertyKind::as_property) {
                    property.key.static_name().iter().for_each(|name| self.add(name, &property.value));
                }
            }
            Expression::ArrayExpression(list) => {
                for entry in &list.elements {
                    let ArrayExpressionElement::ObjectExpression(entry) = entry else { continue };
                    let field = |name: &str| {
                        let mut fields = entry.properties.iter().filter_map(ObjectPropertyKind::as_property);
                        fields.find(|it| it.key.is_specific_static_name(name)).map(|it| &it.value)
                    };
                    if let Some((name, target)) = field("find").and_then(literal).zip(field("replacement")) {
                        self.add(name, target);
                    }
                }
            }
            _ => {}
        }
    }

    /// An alias stands for a module and for all below it, unless it ends in webpack's `$`.
    fn add(&mut self, name: &str, target: &'a Expression<'a>) {
        let mut parts = Vec::new();
        self.steps.set(0);
        self.gather(target, MAX_HOPS, &mut parts);
        let folder = parts.join("/");
        if parts.is_empty() || folder.contains(':') {
            return;
        }
        let [name, folder] = [name, &folder].map(|it| it.trim_end_matches(['/', '*']));
        let exact = name.strip_suffix('$').filter(|it| !it.is_empty());
        self.aliases.push((exact.unwrap_or(name).to_owned(), vec![folder.to_owned()]));
        self.aliases.extend(exact.is_none().then(|| (format!("{name}/*"), vec![format!("{folder}/*")])));
    }

    /// Adds the literal parts of a path, as in `path.resolve(__dirname, "src")`, in order.
    fn gather(&self, expression: &'a Expression<'a>, hops: usize, parts: &mut Vec<&'a str>) {
        let arguments = |list: &'a [Argument<'a>], parts: &mut Vec<&'a str>| {
            list.iter()
                .take(MAX_PARTS)
                .filter_map(Argument::as_expression)
                .for_each(|it| self.gather(it, hops, parts));
        };
        self.steps.set(self.steps.get() + 1);
        match expression.get_inner_expression() {
            _ if parts.len() > MAX_PARTS || self.steps.get() > MAX_STEPS => {}
            Expression::StringLiteral(it) => parts.push(it.value.as_str()),
            Expression::Identifier(it) if it.name == "__dirname" => parts.push("."),
            Expression::Identifier(it) if hops > 0 => {
                self.constants.get(it.name.as_str()).iter().for_each(|it| self.gather(it, hops - 1, parts));
            }
            Expression::TemplateLiteral(it) => {
                for (at, text) in it.quasis.iter().take(MAX_PARTS).enumerate() {
                    parts.extend(Some(text.value.raw.as_str()).filter(|text| !text.is_empty()));
                    it.expressions.get(at).iter().for_each(|it| self.gather(it, hops, parts));
                }
            }
            Expression::BinaryExpression(it) => {
                [&it.left, &it.right].into_iter().for_each(|it| self.gather(it, hops, parts));
            }
            Expression::CallExpression(it) => arguments(&it.arguments, parts),
            Expression::NewExpression(it) => arguments(&it.arguments, parts),
            Expression::StaticMemberExpression(it) if it.property.name == "dirname" => parts.push("."),
            Expression::StaticMemberExpression(it) if it.property.name == "pathname" => {
                self.gather(&it.object, hops, parts)
            }
            _ => {}
        }
    }
}

impl<'a> Visit<'a> for Finder<'a> {
    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if let (Some(id), Some(value)) = (it.id.get_binding_identifier(), &self.alloc(it).init) {
            self.constants.insert(id.name.as_str(), value);
        }
        walk::walk_variable_declarator(self, it);
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        if it.key.is_specific_static_name("alias") {
            self.add_table(&self.alloc(it).value);
        }
        walk::walk_object_property(self, it);
    }

    /// `config.resolve.alias = { … }` and `config.resolve.alias["@"] = …`.
    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        let it = self.alloc(it);
        if let Some(target) = it.left.as_member_expression() {
            match target.static_property_name() {
                Some("alias") => self.add_table(&it.right),
                Some(name) if is_alias_table(target.object()) => self.add(name, &it.right),
                _ => {}
            }
        }
        walk::walk_assignment_expression(self, it);
    }

    /// `config.resolve.alias.set("@", …)`, as webpack-chain has it.
    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        let it = self.alloc(it);
        let mut receivers = std::iter::successors(set_on(it), |receiver| match receiver {
            Expression::CallExpression(call) => set_on(call),
            _ => None,
        });
        if let Some((name, target)) = argument(it, 0).and_then(literal).zip(argument(it, 1))
            && receivers.any(is_alias_table)
        {
            self.add(name, target);
        }
        walk::walk_call_expression(self, it);
    }
}

/// The receiver of `call`, if that is one of `set`.
fn set_on<'a>(call: &'a CallExpression<'a>) -> Option<&'a Expression<'a>> {
    let callee = call.callee.as_member_expression()?;
    (callee.static_property_name() == Some("set")).then(|| callee.object())
}

fn is_alias_table(expression: &Expression) -> bool {
    expression.as_member_expression().is_some_and(|it| it.static_property_name() == Some("alias"))
}
