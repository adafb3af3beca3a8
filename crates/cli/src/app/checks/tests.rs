//! The checks against a host that calls everything `completed`, and apps that do as a test says.

use std::cell::{Cell, RefCell};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use protocol::{Code, Outcome, Reply, Tool};
use serde_json::{Value, json};

use super::page::Page;
use super::report::{Row, Verdict, render};
use super::trial::{Machine, Trial};
use super::{browser, finder, textedit};

const WORD: &str = "check-x1";
const THEIRS: u64 = 1;
const OURS: u64 = 2;

#[derive(Default)]
struct Pretender {
    is_open: Cell<bool>,
    /// The checks' document opens in the person's window.
    reuses_their_window: bool,
    has_safari_open: bool,
    /// The tool after which the app is in front.
    disturbs_at: &'static str,
    /// The file that TextEdit has open, and whether the text of `type` gets there.
    file: RefCell<Option<PathBuf>>,
    saves: bool,
    calls: RefCell<Vec<(String, Value)>>,
}

impl Machine for Pretender {
    fn call(&self, name: &str, arguments: Value) -> Reply {
        let tool = Tool::find(name).unwrap();
        if let Err(error) = tool.check(arguments.clone()).and_then(|it| it.trial()) {
            panic!("{name} {arguments}: {error}");
        }
        self.is_open.update(|is_open| is_open || matches!(name, "open" | "launch"));
        if let Some(file) = self.file.borrow().as_ref().filter(|_| self.saves && name == "type") {
            std::fs::write(file, arguments["text"].as_str().unwrap()).unwrap();
        }
        self.calls.borrow_mut().push((name.to_owned(), arguments));
        let row = |id, title| json!({ "title": title, "target": { "pid": 7, "window_id": id } });
        let windows = match (self.is_open.get(), self.reuses_their_window) {
            (false, _) => json!([row(THEIRS, "Diary")]),
            (true, false) => json!([row(THEIRS, "Diary"), row(OURS, WORD)]),
            (true, true) => json!([row(THEIRS, WORD)]),
        };
        let is_disturbed = self.calls.borrow().iter().any(|it| it.0 == self.disturbs_at);
        let menus = ["Command+S", "Command+Shift+N"]
            .map(|it| json!({ "path": ["Ablage", it], "shortcut": it }));
        let data = json!({
            "action": { "outcome": "completed" },
            "apps": [{ "bundle_id": if self.has_safari_open { "com.apple.Safari" } else { browser::CHROME } }],
            "system": { "focus": { "window_id": if is_disturbed { OURS } else { THEIRS } } },
            "snapshot_id": "s1",
            "windows": windows,
            "menus": menus,
        });
        Reply {
            outcome: Some(Outcome::Completed),
            data,
            outline: None,
            image: None,
            is_unmet: false,
        }
    }

    fn run(&self, command: &mut Command) -> bool {
        self.is_open.set(true);
        self.file.replace(command.get_args().map(PathBuf::from).find(|it| it.is_file()));
        true
    }

    fn is_running(&self, _: u32) -> bool {
        true
    }

    fn show(&self, _: &Row) {}
}

type Checks = fn(&Trial) -> std::io::Result<()>;
const ALL: [Checks; 4] = [textedit::run, finder::run, browser::run_safari, browser::run_chrome];

fn rows_of(machine: &Pretender, checks: Checks) -> Vec<Row> {
    let folder = tempfile::tempdir().unwrap();
    let (word, folder, rows) = (WORD.to_owned(), folder.path().to_owned(), RefCell::default());
    let trial = Trial { machine, app: "App", word, folder, patience: Duration::ZERO, rows };
    checks(&trial).unwrap();
    trial.rows.into_inner()
}

#[test]
fn the_hosts_word_passes_no_check_and_every_call_names_our_own_window() {
    for checks in ALL {
        let machine = Pretender::default();
        let rows = rows_of(&machine, checks);
        assert!(rows.iter().filter(|it| it.verdict == Verdict::Wrong).count() >= 2, "{rows:?}");
        assert!(rows.iter().all(|it| it.is_fault() || it.check == "open"), "{rows:?}");
        for (tool, arguments) in machine.calls.take() {
            assert!(
                arguments["on"].is_null() || arguments["on"] == json!(OURS.to_string()),
                "{tool}"
            );
            assert!(arguments["foreground"].is_null() && arguments["activate"].is_null(), "{tool}");
        }
    }
}

#[test]
fn the_saved_file_passes_a_check_and_a_moved_focus_spoils_it() {
    let rows = rows_of(
        &Pretender { saves: true, disturbs_at: "menu", ..Pretender::default() },
        textedit::run,
    );
    let report = render(&rows, "macOS 15\n");
    assert!(report.contains(
        "| App | type, and Save from the menu | works, MOVED THE FOCUS OR POINTER | completed |"
    ));
    assert!(
        report.contains("| App | paste | WRONG OUTCOME |") && report.contains("10 of 10 checks"),
        "{report}"
    );
}

#[test]
fn a_window_or_a_safari_of_the_persons_gets_no_call() {
    let reusing =
        ALL.map(|checks| (checks, Pretender { reuses_their_window: true, ..Pretender::default() }));
    let browsing = (ALL[2], Pretender { has_safari_open: true, ..Pretender::default() });
    for (checks, machine) in reusing.into_iter().chain([browsing]) {
        assert_eq!(rows_of(&machine, checks).last().unwrap().verdict, Verdict::NotTried);
        assert!(
            machine
                .calls
                .take()
                .iter()
                .all(|(_, it)| it["on"].is_null() && it["snapshot"].is_null())
        );
    }
}

#[test]
fn an_outcome_is_judged_by_the_effect() {
    let judged = |reply: Reply| [true, false].map(|has_effect| Verdict::of(&reply, has_effect));
    assert_eq!(
        judged(Reply::unknown(Code::Timeout.into())),
        [Verdict::Unconfirmed, Verdict::Fails]
    );
    assert_eq!(judged(Reply::refused(Code::Timeout.into())), [Verdict::Wrong, Verdict::Fails]);
    assert_eq!(
        judged(Reply::refused(Code::ForegroundRequired.into())),
        [Verdict::Wrong, Verdict::NeedsForeground]
    );
}

#[test]
fn the_page_is_served_under_its_word_and_its_newest_state_is_kept() {
    let page = Page::serve(WORD).unwrap();
    let ask = |start: &str, body: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(page.address()).unwrap(), String::new());
        stream.write_all(format!("{start} HTTP/1.1\r\nHost: a\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    assert!(ask("GET /check-x1", "").contains("<title>check-x1</title>"));
    assert!(ask("CONNECT example.com:443", "").starts_with("HTTP/1.1 404"));
    for body in [r#"{"number":2,"count":1}"#, r#"{"number":1,"count":0}"#, "[]", "nonsense"] {
        ask("POST /check-x1", body);
    }
    assert_eq!(page.state()["count"], 1);
}
