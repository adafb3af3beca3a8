//! Where a private desktop is, and the environment that leads there and nowhere else.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use protocol::wire::{DESKTOP_VARIABLE, STATE_VARIABLE};
use serde::{Deserialize, Serialize};

/// How the name of a private desktop's folder starts.
pub const FOLDER_PREFIX: &str = "desktop-tools-headless-";

/// Variables that lead to the person's session, or that would keep apps off the accessibility bus.
pub const REMOVED: &[&str] = &[
    "AT_SPI_BUS_ADDRESS",
    "DBUS_SESSION_BUS_PID",
    "DBUS_STARTER_ADDRESS",
    "DBUS_STARTER_BUS_TYPE",
    "DESKTOP_SESSION",
    "DESKTOP_STARTUP_ID",
    DESKTOP_VARIABLE,
    "GNOME_SETUP_DISPLAY",
    "GNOME_TERMINAL_SCREEN",
    "GNOME_TERMINAL_SERVICE",
    "GTK_A11Y",
    "GTK_IM_MODULE",
    "HYPRLAND_INSTANCE_SIGNATURE",
    "I3SOCK",
    "IBUS_ADDRESS",
    "KDE_FULL_SESSION",
    "MOZ_ENABLE_WAYLAND",
    "NIRI_SOCKET",
    "NO_AT_BRIDGE",
    "QT_IM_MODULE",
    "SESSION_MANAGER",
    "SWAYSOCK",
    "WAYLAND_DISPLAY",
    "WAYLAND_SOCKET",
    "XDG_ACTIVATION_TOKEN",
    "XDG_CURRENT_DESKTOP",
    "XDG_SESSION_DESKTOP",
    "XMODIFIERS",
];

/// A private desktop's folder and display number.
#[derive(Clone, Serialize, Deserialize)]
pub struct DesktopAddress {
    pub folder: PathBuf,
    pub display: u32,
}

impl DesktopAddress {
    /// The host's state folder, which has the logs. For a named desktop it is a link to one that lasts.
    pub fn state(&self) -> PathBuf {
        self.folder.join("state")
    }

    pub fn cookie(&self) -> PathBuf {
        self.folder.join("Xauthority")
    }

    pub fn bus_address(&self) -> String {
        format!("unix:path={}/bus", self.folder.display())
    }

    /// Makes empty profiles for the browsers and LibreOffice, and returns the variables that lead
    /// to them. With the person's profile, each of these apps would hand over to the copy that runs
    /// on their screen.
    pub fn own_profiles(&self) -> io::Result<[(&'static str, String); 3]> {
        let profile = |app: &str| {
            let folder = self.folder.join(app);
            std::fs::create_dir(&folder).map(|()| folder.display().to_string())
        };
        Ok([
            ("CHROME_USER_DATA_DIR", profile("chromium")?),
            ("XRE_PROFILE_PATH", profile("firefox")?),
            ("UserInstallation", format!("file://{}", profile("libreoffice")?)),
        ])
    }

    pub fn variables(&self) -> [(&'static str, String); 9] {
        [
            (STATE_VARIABLE, self.state().display().to_string()),
            ("DISPLAY", format!(":{}", self.display)),
            ("XAUTHORITY", self.cookie().display().to_string()),
            ("DBUS_SESSION_BUS_ADDRESS", self.bus_address()),
            // Wayland and D-Bus clients look in this folder when their own variables are not set.
            ("XDG_RUNTIME_DIR", self.folder.display().to_string()),
            ("XDG_SESSION_TYPE", "x11".into()),
            ("GDK_BACKEND", "x11".into()),
            ("QT_QPA_PLATFORM", "xcb".into()),
            // Turning accessibility on here would otherwise be saved in the person's settings.
            ("GSETTINGS_BACKEND", "memory".into()),
        ]
    }

    pub fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        REMOVED.iter().fold(command.envs(self.variables()), Command::env_remove)
    }
}
