//! What kind of app a bundle is, as far as that changes how it is read or reached.

use std::fs;
use std::path::Path;

use platform::Protection;

use crate::OWN_APP_KEY;
use crate::value::Value;

/// The properties of an app that change how it is read or reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AppTraits {
    pub is_chromium: bool,
    pub is_firefox: bool,
    /// The app was made for the iPad.
    pub is_catalyst: bool,
    pub is_terminal: bool,
    pub is_finder: bool,
    pub protection: Option<Protection>,
}

const TERMINALS: [&str; 5] = [
    "com.apple.Terminal",
    "com.googlecode.iterm2",
    "com.mitchellh.ghostty",
    "dev.warp.Warp-Stable",
    "net.kovidgoyal.kitty",
];

/// The system's apps whose every window is an alert, such as for a password or a permission.
const ALERTING: [&str; 8] = [
    "com.apple.SecurityAgent",
    "com.apple.loginwindow",
    "com.apple.LocalAuthentication",
    "com.apple.AuthenticationServices",
    "com.apple.AuthKitUI",
    "com.apple.UserNotificationCenter",
    "com.apple.accessibility.universalAccessAuthWarn",
    "com.apple.coreservices.uiagent",
];

/// The other apps that ask for passwords, or grant what an agent must not grant itself.
const GUARDED: [&str; 3] =
    ["com.apple.systempreferences", "com.apple.settings", "org.gpgtools.pinentry-mac"];

pub const DOCK: &str = "com.apple.dock";
/// The service that draws the contents of a sandboxed app's Open and Save panels.
pub const PANEL_SERVICE: &str = "com.apple.appkit.xpc.openAndSavePanelService";
pub const NOTIFICATION_CENTER: &str = "com.apple.notificationcenterui";

/// Whether the app with that bundle id shows nothing but the system's alerts.
pub fn shows_alerts(id: &str) -> bool {
    ALERTING.iter().any(|family| is_in(id, family))
}

impl AppTraits {
    /// Works out the traits of a bundle. `info` is its Info.plist.
    pub fn of(bundle_id: Option<&str>, bundle: Option<&Path>, info: &Value) -> Self {
        let id = bundle_id.unwrap_or_default();
        Self {
            is_chromium: bundle.is_some_and(holds_chromium),
            is_firefox: bundle.is_some_and(|it| it.join("Contents/MacOS/XUL").exists()),
            is_catalyst: *info.get("UIDeviceFamily") != Value::Absent,
            is_terminal: TERMINALS.contains(&id),
            is_finder: id == "com.apple.finder",
            protection: if info.get(OWN_APP_KEY).is_true() {
                Some(Protection::Own)
            } else {
                let is_guarded = shows_alerts(id) || GUARDED.iter().any(|family| is_in(id, family));
                is_guarded.then_some(Protection::Authentication)
            },
        }
    }

    /// Records the app's toolkit in the diagnostics of the current call.
    pub fn log_toolkit(self) {
        let toolkit = match self {
            Self { is_chromium: true, .. } => "chromium",
            Self { is_firefox: true, .. } => "firefox",
            Self { is_catalyst: true, .. } => "catalyst",
            Self { is_terminal: true, .. } => "terminal",
            _ => "native",
        };
        tracing::info!(toolkit, "toolkit");
    }

    /// Whether the app's web pages, if it shows any, are WebKit's.
    pub fn uses_webkit(self) -> bool {
        !self.is_chromium && !self.is_firefox
    }

    /// Whether pointer events must go through SkyLight. Such apps ignore one that the public
    /// function posts.
    pub fn needs_skylight(self) -> bool {
        self.is_chromium || self.is_catalyst
    }
}

/// Whether the app's windows are part of the desktop.
pub fn is_shell(bundle_id: &str) -> bool {
    [DOCK, NOTIFICATION_CENTER, "com.apple.controlcenter", "com.apple.WindowManager"]
        .contains(&bundle_id)
}

/// Whether `id` is `family` or lies below it. Bundle identifiers ignore letter case.
fn is_in(id: &str, family: &str) -> bool {
    let rest = id.to_lowercase().strip_prefix(&family.to_lowercase()).map(str::to_owned);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn holds_chromium(bundle: &Path) -> bool {
    let names = |folder: &Path| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
    };
    let frameworks = bundle.join("Contents/Frameworks");
    names(&frameworks).any(|name| {
        matches!(&*name, "Electron Framework.framework" | "Chromium Embedded Framework.framework")
            || names(&frameworks.join(name).join("Helpers"))
                .any(|it| it.contains("crashpad_handler"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chromium_is_known_by_its_framework_under_any_name() {
        let is_chromium = |inside: &str| {
            let bundle = tempfile::tempdir().unwrap();
            fs::create_dir_all(bundle.path().join("Contents/Frameworks").join(inside)).unwrap();
            AppTraits::of(None, Some(bundle.path()), &Value::Absent).is_chromium
        };
        assert!(is_chromium("Electron Framework.framework"));
        assert!(is_chromium("Brave Browser Framework.framework/Helpers/chrome_crashpad_handler"));
        assert!(!is_chromium("Sparkle.framework/Helpers/Autoupdate"));
    }

    #[test]
    fn system_prompts_and_any_hosts_app_are_protected() {
        let of = |id, info: &Value| AppTraits::of(Some(id), None, info).protection;
        for id in [
            "com.apple.SecurityAgent",
            "com.apple.LocalAuthentication.UIAgent",
            "com.apple.SystemPreferences",
        ] {
            assert_eq!(of(id, &Value::Absent), Some(Protection::Authentication), "{id}");
        }
        assert_eq!(of("com.apple.settingsfan", &Value::Absent), None);
        let ours = Value::map([(OWN_APP_KEY, true.into())]);
        assert_eq!(of("com.example.resigned", &ours), Some(Protection::Own));
    }
}
