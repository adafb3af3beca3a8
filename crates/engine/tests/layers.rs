//! The folders of the engine and of the host import each other without a circle.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// The source of a file or a folder, without its tests.
fn source(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| source(&entry.unwrap().path())).collect();
    }
    let text =
        if path.ends_with("tests.rs") { String::new() } else { fs::read_to_string(path).unwrap() };
    text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()
}

/// Each top-level module of a crate, with the others that it names.
fn imports(folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let (paths, words) =
        (Regex::new(r"crate::(\{[^}]*|\w+)").unwrap(), Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap());
    let of_module = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        let (name, text) = (path.file_stem().unwrap().to_str().unwrap().to_owned(), source(&path));
        let named = paths.captures_iter(&text).map(|found| found.get(1).unwrap().as_str());
        let named = named.flat_map(|list| words.captures_iter(list).map(|word| word[1].to_owned()));
        let others = named.filter(|other| *other != name).collect();
        (name, others)
    };
    folder.read_dir().unwrap().map(of_module).collect()
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for name in ["engine", "host"] {
        let mut left =
            imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{name}/src")));
        assert!(left.values().any(|others| others.iter().any(|it| left.contains_key(it))));
        while let Some(lowest) =
            left.iter().find(|(_, others)| others.iter().all(|it| !left.contains_key(it)))
        {
            left.remove(&lowest.0.clone());
        }
        assert!(left.is_empty(), "these modules of {name} are in or above a circle: {left:#?}");
    }
}
