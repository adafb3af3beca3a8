//! What `setup` does to a client's settings file.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use serde_json::{Value, json};

use super::{CLIENTS, Home, sample, section, servers_in, write};
use crate::BINARY;
use crate::shell::feed;
use crate::system::FIRST_DESKTOP_VARIABLE;

/// Whether `after` is `before` with something put in, and nothing taken out.
fn only_grew(before: &str, after: &str) -> bool {
    let mut rest = after.chars();
    before.chars().all(|old| rest.any(|new| new == old))
}

/// A byte order mark, if the client reads a file that has one.
fn mark(client: &str) -> &'static str {
    if client == "gemini" { "" } else { "\u{feff}" }
}

fn identity(home: &Home, client: &str) -> (u64, i64, i64) {
    let found = home.file(client).metadata().unwrap();
    (found.ino(), found.mtime(), found.mtime_nsec())
}

#[test]
fn a_missing_or_empty_file_gets_the_entry_that_print_shows() {
    for client in CLIENTS {
        let home = Home::new();
        let printed = home.setup(&[client, "--print"]).exited(0).said(super::place(client)).output;
        home.setup(&[client, "--remove"]).exited(0).said("is not in");
        assert_eq!(fs::read_dir(home.join("")).unwrap().count(), 0);

        home.setup(&[client]).exited(0).said("Added");
        home.assert_registered(client);
        assert_eq!(home.text(client), printed);
        assert_eq!(home.file(client).metadata().unwrap().mode() & 0o777, 0o600);
        let bare = if client == "codex" { "[mcp_servers]" } else { "{}" };
        for empty in ["", "\n", " \r\n\r\n", mark(client), bare] {
            let home = Home::with(client, empty);
            home.setup(&[client]).exited(0);
            assert_eq!(servers_in(client, &home.text(client)), servers_in(client, &printed));
        }
    }
}

#[test]
fn all_else_stays_twice_changes_nothing_and_remove_restores_the_bytes() {
    for client in CLIENTS {
        let usual = sample(client);
        let crlf = usual.replace('\n', "\r\n");
        for before in [&usual, &crlf, &format!("{}{crlf}", mark(client))] {
            let home = Home::with(client, before);
            home.setup(&[client]).exited(0).said("Added");
            home.assert_registered(client);
            let (after, written) = (home.text(client), identity(&home, client));
            assert!(only_grew(before, &after), "{after}");
            assert_eq!(servers_in(client, &after)["notes"], servers_in(client, before)["notes"]);
            let returns = if *before == usual { 0 } else { after.matches('\n').count() };
            assert_eq!(after.matches("\r\n").count(), returns, "{after:?}");

            home.setup(&[client]).exited(0).said("already");
            assert_eq!(identity(&home, client), written);
            home.setup(&[client, "--remove"]).exited(0).said("Removed");
            assert_eq!(home.text(client), *before);
            home.setup(&[client, "--remove"]).exited(0).said("is not in");
        }
    }
}

#[test]
fn servers_are_found_however_they_are_written() {
    let notes = json!({"notes": {"command": "n"}});
    for (client, before) in [
        ("codex", "mcp_servers = { notes = { command = 'n' } } # stays"),
        ("codex", "mcp_servers.notes.command = 'n' # stays\n[other]\n"),
        ("codex", "[mcp_servers]\nnotes = { command = 'n' } # stays"),
        ("codex", "[mcp_servers]\n# stays\ndesktop-tools = { command = 'x' }\nnotes.command = 'n'"),
        ("codex", "[mcp_servers]\n# stays\ndesktop-tools.command = 'x'\nnotes.command = 'n'"),
        (
            "codex",
            "[mcp_servers.notes]\ncommand = 'n'\n# stays\n[mcp_servers.desktop-tools.env]\nA = 'b'",
        ),
        (
            "codex",
            "[ mcp_servers . \"desktop-tools\" ]\r\ncommand = 'x'\n[mcp_servers.notes]\ncommand = 'n'\n\
             # stays\n[mcp_servers.desktop-tools.tools.desktop_apps]\napproval_mode = 'approve'\n",
        ),
        ("cursor", r#"{"mcpServers":{"notes":{"command":"n"}}} // stays"#),
        ("cursor", r#"{"mcpServers": {}, "mcpServers": {"notes": {"command": "n"}}} // stays"#),
        (
            "vscode",
            r#"{"servers": {"desktop-tools": {}, "desktop-tools": {"command": "x"},
                // stays
                "notes": {"command": "n"}}}"#,
        ),
    ] {
        let home = Home::with(client, before);
        home.setup(&[client]).exited(0);
        home.assert_registered(client);
        home.setup(&[client]).exited(0).said("already");
        home.setup(&[client, "--remove"]).exited(0);
        let after = home.text(client);
        assert_eq!(servers_in(client, &after), notes, "{after}");
        assert!(after.contains(" stays"), "{after}");
    }
}

