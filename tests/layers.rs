//! Imports point one way: each module uses only those that come before it in its list.

use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, ItemMod, ItemUse, UseTree};

/// A module, and the order of those directly inside it. `docs/architecture.md` describes the same layers.
const LAYERS: &[(&str, &[&str])] = &[
    (
        "",
        &[
            "hash",
            "limits",
            "watch",
            "text",
            "diagnostic",
            "stop",
            "files",
            "logic",
            "search",
            "theory",
            "kb",
            "syntax",
            "planner",
            "sokoban",
            "diagram",
            "games",
            "check",
            "tasks",
            "report",
            "print",
            "web",
            "cli",
        ],
    ),
    (
        "sokoban::engine",
        &[
            "job",
            "board",
            "deadlock",
            "bound",
            "unsolvable",
            "fess",
            "context",
            "exact",
            "first_plan",
            "shorten",
            "strategy",
            "kernels",
        ],
    ),
];

/// Collects the paths into the crate that a file names outside its tests.
struct Imports {
    module: Vec<String>,
    paths: Vec<Vec<String>>,
}

impl Imports {
    fn add(&mut self, written: &[String]) {
        let ups = written.iter().take_while(|name| *name == "super").count();
        match written[0].as_str() {
            "crate" => self.paths.push(written[1..].to_vec()),
            "super" => self.paths.push([&self.module[..self.module.len() - ups], &written[ups..]].concat()),
            _ => {}
        }
    }

    fn add_tree(&mut self, tree: &UseTree, prefix: &[String]) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&path.tree, &with(&path.ident)),
            UseTree::Group(group) => group.items.iter().for_each(|item| self.add_tree(item, prefix)),
            UseTree::Name(leaf) => self.add(&with(&leaf.ident)),
            UseTree::Rename(leaf) => self.add(&with(&leaf.ident)),
            UseTree::Glob(_) => self.add(prefix),
        }
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let is_test =
        |attribute: &Attribute| attribute.parse_args::<syn::Ident>().is_ok_and(|name| name == "test");
    attributes.iter().any(|attribute| attribute.path().is_ident("cfg") && is_test(attribute))
}

impl Visit<'_> for Imports {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        if !is_for_tests(&item.attrs) && item.ident != "tests" {
            self.module.push(item.ident.to_string());
            match item.content {
                Some(_) => visit::visit_item_mod(self, item),
                None => check_module(&self.module),
            }
            self.module.pop();
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        if !is_for_tests(&item.attrs) {
            self.add_tree(&item.tree, &[]);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(&Vec::from_iter(path.segments.iter().map(|segment| segment.ident.to_string())));
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// Why a module may not name this path, if it may not.
fn violation(module: &[String], path: &[String]) -> Option<String> {
    for (parent, order) in LAYERS {
        let parent: Vec<String> = parent.split_terminator("::").map(String::from).collect();
        let (Some([user, ..]), Some([used, ..])) =
            (module.strip_prefix(&parent[..]), path.strip_prefix(&parent[..]))
        else {
            continue;
        };
        let place = |name: &str| order.iter().position(|layer| *layer == name);
        match (place(user), place(used)) {
            (None, _) => return Some(format!("{user} has no place in the layers")),
            (_, None) => {
                return Some(format!("{used} is no layer; import it from the module that defines it"));
            }
            (user_place, used_place) if used_place > user_place => {
                return Some(format!("{used} comes after {user}"));
            }
            _ => {}
        }
    }
    None
}

/// Checks a module's file, and those of the modules that it declares.
fn check_module(module: &[String]) {
    let stem = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module.join("/"));
    let candidates = [stem.with_extension("rs"), stem.join("mod.rs"), stem.join("lib.rs")];
    let file = candidates.iter().find(|file| file.is_file()).unwrap();
    let mut imports = Imports { module: module.to_vec(), paths: Vec::new() };
    imports.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
    for path in &imports.paths {
        if let Some(reason) = violation(module, path) {
            panic!("{} uses crate::{}: {reason}", file.display(), path.join("::"));
        }
    }
}

#[test]
fn no_module_imports_a_later_one() {
    check_module(&[]);
}

#[test]
fn an_import_against_the_arrows_is_found() {
    let violations = |source: &str| {
        let module = ["sokoban", "engine", "bound", "matching"].map(String::from);
        let mut imports = Imports { module: module.to_vec(), paths: Vec::new() };
        imports.visit_file(&syn::parse_file(source).unwrap());
        imports.paths.iter().filter_map(|path| violation(&module, path)).count()
    };
    assert_eq!(violations("use crate::{kb::Theory, sokoban::engine::board::Grid}; use super::lanes;"), 0);
    assert_eq!(violations("use crate::{kb, cli::run}; fn f() { super::super::fess::g() }"), 2);
}
