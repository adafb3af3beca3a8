//! Which app a process or a program is, judged by its file and never by what it says.

mod catalogue;
mod kinds;
mod running;

use serde::{Deserialize, Serialize};

pub use self::catalogue::Catalogue;
pub use self::kinds::{UNKNOWN, names_password_manager};
pub use self::running::file_of;

/// An app that a rule is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AppIdentity {
    /// What a rule is stored under: the program that the app's desktop entry starts, or else its
    /// own, without version numbers. For a package it is `flatpak:ID` or `snap:NAME`.
    pub key: String,
    pub name: String,
    /// The program, script or bundle itself. A rule thus outlasts the app's desktop entry.
    pub path: String,
}

impl AppIdentity {
    /// Stands for programs that are started with arguments, variables or a folder.
    pub fn commands() -> Self {
        Self::word("commands")
    }

    /// Stands for the clipboard, workspaces, keyboard layouts and shortcuts.
    pub fn desktop() -> Self {
        Self::word("desktop")
    }

    fn word(word: &str) -> Self {
        Self { key: word.to_owned(), name: word.to_owned(), path: word.to_owned() }
    }

    /// Its name, for a sentence.
    pub fn in_words(&self) -> String {
        match self {
            _ if *self == Self::commands() => "commands".to_owned(),
            _ if *self == Self::desktop() => "the clipboard, workspaces and shortcuts".to_owned(),
            _ => self.name.clone(),
        }
    }

    pub fn in_words_with_path(&self) -> String {
        if self.path == self.name {
            self.in_words()
        } else {
            format!("{} ({})", self.name, self.path)
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.key == other.key || self.path == other.path
    }
}