#[test]
fn a_file_that_its_client_cannot_parse_is_left_as_it_is() {
    let deep = "[".repeat(100_000);
    let cases: [(&str, &[u8], &str); 13] = [
        ("claude", b"{\n\"mcpServers\": {", "line 2"),
        ("claude", b"{\n\n// Claude Code takes no comments\n}", "line 3"),
        ("codex", b"a = 1\nkey = \"secret\n", "line 2"),
        ("codex", b"[a]\n[b]\n[a]", "line 3"),
        ("codex", b"mcp_servers = 3", "not a table"),
        ("cursor", b"[]", "no JSON object"),
        ("cursor", b"{\"mcpServers\": []}", "not an object"),
        ("cursor", b"{\"a\": 1 \"secret\": 2}", "line 1"),
        ("gemini", b"{\"a\": 1,}", "comma"),
        ("gemini", b"\xef\xbb\xbf{}", "byte order mark"),
        ("vscode", b"{}\n{}", "line 2"),
        ("vscode", b"\xff\xfe{\0}\0", "UTF-8"),
        ("vscode", deep.as_bytes(), "depth"),
    ];
    for (client, content, cause) in cases {
        let home = Home::with(client, content);
        for arguments in [&[client][..], &[client, "--remove"]] {
            let ran = home.setup(arguments).exited(1).said("left as it is").said(cause);
            assert!(!ran.said(super::place(client)).errors.contains("secret"));
            assert_eq!(fs::read(home.file(client)).unwrap(), content);
        }
        home.setup(&[client, "--print"]).exited(0).said(BINARY);
    }
}

#[test]
fn links_and_modes_stay_and_a_read_only_file_is_not_replaced() {
    for client in CLIENTS {
        let home = Home::with(client, sample(client));
        let (file, real) = (home.file(client), home.join("dotfiles/settings"));
        write(&real, "");
        fs::rename(&file, &real).unwrap();
        symlink(&real, file.with_file_name("step")).unwrap();
        symlink("step", &file).unwrap();

        fs::set_permissions(&real, Permissions::from_mode(0o444)).unwrap();
        home.setup(&[client]).exited(1).said("read-only").said("--print");
        assert_eq!(home.text(client), sample(client));

        fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
        home.setup(&[client]).exited(0);
        home.assert_registered(client);
        assert_eq!(real.metadata().unwrap().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(home.join("dotfiles")).unwrap().count(), 1);

        fs::hard_link(&real, home.join("twin")).unwrap();
        home.setup(&[client, "--remove"]).exited(0);
        assert_eq!(fs::read_to_string(home.join("twin")).unwrap(), sample(client));

        fs::remove_file(&real).unwrap();
        home.setup(&[client]).exited(0);
        assert!(file.is_symlink() && real.is_file());
    }
}

