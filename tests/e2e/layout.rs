//! The layout that `docs/architecture.md` describes.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use bardo_tests::repo;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| if path.is_dir() { sources(&path) } else { vec![path] };
    paths.flat_map(within).filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Each module, with the modules that define what it imports from its own crate. An import is
/// followed by its name, so a re-export hides nothing.
fn imports(name: &str) -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    let files: Vec<_> = sources(&repo(&format!("host/{name}/src"))).into_iter().map(read).collect();
    let mut homes = BTreeMap::<&str, Vec<&PathBuf>>::new();
    for (path, text) in &files {
        homes.entry(path.file_stem().unwrap().to_str().unwrap()).or_default().push(path);
        for line in text.lines().filter(|line| !line.starts_with(' ')) {
            let kinds = ["struct", "enum", "trait", "type", "const", "static", "fn"];
            let mut rest = words(line).skip_while(|word| ["pub", "crate", "super"].contains(word));
            if let Some(item) = rest.next().filter(|kind| kinds.contains(kind)).and(rest.next()) {
                homes.entry(item).or_default().push(path);
            }
        }
    }
    let imported = |(path, text): &(PathBuf, String)| {
        let own =
            text.split("\nuse ").filter(|it| it.starts_with("crate") || it.starts_with("super"));
        let names = own.flat_map(|rest| words(rest.split(';').next().unwrap()));
        // A name that two modules define is found by its module's, which the import has too.
        let found = names.filter_map(|name| homes.get(name).filter(|homes| homes.len() == 1));
        (path.clone(), found.map(|homes| homes[0].clone()).filter(|home| home != path).collect())
    };
    files.iter().map(imported).collect()
}

#[test]
fn no_module_around_the_core_imports_one_that_imports_it() {
    for name in ["bardo", "runner", "postgres", "registry", "lab", "server", "author", "cli"] {
        let mut left = imports(name);
        assert!(left.values().any(|imported| !imported.is_empty()));
        while let Some(leaf) = (left.iter())
            .find(|(_, imported)| imported.iter().all(|other| !left.contains_key(other)))
            .map(|(leaf, _)| leaf.clone())
        {
            left.remove(&leaf);
        }
        assert!(left.is_empty(), "these are in a circle, or import one: {left:#?}");
    }
}

#[test]
fn crates_depend_only_on_those_below_them() {
    let layers = [
        &["core"][..],
        &["bardo"],
        &["runner", "postgres", "registry"],
        &["lab", "server", "author", "capi"],
        &["cli"],
    ];
    for (height, name) in
        (0..).zip(layers).flat_map(|(at, names)| names.iter().map(move |n| (at, n)))
    {
        let manifest: toml::Table =
            fs::read_to_string(repo(&format!("host/{name}/Cargo.toml"))).unwrap().parse().unwrap();
        for dependency in manifest["dependencies"].as_table().unwrap().keys() {
            let short = dependency.trim_start_matches("bardo-");
            let is_below = layers[..height].iter().any(|layer| layer.contains(&short));
            assert!(is_below || !dependency.starts_with("bardo"), "{name} needs {dependency}");
            assert!(
                dependency != "tokio" || ["postgres", "server", "cli"].contains(name),
                "{name} needs tokio"
            );
        }
    }
}
