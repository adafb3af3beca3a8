//! Apps that are known for what they do.

use std::path::Path;

use super::AppIdentity;
use crate::agent::is_terminal;

/// Parts of the names of password managers, in small letters and without punctuation.
const PASSWORD_MANAGERS: &str = "keepass 1password onepassword bitwarden buttercup dashlane enpass \
    keeweb keeperpassword keychainaccess kwalletmanager lastpass macpass nordpass passwordmanager \
    passwordsafe protonpass pwsafe qtpass roboform seahorse strongbox worldsecrets";
/// Their whole names, where a part would fit other apps too.
const PLAINLY_NAMED: [&str; 4] = ["passwords", "secrets", "keeper", "revelation"];
/// How the programs start that show file dialogs and the like for other apps.
const PORTALS: [&str; 2] = ["xdg-desktop-portal", "com.apple.appkit.xpc.openAndSavePanelService"];
/// A window has the relay's pid while the apps behind that relay cannot be told apart.
const RELAY: &str = "desktop-tools-relay";
/// Stands for the file of a process that ended unseen.
pub const UNKNOWN: &str = "/unknown";

pub fn names_password_manager(name: &str) -> bool {
    let name = name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    PLAINLY_NAMED.contains(&name.as_str())
        || PASSWORD_MANAGERS.split_whitespace().any(|part| name.contains(part))
}

impl AppIdentity {
    pub fn is_password_manager(&self) -> bool {
        [&self.name, file_name(&self.key), file_name(&self.path)]
            .into_iter()
            .any(names_password_manager)
    }

    pub fn is_terminal(&self) -> bool {
        is_terminal(Path::new(&self.path)) || is_terminal(Path::new(&self.key))
    }

    /// Whether it could be any app.
    pub fn is_unidentified(&self) -> bool {
        self.path == UNKNOWN || file_name(&self.path).starts_with(RELAY)
    }

    pub fn is_portal(&self) -> bool {
        PORTALS.iter().any(|start| file_name(&self.path).starts_with(start))
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_manager_is_known_however_it_is_packaged() {
        for name in
            ["KeePassXC-2.7.AppImage", "flatpak:com.bitwarden.desktop", "Proton Pass", "Secrets"]
        {
            assert!(names_password_manager(name), "{name}");
        }
        for name in ["Compass", "Timekeeper", "Secrets of Grindea", ""] {
            assert!(!names_password_manager(name), "{name}");
        }
    }
}
