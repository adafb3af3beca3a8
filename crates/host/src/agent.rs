//! Which agent a client works for, judged by its process tree and never by what it says.

use std::path::{Path, PathBuf};

use crate::process::{self, Program};

/// Programs that only start others, by name without version or extension.
const GO_BETWEENS: &str = "desktop-tools desktop-tools-mcp desktop-tools-client \
    sh bash dash ash zsh fish ksh mksh csh tcsh nu busybox \
    env login su sudo doas nice ionice nohup setsid stdbuf time timeout xargs flock \
    npm npm-cli npx npx-cli pnpm yarn bunx uv uvx cargo";
const INTERPRETERS: &str = "node nodejs bun deno python pypy ruby perl";
/// Interpreter options that are followed by a value, which is not the script.
const VALUED_OPTIONS: &str = "-r --require --import --loader --experimental-loader -W -X -I";
const INLINE_CODE_OPTIONS: &str = "-c -e -p --eval --print -";

/// The key of the nearest program, from the peer upwards, that is no shell or launcher. Where all
/// of them are, the outermost stands for the agent.
pub fn key(peer: i32) -> String {
    let mut found = PathBuf::from("unknown");
    let line = std::iter::successors(Some(peer), |pid| process::parent(*pid));
    for program in line.filter_map(Program::of) {
        found = identity(&program);
        if !is_among(&found, GO_BETWEENS) {
            break;
        }
    }
    without_versions(&found)
}

fn identity(program: &Program) -> PathBuf {
    let Program { executable, arguments, folder } = program;
    if !is_among(executable, INTERPRETERS) {
        return executable.clone();
    }
    match arguments.as_slice() {
        // A Node program that sets its title overwrites its command line, as in "npm exec x".
        [title] if !is_among(Path::new(title), INTERPRETERS) => {
            executable.join(title.split([' ', '/']).next().unwrap_or_default())
        }
        [_, rest @ ..] => script(rest).map_or_else(
            || executable.clone(),
            // What is no file is a module, as in `python -m agent`.
            |name| folder.join(name).canonicalize().unwrap_or_else(|_| executable.join(name)),
        ),
        [] => executable.clone(),
    }
}

fn script(arguments: &[String]) -> Option<&str> {
    let mut arguments = arguments.iter().map(String::as_str);
    loop {
        match arguments.next()? {
            option if lists(INLINE_CODE_OPTIONS, option) => return None,
            option if lists(VALUED_OPTIONS, option) => drop(arguments.next()),
            option if option.starts_with('-') || option == "run" => {}
            script => return Some(script),
        }
    }
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

fn is_among(program: &Path, names: &str) -> bool {
    let name = program.file_prefix().unwrap_or_default().to_string_lossy();
    lists(names, name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-'))
}

/// Leaves out components such as `2.1.0` and `v20.1.0-beta`, so that an update keeps the key.
fn without_versions(path: &Path) -> String {
    let is_version = |part: &str| {
        let number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let release = part.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
        release.contains('.') && release.split('.').all(number)
    };
    let kept: PathBuf = path.iter().filter(|part| !is_version(&part.to_string_lossy())).collect();
    kept.to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identity_of(executable: &str, arguments: &[&str]) -> PathBuf {
        identity(&Program {
            executable: executable.into(),
            arguments: arguments.iter().map(|&argument| argument.into()).collect(),
            folder: env!("CARGO_MANIFEST_DIR").into(),
        })
    }

    #[test]
    fn an_interpreter_stands_for_its_script() {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs");
        let script = script.canonicalize().unwrap();
        let python = "/usr/bin/python3.11";
        assert_eq!(identity_of(python, &["python3", "-u", "-X", "dev", "src/lib.rs", "x"]), script);
        assert_eq!(identity_of("/bin/node", &["node", "-r", "hook", "./src/lib.rs"]), script);
        assert_eq!(
            identity_of(python, &["python3", "-m", "aider"]),
            Path::new(python).join("aider")
        );
        assert_eq!(identity_of(python, &["python3", "-c", "secret"]), Path::new(python));
        assert_eq!(identity_of("/bin/editor", &["editor", "src/lib.rs"]), Path::new("/bin/editor"));
    }

    #[test]
    fn launchers_are_known_under_an_interpreter() {
        assert!(is_among(&identity_of("/bin/node", &["npm exec server"]), GO_BETWEENS));
        assert!(is_among(&identity_of("/bin/node", &["node", "/npm/npx-cli.js"]), GO_BETWEENS));
        assert!(!is_among(&identity_of("/bin/node", &["claude"]), GO_BETWEENS));
    }

    #[test]
    fn an_update_keeps_the_key() {
        let key = |path: &str| without_versions(Path::new(path));
        assert_eq!(key("/opt/claude/versions/2.1.9"), "/opt/claude/versions");
        assert_eq!(key("/nvm/v20.1.0-rc.1/bin/codex"), "/nvm/bin/codex");
        assert_eq!(key("/run/user/1000/2.py"), "/run/user/1000/2.py");
    }
}
