//! The imports of `pool-core` point one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};

/// Each may import only from itself and from those after it.
const LAYERS: [&str; 22] = [
    "modules",
    "de",
    "ser",
    "metrics",
    "registry",
    "buffers",
    "keyed",
    "group",
    "poolable",
    "pool",
    "guards",
    "engine::typed",
    "engine::central",
    "engine::local",
    "engine::cache",
    "engine::policy",
    "engine::node",
    "engine::sys",
    "fixed",
    "exhausted",
    "reuse_vec",
    "clear",
];

/// The path of a module or an item, from the crate's root.
type Name = Vec<String>;

/// Collects the names that a file takes from this crate.
struct Imports<'a> {
    files: &'a BTreeMap<Name, syn::File>,
    scope: Name,
    found: BTreeSet<Name>,
}

impl Imports<'_> {
    fn add(&mut self, path: &[String]) {
        let mut name = self.scope.clone();
        let is_child = self.files.contains_key(&[&name[..], &path[..1]].concat());
        if !is_child && !["crate", "super", "self"].contains(&&*path[0]) {
            return;
        }
        for segment in path {
            match &**segment {
                "crate" => name.clear(),
                "super" => _ = name.pop(),
                "self" => {}
                _ => name.push(segment.clone()),
            }
        }
        while !self.files.contains_key(&name) {
            name.pop();
        }
        self.found.insert(name);
    }

    fn add_tree(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |ident: &syn::Ident| [prefix, &[ident.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            UseTree::Name(leaf) => self.add(&with(&leaf.ident)),
            UseTree::Rename(leaf) => self.add(&with(&leaf.ident)),
            UseTree::Glob(_) => self.add(prefix),
            UseTree::Group(group) => group.items.iter().for_each(|it| self.add_tree(prefix, it)),
        }
    }
}

impl Visit<'_> for Imports<'_> {
    fn visit_item_use(&mut self, item: &ItemUse) {
        if item.leading_colon.is_none() {
            self.add_tree(&[], &item.tree);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 && path.leading_colon.is_none() {
            self.add(&Name::from_iter(
                path.segments.iter().map(|it| it.ident.to_string()),
            ));
        }
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.scope.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.scope.pop();
    }

    /// `pub(in crate::engine)` imports nothing.
    fn visit_vis_restricted(&mut self, _: &syn::VisRestricted) {}
}

fn read_files(folder: &Path, module: &[String], files: &mut BTreeMap<Name, syn::File>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let mut name = module.to_vec();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        name.extend((stem != "mod" && stem != "lib").then(|| stem.to_owned()));
        if path.is_dir() {
            read_files(&path, &name, files);
        } else {
            files.insert(
                name,
                syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap(),
            );
        }
    }
}

/// For each file, the other files that it imports from.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let mut files = BTreeMap::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("pool-core/src");
    read_files(&source, &[], &mut files);
    let imports_of = |(name, file): (&Name, _)| {
        let mut imports = Imports {
            files: &files,
            scope: name.clone(),
            found: BTreeSet::new(),
        };
        imports.visit_file(file);
        let others = imports.found.iter().filter(|&other| other != name);
        (name.join("::"), others.map(|it| it.join("::")).collect())
    };
    let imports: BTreeMap<_, BTreeSet<_>> = files.iter().map(imports_of).collect();
    assert!(imports["pool"].contains("engine::typed::handle"));
    imports
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    while let Some(leaf) = left.keys().find(|&file| left[file].is_empty()).cloned() {
        left.remove(&leaf);
        left.values_mut().for_each(|it| _ = it.remove(&leaf));
    }
    assert!(left.is_empty(), "in a circle, or above one: {left:#?}");
}

#[test]
fn no_layer_imports_from_one_above_it() {
    let layer_of = |file: &str| {
        let is_in = |layer: &&str| format!("{file}::").starts_with(&format!("{layer}::"));
        LAYERS.iter().position(is_in)
    };
    for (file, others) in imports() {
        for other in others {
            assert!(
                layer_of(&other).is_some(),
                "`{file}` imports `{other}`, which is in no layer"
            );
            assert!(
                layer_of(&file) <= layer_of(&other),
                "`{file}` imports `{other}`"
            );
        }
    }
}