#[test]
fn a_moved_binary_is_corrected_and_what_the_person_added_stays() {
    for client in CLIENTS {
        let before = if client == "codex" {
            "[mcp_servers.desktop-tools]\ncommand = '/old/desktop-tools' # mine\ntimeout = 70\n\
             args = ['mcp', '--headless']\nenv_vars = [\n'TZ', # zone\n]\nenv = { XAUTHORITY = '/a' }\n"
                .to_owned()
        } else {
            let entry = json!({"command": "/old/desktop-tools", "timeout": 70,
                "args": ["mcp", "--headless"], "env": {"XAUTHORITY": "/a"}});
            json!({section(client): {"desktop-tools": entry}}).to_string()
        };
        let home = Home::with(client, &before);
        let moved = home.join("it's \"new\" \\ here; ü/desktop-tools");
        fs::create_dir(moved.parent().unwrap()).unwrap();
        fs::hard_link(BINARY, &moved).unwrap();
        feed(home.command(&moved).args(["setup", client]), b"").exited(0).said("Updated");
        let entry = home.entry(client);
        assert_eq!(entry["command"], json!(moved));
        assert_eq!(entry["args"], json!(["mcp", "--headless"]));
        assert_eq!([&entry["timeout"], &entry["env"]["XAUTHORITY"]], [&json!(70), &json!("/a")]);
        if client == "codex" {
            assert_eq!(
                [&entry["env_vars"][0], &entry["env_vars"][1]],
                ["TZ", FIRST_DESKTOP_VARIABLE]
            );
            assert!(["# mine", "# zone"].iter().all(|it| home.text(client).contains(it)));
        }
    }
}

#[test]
fn an_entry_for_the_launcher_keeps_its_options_and_a_remote_one_is_not_touched() {
    let with = |entry: Value| {
        Home::with("cursor", json!({"mcpServers": {"desktop-tools": entry}}).to_string())
    };
    for entry in [
        json!({"command": "npx", "args": ["-y", "desktop-tools-mcp", "--headless"]}),
        json!({"command": "/usr/bin/desktop-tools-mcp", "args": ["--headless"]}),
    ] {
        let home = with(entry);
        home.setup(&["cursor"]).exited(0);
        assert_eq!(home.entry("cursor")["args"], json!(["mcp", "--headless"]));
    }
    for entry in [json!({"url": "http://localhost/mcp"}), json!("off")] {
        let home = with(entry.clone());
        home.setup(&["cursor"]).exited(1).said("--remove");
        assert_eq!(home.entry("cursor"), entry);
        home.setup(&["cursor", "--remove"]).exited(0).said("Removed");
    }
}

#[test]
fn the_path_is_one_that_lasts_and_that_the_client_takes_literally() {
    let home = Home::new();
    let link = home.join("bin/desktop-tools");
    fs::create_dir(home.join("bin")).unwrap();
    symlink(BINARY, &link).unwrap();
    home.setup(&["cursor"]).exited(0);
    assert_eq!(home.entry("cursor")["command"], json!(link));
    feed(home.command(BINARY).args(["setup", "cursor"]).env_remove("PATH"), b"").said("already");

    let odd = home.join("$HOME");
    fs::hard_link(BINARY, &odd).unwrap();
    feed(home.command(odd).args(["setup", "gemini"]), b"").exited(1).said("for a variable");
    assert!(!home.file("gemini").exists());
}

#[test]
fn a_client_is_named_in_any_case_and_found_where_its_variable_says() {
    for (name, client, variable, file) in [
        ("Claude-Code", "claude", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("CODEX", "codex", "CODEX_HOME", "config.toml"),
        ("Gemini", "gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        #[cfg(target_os = "linux")]
        ("VSCode", "vscode", "XDG_CONFIG_HOME", "Code/User/mcp.json"),
    ] {
        let home = Home::new();
        let setup =
            |folder| feed(home.command(BINARY).args(["setup", name]).env(variable, folder), b"");
        setup(home.join("elsewhere")).exited(0);
        assert!(home.join("elsewhere").join(file).is_file() && !home.file(client).exists());
        setup("".into()).exited(0);
        home.assert_registered(client);
    }
    let home = Home::new();
    home.setup(&["emacs"]).exited(2).said("claude, codex, cursor, gemini, vscode");
    home.setup(&["codex", "--print", "--remove"]).exited(2);
}
