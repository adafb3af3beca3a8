//! The script that an interpreter runs, read from its command line.

use std::path::{Path, PathBuf};

use super::names::{is_among, lists};
use crate::process::ProcessInfo;

struct Interpreter {
    names: &'static str,
    /// Options that are followed by a value, which is not the script.
    valued: &'static str,
    /// Words after which no script comes: inline code, or another program to launch.
    scriptless: &'static str,
}

const INTERPRETERS: [Interpreter; 5] = [
    Interpreter {
        names: "node nodejs",
        valued: "-r --require --import --loader --experimental-loader --env-file -C --conditions \
            --title --inspect-port --disable-warning --input-type",
        scriptless: "- -e --eval -p --print -pe",
    },
    Interpreter {
        names: "bun deno",
        valued: "-r --preload -c --config --cwd --env-file --import-map --conditions",
        scriptless: "- -e --eval -p --print eval x",
    },
    Interpreter { names: "python pypy", valued: "-W -X", scriptless: "- -c -uc -Ic -Bc" },
    Interpreter { names: "ruby perl", valued: "-I -r", scriptless: "- -e -E" },
    Interpreter { names: "osascript", valued: "-l -s", scriptless: "- -e" },
];

/// Further programs that run an app's code. An agent's key does not look past these.
const RUNTIMES: Interpreter = Interpreter {
    names: "java mono mono-sgen cli dotnet electron gjs gjs-console wish tclsh lua qml qmlscene",
    valued: "-cp -classpath --class-path -p --module-path --add-modules --add-opens --add-exports -I",
    scriptless: "- -c -e",
};

/// Whether the program runs the code of other apps.
pub fn is_runtime(path: &Path) -> bool {
    is_interpreter(path) || is_among(path, RUNTIMES.names)
}

/// As [`run_by`], past any runtime.
pub fn app_run_by(program: &ProcessInfo) -> Option<PathBuf> {
    if !is_among(&program.executable, RUNTIMES.names) {
        return run_by(program);
    }
    // Electron joins its command line into one word.
    let words = match &program.arguments[..] {
        [line] => line.split(' ').map(str::to_owned).collect(),
        words => words.to_vec(),
    };
    RUNTIMES.script(words.get(1..)?).map(|name| locate(program, name))
}

pub fn is_interpreter(path: &Path) -> bool {
    INTERPRETERS.iter().any(|interpreter| is_among(path, interpreter.names))
}

/// What a process runs: its executable, or for an interpreter its script. None for an interpreter
/// without a script.
pub fn run_by(program: &ProcessInfo) -> Option<PathBuf> {
    let ProcessInfo { executable, arguments, .. } = program;
    let Some(interpreter) = INTERPRETERS.iter().find(|it| is_among(executable, it.names)) else {
        return Some(executable.clone());
    };
    match arguments.as_slice() {
        [title] if !is_interpreter(Path::new(title)) => Some(script_behind_title(program, title)),
        [_, rest @ ..] => interpreter.script(rest).map(|name| locate(program, name)),
        [] => None,
    }
}

impl Interpreter {
    fn script<'a>(&self, arguments: &'a [String]) -> Option<&'a str> {
        let mut arguments = arguments.iter().map(String::as_str);
        loop {
            match arguments.next()? {
                word if lists(self.scriptless, word) => return None,
                option if lists(self.valued, option) => drop(arguments.next()),
                option if option.starts_with('-') || option == "run" => {}
                script => return Some(script),
            }
        }
    }
}

/// The path of the script that the command line names. The script may have changed its folder since
/// it started. What is no file is a module, as in `python -m agent`.
fn locate(program: &ProcessInfo, name: &str) -> PathBuf {
    let folders = [Some(program.folder.clone()), program.variable("PWD").map(PathBuf::from)];
    let places = folders.iter().flatten().flat_map(|folder| {
        let place = folder.join(name);
        [place.clone(), place.with_added_extension("py")]
    });
    let mut found = places.filter_map(|place| place.canonicalize().ok());
    found.next().unwrap_or_else(|| program.executable.join(name))
}

/// The script of an interpreter whose command line is one title. A program that sets its title
/// overwrites its command line, as in "npm exec x". The file that a shell started is then known
/// only from the variable `_`.
fn script_behind_title(program: &ProcessInfo, title: &str) -> PathBuf {
    let word = title.split(' ').next().unwrap_or_default().replace('/', "_");
    let started = program.variable("_").map(PathBuf::from).filter(|path| path.ends_with(&word));
    let script = started.and_then(|path| program.folder.join(path).canonicalize().ok());
    script.unwrap_or_else(|| program.executable.join(word))
}

#[cfg(test)]
mod tests {
    use super::super::is_agent;
    use super::*;

    const PYTHON: &str = "/usr/bin/python3.11";

    fn script_of(executable: &str, arguments: &[&str]) -> Option<PathBuf> {
        run_by(&ProcessInfo {
            executable: executable.into(),
            arguments: arguments.iter().map(|&argument| argument.into()).collect(),
            folder: env!("CARGO_MANIFEST_DIR").into(),
            environment: vec!["_=src/lib.rs".into()],
            signer: None,
        })
    }

    #[test]
    fn an_interpreter_stands_for_its_script() {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs").canonicalize().ok();
        assert_eq!(script_of(PYTHON, &["python3", "-I", "-X", "dev", "src/lib.rs", "x"]), script);
        assert_eq!(script_of("/bin/node", &["node", "-r", "hook", "./src/lib.rs"]), script);
        assert_eq!(script_of("/bin/bun", &["bun", "-c", "a.toml", "run", "src/lib.rs"]), script);
        assert_eq!(script_of("/bin/node", &["lib.rs"]), script);
        let module = Path::new(PYTHON).join("aider");
        assert_eq!(script_of(PYTHON, &["python3", "-m", "aider"]), Some(module));
        assert_eq!(script_of(PYTHON, &["python3", "-c", "secret"]), None);
        assert_eq!(script_of("/bin/editor", &["editor", "src/lib.rs"]), Some("/bin/editor".into()));
    }

    #[test]
    fn a_title_cannot_name_another_script() {
        let script = script_of("/bin/node", &["/opt/approved.js"]).unwrap();
        assert_eq!(script, Path::new("/bin/node/_opt_approved.js"));
    }

    #[test]
    fn launchers_are_known_under_an_interpreter() {
        let counts = |arguments: &[&str]| is_agent(&script_of("/bin/node", arguments).unwrap());
        assert!(!counts(&["npm exec server"]));
        assert!(!counts(&["node", "/npm/npx-cli.js"]));
        assert!(counts(&["claude"]));
    }
}
