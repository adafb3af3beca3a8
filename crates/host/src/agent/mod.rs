//! Which agent a process works for, judged by its process tree and never by what it says.

mod key;
mod script;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::process::{self, Program};

/// Programs that only start others, by name without version or extension.
const GO_BETWEENS: &str = "desktop-tools desktop-tools-mcp desktop-tools-client \
    sh bash dash ash zsh fish ksh mksh csh tcsh nu busybox \
    env login su sudo doas runuser nice ionice nohup setsid stdbuf time timeout xargs flock make \
    npm npm-cli npx npx-cli pnpm yarn corepack bunx uv uvx pipx poetry cargo mise direnv";
/// Where the person types commands, and what starts those programs for them.
const PERSONS_OWN: &str = "sshd sshd-session mosh-server tmux screen zellij \
    xterm uxterm urxvt urxvtd rxvt st gnome-terminal-server kgx ptyxis ptyxis-agent konsole yakuake \
    xfce4-terminal mate-terminal lxterminal qterminal deepin-terminal cosmic-term blackbox tilix \
    terminator terminology guake tilda sakura alacritty kitty foot wezterm-gui ghostty rio \
    init systemd gnome-shell plasmashell kwin_x kwin_wayland cinnamon xfce4-session xfce4-panel \
    openbox fluxbox icewm awesome dwm bspwm sxhkd i sway hyprland";
/// Parts of a path that many programs share, and that name none.
const NAMELESS: &str = "cli index main __main__ app run start server bin dist build bundle lib src \
    out versions current";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    /// Its path without what an update changes.
    pub key: String,
    pub name: String,
    /// The program, or the script that an interpreter runs.
    pub path: String,
}

impl Agent {
    /// The nearest program, from `pid` upwards, that is no shell or launcher. Where all of them
    /// are, the outermost stands for the agent.
    pub fn behind(pid: i32) -> Self {
        let mut found = PathBuf::from("unknown");
        for program in lineage(pid) {
            found = script::run_by(&program).unwrap_or(program.executable);
            if is_agent(&found) {
                break;
            }
        }
        Self::at(&found)
    }

    /// Every program above this process that could be an agent, and is not the person's own.
    pub fn all_above_us() -> impl Iterator<Item = Self> {
        let paths = lineage(std::process::id().cast_signed())
            .filter_map(|program| script::run_by(&program));
        let agents = paths.filter(|path| is_agent(path) && !is_among(path, PERSONS_OWN));
        agents.map(|path| Self::at(&path))
    }

    pub fn at(path: &Path) -> Self {
        let path = printable(&path.to_string_lossy());
        let key = key::without_versions(&path);
        let stems = Path::new(&key).iter().rev().filter_map(|part| Path::new(part).file_stem());
        let name = stems.filter_map(|stem| stem.to_str()).find(|stem| !lists(NAMELESS, stem));
        Self { name: name.unwrap_or(&key).to_owned(), key, path }
    }
}

/// Escapes what could forge a line in a prompt, or command a terminal.
pub fn printable(text: &str) -> String {
    let show = |character: char| match character {
        '\'' | '"' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(show).collect()
}

fn lineage(pid: i32) -> impl Iterator<Item = Program> {
    std::iter::successors(Some(pid), |pid| process::parent(*pid)).filter_map(Program::of)
}

/// An interpreter with no script runs code from its command line, as a shell does.
fn is_agent(path: &Path) -> bool {
    !is_among(path, GO_BETWEENS) && !script::is_interpreter(path)
}

fn lists(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}

fn is_among(program: &Path, names: &str) -> bool {
    let name = program.file_prefix().unwrap_or_default().to_string_lossy().to_lowercase();
    lists(names, name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_is_named_after_the_last_telling_part_of_its_path() {
        for (path, name) in [
            ("/usr/lib/node_modules/@anthropic-ai/claude-code/cli.js", "claude-code"),
            ("/home/a/.local/share/claude/versions/2.1.9", "claude"),
            ("/usr/lib/node_modules/@google/gemini-cli/dist/index.js", "gemini-cli"),
            ("/usr/bin/codex", "codex"),
            ("/home/a/it's\n\u{202e}.py", "it's\\n\\u{202e}"),
        ] {
            assert_eq!(Agent::at(Path::new(path)).name, name);
        }
    }
}
