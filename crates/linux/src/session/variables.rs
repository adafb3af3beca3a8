//! Which of a process's variables may pass to the programs that it starts.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

/// Environment variables by name.
pub type Variables = BTreeMap<OsString, OsString>;

/// Names further variables to pass on, with commas between them.
const PASS_ON: &str = "DESKTOP_TOOLS_PASS_ENV";
const DISPLAYS: [&str; 2] = ["DISPLAY", "WAYLAND_DISPLAY"];
/// Variables that say which desktop and which host are meant, so only this process's values count.
const ADDRESSES: &str = "DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS \
    AT_SPI_BUS_ADDRESS XDG_RUNTIME_DIR SWAYSOCK DESKTOP_TOOLS_*";
/// Variables that describe the user and the desktop, and hold no secret.
const PLAIN: &str = "HOME USER LOGNAME SHELL PATH TMPDIR TZ LANG LANGUAGE LC_* \
    XDG_CACHE_HOME XDG_CONFIG_* XDG_DATA_* XDG_STATE_HOME XDG_CURRENT_DESKTOP XDG_MENU_PREFIX \
    XDG_SESSION_* DESKTOP_SESSION KDE_FULL_SESSION KDE_SESSION_VERSION XCURSOR_* XMODIFIERS \
    GDK_BACKEND GDK_SCALE GDK_DPI_SCALE GSK_RENDERER GTK_IM_MODULE GTK_THEME GSETTINGS_BACKEND \
    QT_IM_MODULE QT_QPA_PLATFORM QT_QPA_PLATFORMTHEME QT_SCALE_FACTOR MOZ_ENABLE_WAYLAND \
    LIBGL_ALWAYS_SOFTWARE TESSDATA_PREFIX";
/// Variables that are about one process, and would be wrong for another.
const PRIVATE: &str = "DESKTOP_TOOLS_AGENT DESKTOP_TOOLS_PROMPT DESKTOP_STARTUP_ID \
    XDG_ACTIVATION_TOKEN DBUS_STARTER_* LISTEN_* NOTIFY_SOCKET";

/// Reads entries that are written `NAME=value`.
pub fn parse<'a>(entries: impl Iterator<Item = &'a [u8]>) -> Variables {
    let pair = |entry: &[u8]| {
        let (name, rest) = entry.split_at(entry.iter().position(|byte| *byte == b'=')?);
        Some((OsStr::from_bytes(name).to_owned(), OsStr::from_bytes(&rest[1..]).to_owned()))
    };
    entries.filter_map(pair).collect()
}

/// Whether the session has another display than ours, as it does for a process under `xvfb-run`.
pub fn lead_elsewhere(session: &Variables, own: &Variables) -> bool {
    DISPLAYS.iter().any(|name| display(session, name).is_some()) && !share_a_display(session, own)
}

/// The session's variables, with our addresses, and our plain ones where the session has none.
pub fn merged(mut session: Variables, own: Variables) -> Variables {
    // One that knows no display dates from before the desktop's start, and ours are newer.
    let is_current = share_a_display(&session, &own);
    let chosen =
        own.get(OsStr::new(PASS_ON)).map(|names| names.to_string_lossy().replace(',', " "));
    let chosen = chosen.unwrap_or_default();
    session.retain(|name, _| !is_among(name, ADDRESSES));
    for (name, value) in own {
        let is_wanted = is_among(&name, PLAIN) && !(is_current && session.contains_key(&name));
        if is_wanted || is_among(&name, ADDRESSES) || is_among(&name, &chosen) {
            session.insert(name, value);
        }
    }
    session.retain(|name, _| !is_among(name, PRIVATE));
    session
}

fn share_a_display(one: &Variables, other: &Variables) -> bool {
    let is_shared =
        |name| display(one, name).is_some() && display(one, name) == display(other, name);
    DISPLAYS.into_iter().any(is_shared)
}

fn display<'a>(variables: &'a Variables, name: &str) -> Option<&'a [u8]> {
    // An app behind a relay is on its compositor's desktop.
    let value =
        relay::paths::compositor(variables.get(OsStr::new(name))?.as_ref()).as_os_str().as_bytes();
    Some(value.strip_suffix(b".0").unwrap_or(value)).filter(|value| !value.is_empty())
}

/// Whether a name fits one of the patterns, each of which may end in `*`.
fn is_among(name: &OsStr, patterns: &str) -> bool {
    patterns.split_whitespace().any(|pattern| match pattern.strip_suffix('*') {
        Some(start) => name.as_bytes().starts_with(start.as_bytes()),
        None => name == pattern,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variables(entries: &str) -> Variables {
        parse(entries.split_whitespace().map(str::as_bytes))
    }

    #[test]
    fn the_session_has_the_say_and_no_unknown_variable_of_ours_passes() {
        let own = "DISPLAY=:0.0 PATH=/venv LANG=de API_KEY=a GTK_PATH=/snap DESKTOP_TOOLS_AGENT=b";
        let session = "PATH=/bin SSH_AUTH_SOCK=/s XAUTHORITY=/old";
        assert_eq!(
            merged(variables(&format!("DISPLAY=:0 {session}")), variables(own)),
            variables("DISPLAY=:0.0 PATH=/bin LANG=de SSH_AUTH_SOCK=/s")
        );
        assert_eq!(
            merged(variables(session), variables(own)),
            variables("DISPLAY=:0.0 PATH=/venv LANG=de SSH_AUTH_SOCK=/s")
        );
    }

    #[test]
    fn chosen_variables_pass() {
        let chosen = "DESKTOP_TOOLS_PASS_ENV=no_proxy,APP_* no_proxy=a APP_MODE=b=c";
        let own = variables(&format!("{chosen} API_KEY=d"));
        assert_eq!(merged(Variables::new(), own), variables(chosen));
    }

    #[test]
    fn a_session_with_only_other_displays_is_not_ours() {
        let elsewhere = |session, own| lead_elsewhere(&variables(session), &variables(own));
        assert!(elsewhere("DISPLAY=:0 WAYLAND_DISPLAY=w", "DISPLAY=:99"));
        assert!(elsewhere("WAYLAND_DISPLAY=w", "DISPLAY=:99") && elsewhere("DISPLAY=:0", ""));
        assert!(!elsewhere("DISPLAY=:0 WAYLAND_DISPLAY=w", "DISPLAY=:0"));
        assert!(!elsewhere("PATH=/bin", "DISPLAY=:0"));
    }
}
