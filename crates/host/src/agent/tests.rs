//! Tests of how a process is traced to its agent.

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

const CLIENT: &str = "/Applications/Desktop Tools.app/Contents/MacOS/desktop-tools-mcp";
const TERMINAL: &str = "/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal";
const PYTHON: &str = "/Applications/Xcode.app/Contents/Developer/Library/Frameworks/\
    Python3.framework/Versions/3.9/Resources/Python.app/Contents/MacOS/Python";

fn running(executable: &str, arguments: &[&str]) -> ProcessInfo {
    ProcessInfo {
        executable: executable.into(),
        arguments: [executable].iter().chain(arguments).map(|&word| word.into()).collect(),
        folder: "/nowhere".into(),
        environment: Vec::new(),
        signer: None,
    }
}

fn signed(program: ProcessInfo, identifier: &str) -> ProcessInfo {
    ProcessInfo {
        signer: Some(Signer { team: "TEAM".into(), identifier: identifier.into() }),
        ..program
    }
}

/// What stands between a client and its terminal on a Mac, around `parent`.
fn below(parent: ProcessInfo) -> impl Iterator<Item = ProcessInfo> {
    let outer =
        ["/bin/zsh", "/usr/bin/login", TERMINAL, "/sbin/launchd"].map(|it| running(it, &[]));
    [signed(running(CLIENT, &[]), "client"), parent].into_iter().chain(outer)
}

fn name_and_key(parent: ProcessInfo) -> [String; 2] {
    let agent = Agent::among(below(parent));
    [agent.name, agent.key]
}

#[test]
fn a_signed_program_keeps_its_key_wherever_it_is_and_when_its_file_is_gone() {
    for path in ["/Users/a/.local/share/claude/versions/2.1.9", "/opt/homebrew/bin/claude", "2.1.9"]
    {
        let [_, key] = name_and_key(signed(running(path, &[]), "com.anthropic.claude-code"));
        assert_eq!(key, "team:TEAM:com.anthropic.claude-code");
    }
}

#[test]
fn a_helper_is_named_after_the_outermost_app() {
    let path = "/Applications/Visual Studio Code.app/Contents/Frameworks/\
        Code Helper (Plugin).app/Contents/MacOS/Code Helper (Plugin)";
    let helper = signed(running(path, &[]), "code.helper");
    assert_eq!(name_and_key(helper), ["Visual Studio Code", "team:TEAM:code.helper"]);
    assert_eq!(name_and_key(running(path, &[])), ["Visual Studio Code", path]);
}

#[test]
fn neither_the_signature_nor_the_app_of_an_interpreter_stands_for_its_scripts() {
    let [name, key] = name_and_key(signed(running(PYTHON, &["-m", "aider"]), "org.python.python"));
    assert!(name == "aider" && key.ends_with("/Python/aider"), "{name} {key}");
    let renamed = signed(running("/opt/runtime", &[]), "node");
    assert_eq!(name_and_key(renamed), ["runtime", "/opt/runtime"]);
}

#[test]
fn a_typed_command_counts_as_the_terminal() {
    for launcher in
        [running("/usr/bin/caffeinate", &[]), running("/usr/bin/osascript", &["-e", "1"])]
    {
        assert_eq!(name_and_key(launcher), ["Terminal", TERMINAL]);
    }
}

#[test]
fn no_terminal_is_an_agent_above_the_persons_commands() {
    let above =
        |path| Agent::all_among(below(running(path, &[]))).map(|it| it.name).collect::<Vec<_>>();
    for terminal in [
        "/Users/a/Library/Application Support/iTerm2/iTermServer-3.5.14",
        "/Applications/iTerm.app/Contents/MacOS/iTerm2",
        "/Applications/Warp.app/Contents/MacOS/stable",
        "/Applications/Ghostty.app/Contents/MacOS/ghostty",
        "/Applications/Tabby.app/Contents/Frameworks/Tabby Helper.app/Contents/MacOS/Tabby Helper",
    ] {
        assert_eq!(above(terminal), [""; 0], "{terminal}");
    }
    assert_eq!(above("/opt/homebrew/bin/codex"), ["codex"]);
}
