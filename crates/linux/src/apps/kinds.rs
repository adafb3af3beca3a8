//! Programs that are known for what they do.

use std::ffi::OsStr;

use platform::{App, PROMPT_MARK};

use super::maps::mapped_files;
use super::proc::{self, Stat, own_processes};

/// Parts of the names of polkit agents, key stores' prompters and their kin.
const AUTHENTICATORS: &str = "polkit policykit pinentry askpass gcr-prompter gnome-keyring \
    kwalletd ksecretd gksu kdesu lxqt-sudo";
/// Parts of the names of screen lockers. Words that merely end in "lock" are ruled out below.
const LOCKERS: &str = "lock screensaver";
const NOT_LOCKERS: &str = "clock block flock";
const WAYLAND_LOCKERS: &str = "swaylock gtklock hyprlock waylock";
/// Parts of the names of password prompts, which run only for as long as they ask.
const PASSWORD_PROMPTS: &str = "pinentry askpass wayprompt";
/// The names of launchers, which take the keyboard without a window of their own.
const WAYLAND_LAUNCHERS: [&str; 10] = [
    "fuzzel",
    "wofi",
    "rofi",
    "tofi",
    "tofi-run",
    "tofi-drun",
    "bemenu",
    "bemenu-run",
    "wmenu",
    "wmenu-run",
];
/// The library with which a program checks the person's password.
const PAM: &str = "libpam.so";

/// Whether the process is one of this program's own prompts to the person.
pub fn is_our_prompt(pid: u32) -> bool {
    proc::variable(pid, PROMPT_MARK).is_some()
}

/// Whether the app is an authentication agent or a key store's prompter.
pub fn asks_for_passwords(app: &App) -> bool {
    let mut names = names_of(app.process.pid).chain(app.bundle_id.clone());
    names.any(|name| mentions(&name, AUTHENTICATORS))
}

/// Whether a program that covers the screen is a screen locker. The test is too loose for any other
/// program.
pub fn is_locker(pid: u32) -> bool {
    names_of(pid).any(|name| mentions(&name, LOCKERS) && !mentions(&name, NOT_LOCKERS))
        || has_libraries(pid, &[PAM])
}

/// Whether a known Wayland locker runs, for a compositor that does not report its lock. Only known
/// names count, since helpers such as `xss-lock` run all the time.
pub fn locker_runs() -> bool {
    runs(WAYLAND_LOCKERS)
}

/// Whether a Wayland client of any name could ask for the person's password.
pub fn possible_locker_runs(compositor: u32) -> bool {
    let mut pids = own_processes().map(|stat| stat.process.pid);
    pids.any(|pid| pid != compositor && has_libraries(pid, &[PAM, "libwayland-client.so"]))
}

pub fn password_prompt_runs() -> bool {
    runs(PASSWORD_PROMPTS)
}

pub fn launcher_or_password_prompt_runs() -> bool {
    own_processes().any(|stat| {
        WAYLAND_LAUNCHERS.contains(&stat.name.as_str()) || mentions(&stat.name, PASSWORD_PROMPTS)
    })
}

pub fn fcitx_runs() -> bool {
    runs("fcitx")
}

/// Whether a Wayland app id names the process: its program, its script, its desktop entry or a
/// folder that it is installed in, as with `libreoffice-calc`.
pub fn goes_by(pid: u32, app_id: &str) -> bool {
    let text = |name: &OsStr| name.display().to_string();
    let (program, arguments) = (proc::executable(pid).unwrap_or_default(), proc::arguments(pid));
    let names = names_of(pid)
        .chain(program.iter().map(text))
        .chain(arguments.iter().take(2).filter_map(|it| it.file_name().map(text)))
        .chain(super::app(pid, "", "").and_then(|app| app.bundle_id));
    let app_id = app_id.to_lowercase();
    let last_part = app_id.rsplit('.').next().unwrap_or_default();
    let extends = |long: &str, short: &str| {
        long.strip_prefix(short).is_some_and(|rest| rest.starts_with(['-', '.']))
    };
    let is_its = |name: String| {
        name == app_id || name == last_part || extends(&app_id, &name) || extends(&name, &app_id)
    };
    !app_id.is_empty() && names.map(|name| name.to_lowercase()).any(is_its)
}

fn runs(words: &str) -> bool {
    own_processes().any(|stat| mentions(&stat.name, words))
}

fn has_libraries(pid: u32, names: &[&str]) -> bool {
    let files = mapped_files(pid);
    names.iter().all(|name| files.iter().any(|file| file.name.starts_with(name)))
}

/// The names of a process's executable and of the process itself. Lockers and prompts often hide
/// the first, and never the second.
fn names_of(pid: u32) -> impl Iterator<Item = String> {
    let file = proc::executable(pid).and_then(|path| Some(path.file_name()?.display().to_string()));
    file.into_iter().chain(Stat::of(pid).map(|stat| stat.name))
}

fn mentions(name: &str, words: &str) -> bool {
    let name = name.to_lowercase();
    words.split_whitespace().any(|word| name.contains(word))
}
