//! Imports point one way: no modules import each other in a circle, and where a list gives their order, each uses
//! only those before it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;
use syn::visit::{self, Visit};
use syn::{Attribute, ItemMod, ItemUse, UseTree};

/// A module, and the order of those directly inside it. `docs/architecture.md` describes the same layers.
const LAYERS: &[(&str, &[&str])] = &[
    (
        "",
        &[
            "clock",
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
            "proof",
            "sokoban",
            "golog",
            "diagram",
            "games",
            "check",
            "tasks",
            "report",
            "drawing",
            "print",
            "web",
            "cli",
        ],
    ),
    ("kb", &["condition", "storage", "state", "prover", "reasoner", "why"]),
    (
        "sokoban::engine",
        &[
            "job",
            "cost",
            "board",
            "deadlock",
            "bound",
            "unsolvable",
            "delivery",
            "fess",
            "lns",
            "context",
            "exact",
            "first_plan",
            "shorten",
            "prover",
            "optimum",
            "strategy",
            "kernels",
        ],
    ),
];

/// Collects the paths into the crate that a file names outside its tests.
struct Imports {
    module: Vec<String>,
    paths: Vec<Vec<String>>,
    /// The modules that it declares, and that have files of their own.
    children: Vec<Vec<String>>,
}

/// A module, and a path that it names.
type Import = (Vec<String>, Vec<String>);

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
                None => self.children.push(self.module.clone()),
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

/// The groups of modules that import each other. An import counts for the two siblings that its ends lie in.
fn circles(imports: &[Import]) -> Vec<Vec<String>> {
    let mut graph = DiGraph::<String, ()>::new();
    let mut nodes = BTreeMap::new();
    for (module, path) in imports {
        if let Some(depth) = module.iter().zip(path).position(|(one, other)| one != other) {
            let [user, used] = [module, path]
                .map(|it| it[..=depth].join("::"))
                .map(|name| *nodes.entry(name.clone()).or_insert_with(|| graph.add_node(name)));
            graph.add_edge(user, used, ());
        }
    }
    let groups = tarjan_scc(&graph).into_iter().filter(|group| group.len() > 1);
    groups.map(|group| group.iter().map(|&node| graph[node].clone()).collect()).collect()
}

fn visit_source(module: &[String], source: &str) -> Imports {
    let mut imports = Imports { module: module.to_vec(), paths: Vec::new(), children: Vec::new() };
    imports.visit_file(&syn::parse_file(source).unwrap());
    imports
}

/// Those of a module's file, and of the modules that it declares.
fn imports_under(module: &[String]) -> Vec<Import> {
    let stem = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module.join("/"));
    let candidates = [stem.with_extension("rs"), stem.join("mod.rs"), stem.join("lib.rs")];
    let file = candidates.iter().find(|file| file.is_file()).unwrap();
    let Imports { paths, children, .. } = visit_source(module, &fs::read_to_string(file).unwrap());
    let own = paths.into_iter().map(|path| (module.to_vec(), path));
    own.chain(children.iter().flat_map(|child| imports_under(child))).collect()
}

#[test]
fn no_module_imports_a_later_one() {
    for (module, path) in imports_under(&[]) {
        if let Some(reason) = violation(&module, &path) {
            panic!("{} uses {}: {reason}", module.join("::"), path.join("::"));
        }
    }
}

#[test]
fn no_modules_import_each_other() {
    assert_eq!(circles(&imports_under(&[])), Vec::<Vec<String>>::new());
}

#[test]
fn an_import_against_the_arrows_is_found() {
    let violations = |source: &str| {
        let module = ["sokoban", "engine", "bound", "matching"].map(String::from);
        visit_source(&module, source).paths.iter().filter_map(|path| violation(&module, path)).count()
    };
    assert_eq!(violations("use crate::{kb::state, sokoban::engine::board::Grid}; use super::lanes;"), 0);
    assert_eq!(violations("use crate::{kb, cli::run}; fn f() { super::super::fess::g() }"), 2);
}

#[test]
fn a_circle_through_a_folder_is_found() {
    let path = |text: &str| text.split("::").map(String::from).collect::<Vec<_>>();
    let mut imports = vec![(path("a::b::c"), path("a::d::Item")), (path("a::d"), path("a::e::Item"))];
    assert!(circles(&imports).is_empty());
    imports.push((path("a::e"), path("a::b::f::Item")));
    assert_eq!(circles(&imports).concat().len(), 3);
}
