//! Which agent a process works for, judged by its process tree and never by what it says.

mod bundle;
mod key;
mod names;
mod script;

use std::path::{Path, PathBuf};

use peer::Signer;
use serde::{Deserialize, Serialize};

pub use self::key::without_versions;
use self::names::{is_among, lists};
pub use self::script::{app_run_by, is_runtime};
use crate::process::{self, ProcessInfo};
use crate::text::printable;

/// Programs that only start others, by name without version or extension.
const LAUNCHERS: &str = "desktop-tools desktop-tools-mcp desktop-tools-client \
    sh bash dash ash zsh fish ksh mksh csh tcsh nu busybox \
    env login su sudo doas runuser nice ionice nohup setsid stdbuf time timeout xargs flock make \
    npm npm-cli npx npx-cli pnpm yarn corepack bunx uv uvx pipx poetry cargo mise direnv \
    arch caffeinate disclaimer gnumake gtimeout sandbox-exec xcrun";
/// Programs in whose windows the person types commands.
const TERMINALS: &str = "gnome-terminal wezterm \
    xterm uxterm urxvt urxvtd rxvt st gnome-terminal-server kgx ptyxis ptyxis-agent konsole yakuake \
    xfce4-terminal mate-terminal lxterminal qterminal deepin-terminal cosmic-term blackbox tilix \
    terminator terminology guake tilda sakura alacritty kitty foot wezterm-gui ghostty rio";
/// Programs that start shells and terminals for the person.
const SESSIONS: &str = "sshd sshd-session mosh-server tmux screen zellij \
    init systemd gnome-shell plasmashell kwin_x kwin_wayland cinnamon xfce4-session xfce4-panel \
    openbox fluxbox icewm awesome dwm bspwm sxhkd i sway hyprland launchd itermserver";
/// Terminals on macOS, by the name of their app, since its programs have names such as `stable`.
const TERMINAL_APPS: &str = "terminal iterm warp warppreview hyper tabby wave wezterm termius";
/// Parts of a path that many programs share, and that name none.
const GENERIC_NAMES: &str = "cli index main __main__ app run start server bin dist build bundle lib src \
    out versions current";

/// A program that calls the tools, and that the person's answer is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    /// What the person's answer is stored under: the path without what an update changes, or for a
    /// signed program `team:TEAM:IDENTIFIER`.
    pub key: String,
    pub name: String,
    /// The program, or the script that an interpreter runs.
    pub path: String,
}

impl Agent {
    /// The nearest program, from `pid` upwards, that is no shell or launcher. Where all of them
    /// are, the outermost stands for the agent.
    pub fn behind(pid: i32) -> Self {
        Self::among(ancestors(pid))
    }

    /// Every program above this process that could be an agent, and is not the person's own.
    pub fn all_above_us() -> impl Iterator<Item = Self> {
        Self::all_among(ancestors(std::process::id().cast_signed()))
    }

    pub fn at(path: &Path) -> Self {
        Self::new(path, Signer::of_file(path).as_ref())
    }

    fn among(ancestors: impl Iterator<Item = ProcessInfo>) -> Self {
        let mut found = (PathBuf::from("unknown"), None);
        for program in ancestors {
            found = file_and_signer(&program).unwrap_or((program.executable, None));
            if is_agent(&found.0) {
                break;
            }
        }
        Self::new(&found.0, found.1.as_ref())
    }

    fn all_among(ancestors: impl Iterator<Item = ProcessInfo>) -> impl Iterator<Item = Self> {
        let found = ancestors.filter_map(|program| file_and_signer(&program));
        let agents = found.filter(|(path, _)| is_agent(path) && !is_terminal_or_session(path));
        agents.map(|(path, signer)| Self::new(&path, signer.as_ref()))
    }

    fn new(path: &Path, signer: Option<&Signer>) -> Self {
        let path = printable(&path.to_string_lossy());
        let place = key::without_versions(&path);
        let stems = Path::new(&place).iter().rev().filter_map(|part| Path::new(part).file_stem());
        let distinctive =
            stems.filter_map(|stem| stem.to_str()).find(|stem| !lists(GENERIC_NAMES, stem));
        let name = bundle::app_name(Path::new(&place)).or(distinctive).unwrap_or(&place).to_owned();
        // An interpreter under another name still has the signature that all its copies have.
        let signer = signer.filter(|it| !script::is_interpreter(Path::new(&it.identifier)));
        let signed = |it: &Signer| printable(&format!("team:{}:{}", it.team, it.identifier));
        Self { key: signer.map_or(place, |it| key::without_versions(&signed(it))), name, path }
    }
}

/// The program or script that a process runs, and who signed it. An interpreter's signature says
/// nothing of a script.
fn file_and_signer(program: &ProcessInfo) -> Option<(PathBuf, Option<Signer>)> {
    let path = script::run_by(program)?;
    let signer = program.signer.clone().filter(|_| path == program.executable);
    Some((path, signer))
}

fn ancestors(pid: i32) -> impl Iterator<Item = ProcessInfo> {
    std::iter::successors(Some(pid), |pid| process::parent(*pid)).filter_map(ProcessInfo::of)
}

/// Whether the program can be an agent, as no launcher can. An interpreter with no script runs code
/// from its command line, as a shell does.
fn is_agent(path: &Path) -> bool {
    !is_among(path, LAUNCHERS) && !script::is_interpreter(path)
}

fn is_terminal_or_session(path: &Path) -> bool {
    is_terminal(path) || is_among(path, SESSIONS)
}

/// Whether the program or the bundle is a terminal.
pub fn is_terminal(path: &Path) -> bool {
    let is_listed = |app: &str| is_among(Path::new(app), TERMINAL_APPS);
    is_among(path, TERMINALS) || bundle::app_name(&path.join("Contents")).is_some_and(is_listed)
}

/// Whether the program starts whichever other its arguments name.
pub fn is_launcher(path: &Path) -> bool {
    is_among(path, LAUNCHERS) || is_among(path, "gapplication gtk-launch xdg-open exo-open pkexec")
}

#[cfg(test)]
mod tests;
