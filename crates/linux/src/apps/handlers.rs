//! Which app the person has for a kind of document, by the `mimeapps.list` files.

use std::collections::VecDeque;
use std::{env, fs};

use platform::{Code, Document, Error, Program, Result};
use xdg_mime::SharedMimeInfo;

use super::entries::{self, config_folders, data_folders, group};

/// The app that the person has chosen for a document, or else any that can open it.
pub fn handler(document: &Document) -> Result<Program> {
    let (kinds, installed, lists) = (media_types(document), entries::read_all(), lists());
    let for_kind = |kind: &String| {
        let named = |heading: &str| -> Vec<&str> {
            let values =
                lists.iter().filter_map(|list| group(list, heading).get(kind.as_str()).copied());
            values
                .flat_map(|ids| ids.split(';'))
                .map(|id| id.trim().trim_end_matches(".desktop"))
                .collect()
        };
        let chosen = [named("Default Applications"), named("Added Associations")].concat();
        let removed = named("Removed Associations");
        let chosen =
            chosen.into_iter().find_map(|id| installed.iter().find(|entry| entry.id == id));
        let able = installed
            .iter()
            .filter(|it| it.media_types.contains(kind) && !removed.contains(&it.id.as_str()));
        chosen.or(able.min_by_key(|entry| (entry.needs_terminal, !entry.in_menus)))
    };
    let found = kinds.iter().find_map(for_kind).map(|entry| Program::BundleId(entry.id.clone()));
    found.ok_or_else(|| {
        Error::new(Code::AppNotFound, format!("No installed app opens {}.", kinds[0]))
            .with_hint("Name one in `application`.")
    })
}

/// A document's media types: the exact one first, then those that it is a kind of.
fn media_types(document: &Document) -> Vec<String> {
    match document {
        Document::Url(url) => vec![format!(
            "x-scheme-handler/{}",
            url.split(':').next().unwrap_or_default().to_lowercase()
        )],
        Document::Path(path) if path.is_dir() => vec!["inode/directory".to_owned()],
        // Reading a pipe or a device to tell its kind could block.
        Document::Path(path) if !path.is_file() => vec!["inode/fifo".to_owned()],
        Document::Path(path) => {
            let known = SharedMimeInfo::new();
            // An empty file has a kind of its own, which no app opens.
            let is_empty = path.metadata().is_ok_and(|facts| facts.len() == 0);
            let (name, mut guess) =
                (path.file_name().unwrap_or_default().to_string_lossy(), known.guess_mime_type());
            let kind = if is_empty { guess.file_name(&name).data(b"\n") } else { guess.path(path) }
                .guess()
                .mime_type()
                .clone();
            with_ancestors(kind.to_string(), &mime_file("subclasses"), &mime_file("aliases"))
        }
    }
}

/// A media type with its aliases and ancestors. Each type is followed by its aliases, and comes
/// before the types that it is a kind of.
fn with_ancestors(kind: String, subclasses: &str, aliases: &str) -> Vec<String> {
    let (mut all, mut pending) = (Vec::new(), VecDeque::from([kind]));
    while let Some(kind) = pending.pop_front() {
        let kind = pairs(aliases).find(|it| it.0 == kind).map_or(kind, |it| it.1.to_owned());
        if all.contains(&kind) {
            continue;
        }
        pending.extend(pairs(subclasses).filter(|it| it.0 == kind).map(|it| it.1.to_owned()));
        let others: Vec<_> = pairs(aliases).filter(|it| it.1 == kind).map(|it| it.0).collect();
        all.extend([kind].into_iter().chain(others.into_iter().map(str::to_owned)));
    }
    // All text is plain text too, which the database does not spell out.
    let is_text = all.iter().any(|it| it.starts_with("text/"));
    all.extend(is_text.then(|| "text/plain".to_owned()));
    all
}

fn pairs(lines: &str) -> impl Iterator<Item = (&str, &str)> {
    lines.lines().filter_map(|line| line.split_once(' '))
}

/// The lines of that file in each of the shared MIME databases.
fn mime_file(name: &str) -> String {
    let files = data_folders().into_iter().map(|folder| folder.join("mime").join(name));
    files.filter_map(|file| fs::read_to_string(file).ok()).collect::<Vec<_>>().join("\n")
}

/// The contents of the `mimeapps.list` files, the one with the highest precedence first.
fn lists() -> Vec<String> {
    let desktops = env::var("XDG_CURRENT_DESKTOP").unwrap_or_default().to_lowercase();
    let names: Vec<_> = desktops
        .split(':')
        .map(|it| format!("{it}-mimeapps.list"))
        .chain(["mimeapps.list".to_owned()])
        .collect();
    let folders = config_folders()
        .into_iter()
        .chain(data_folders().into_iter().map(|it| it.join("applications")));
    let files = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    files.filter_map(|file| fs::read_to_string(file).ok()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_type_falls_back_to_its_other_names_and_all_of_its_ancestors() {
        let subclasses = "image/svg+xml application/xml\napplication/xml text/x-tags\n";
        let aliases = "text/xml application/xml\nimage/svg image/svg+xml";
        assert_eq!(
            super::with_ancestors("image/svg".into(), subclasses, aliases).join(" "),
            "image/svg+xml image/svg application/xml text/xml text/x-tags text/plain"
        );
    }
}
