//! Whole jobs in real apps, through MCP alone and behind the person. Files and logs are the judges.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use testkit::{Agent, Desk, Person, Process, Reply, Rhythm, Toolkit, merged, until, until_some};

use crate::sights::{app_of, find_window, holding, look_until, target_of};
use crate::stage::{Stage, on_each};

pub(super) struct Job {
    /// The `pid` and `window` of the app's main window.
    window: Value,
    pub agent: Agent,
    pub person: Person,
    _host: Process,
    pub desk: Desk,
}

/// With `TEST_PERSON=bursts` they type throughout the job.
pub(super) fn at_work(mut person: Person) -> Person {
    if std::env::var("TEST_PERSON").is_ok_and(|it| it == "bursts") {
        person.start_typing(Rhythm::Bursts, false);
    }
    person
}

impl Job {
    /// `start` makes the call that starts the app.
    pub fn new(start: impl FnOnce(&Agent, PathBuf) -> Reply) -> Self {
        let mut desk = crate::desk();
        // The calculator would fetch exchange rates.
        let settings = desk.folder().join("home/.config/glib-2.0/settings");
        fs::create_dir_all(&settings).unwrap();
        // GNOME Shell's are in the same file.
        let earlier = fs::read_to_string(settings.join("keyfile")).unwrap_or_default();
        let all = earlier + "\n[org/gnome/calculator]\nrefresh-interval=0\n";
        fs::write(settings.join("new"), all).unwrap();
        fs::rename(settings.join("new"), settings.join("keyfile")).unwrap();
        desk.set_variable("GSETTINGS_BACKEND", "keyfile");
        // The user that a compositor runs as may have no login shell.
        desk.set_variable("SHELL", "/bin/sh");
        let (host, agent, person) = (desk.host(), desk.agent(), at_work(desk.person()));
        let started = start(&agent, desk.folder().join("home")).completed();
        let pid = &started["action"]["application"]["target"]["pid"];
        let window = until_some("the app has a window", || {
            let id =
                agent.call("windows", json!({"pid": pid}))["windows"][0]["target"]["window_id"]
                    .as_u64()?;
            Some(json!({"pid": pid, "window": id}))
        });
        let job = Self { window, agent, person, _host: host, desk };
        job.person.assert_restored();
        job
    }

    pub fn launch(id: &str) -> Self {
        Self::new(|agent, _| agent.call("launch", json!({"application": {"bundle_id": id}})))
    }

    pub fn of(stage: Stage) -> (Self, testkit::App) {
        let Stage { agent, host, app, person, desk } = stage;
        (
            Self {
                window: app.target(json!({})),
                agent,
                person: at_work(person),
                _host: host,
                desk,
            },
            app,
        )
    }

    fn path(&self, name: &str) -> PathBuf {
        self.desk.folder().join("home").join(name)
    }

    #[track_caller]
    fn look(&self) -> Reply {
        self.agent.call("inspect", self.window.clone()).succeeded()
    }

    #[track_caller]
    fn act(&self, tool: &str, arguments: Value) -> Reply {
        self.agent.act(tool, &self.look(), arguments).completed()
    }

    #[track_caller]
    fn act_on(&self, tool: &str, label: &str, arguments: Value) -> Reply {
        let seen = look_until(&self.agent, &self.window, label);
        let element = json!({"element": holding(&seen, label).unwrap()["id"]});
        self.agent.act(tool, &seen, merged(element, arguments)).completed()
    }

    #[track_caller]
    fn menu(&self, path: &[&str]) {
        self.agent
            .call("menu", json!({"target": target_of(&self.agent, &self.window), "path": path}))
            .completed();
    }

    /// Waits for a dialog with that button, does `first` in it, and presses the button.
    #[track_caller]
    fn answer(&self, first: Option<Value>, button: &str) {
        let app = json!({"target": app_of(&target_of(&self.agent, &self.window))});
        let dialog = until_some(button, || {
            let dialog = self.agent.call("dialog", app.clone());
            let has_it = dialog["buttons"].as_array()?.iter().any(|it| it["title"] == button);
            has_it.then(
                || json!({"pid": dialog["target"]["pid"], "window": dialog["target"]["window_id"]}),
            )
        });
        // An app may take the focus as it shows a dialog.
        self.assert_person_at_work();
        if let Some(first) = first {
            self.agent.call("dialog_answer", merged(app.clone(), first)).completed();
        }
        until("the button is enabled", || {
            self.agent
                .call("inspect", dialog.clone())
                .find(button)
                .is_some_and(|it| it["enabled"].is_null())
        });
        self.agent.call("dialog_answer", merged(app, json!({"button": button}))).completed();
    }

    #[track_caller]
    fn wait_for_text(&self, text: &str) {
        until(text, || {
            self.agent.call("read", self.window.clone())["text"]
                .as_str()
                .is_some_and(|it| it.contains(text))
        });
    }

    /// The person has their focus. Behind a relay they have never lost it.
    #[track_caller]
    fn assert_person_at_work(&self) {
        match testkit::has_relays() {
            true => self.person.assert_undisturbed(),
            false => self.person.assert_restored(),
        }
    }

    #[track_caller]
    pub fn wait_for_file(&self, name: &str, text: &str) {
        until(name, || fs::read_to_string(self.path(name)).is_ok_and(|it| it.trim_end() == text));
    }
}

#[test]
fn mousepad_saves_under_a_new_name_and_asks_before_it_closes() {
    let job = Job::launch("org.xfce.mousepad");
    job.act("insert", json!({"text": "héllo wörld\n世界"}));
    job.menu(&["File", "Save As"]);
    job.answer(Some(json!({"path": job.path("my notes.txt")})), "Save");
    job.wait_for_file("my notes.txt", "héllo wörld\n世界");

    job.act("insert", json!({"text": "!"}));
    job.agent.call("close", json!({"target": target_of(&job.agent, &job.window)})).unknown();
    job.answer(None, "Save");
    job.wait_for_file("my notes.txt", "héllo wörld\n世界!");
    until("it has ended", || !testkit::is_running(job.window["pid"].as_u64().unwrap() as u32));
    job.assert_person_at_work();
}

#[test]
fn calc_works_out_a_formula_and_saves_csv() {
    let (job, _app) = Job::of(Stage::new(Toolkit::LibreOffice));
    // Calc loads much at the first key, and its receipt may be overdue.
    let expect = json!({"until": "element_appears", "element": {"role": "cell", "value": "7"}, "timeout_ms": 10_000});
    job.act("insert", json!({"text": "Apples\t3\nPears\t4\nSum\t=B1+B2\n", "expect": expect}));
    let seen = job.look();
    let table = &seen.elements().iter().find(|it| it["role"] == "table").unwrap()["id"];
    let cell = json!({"table": table, "row": seen.id("A2"), "column": "b", "value": 39});
    job.agent.act("set_cell", &seen, merged(job.window.clone(), cell)).completed();
    let scope = json!({"scope": {"snapshot": seen.snapshot(), "element": table}, "table": true, "max_rows": 3});
    let read = job.agent.call("read", merged(job.window.clone(), scope)).succeeded();
    let cells: Value =
        read["rows"].as_array().unwrap().iter().map(|row| row["cells"].clone()).collect();
    assert_eq!(cells, json!([["Apples", "3"], ["Pears", "39"], ["Sum", "42"]]));

    job.menu(&["File", "Save As"]);
    job.answer(Some(json!({"path": job.path("fruit.csv")})), "Save");
    job.answer(None, "Use Text CSV Format");
    job.answer(None, "OK");
    job.wait_for_file("fruit.csv", "Apples,3,,,\nPears,39,,,\nSum,42,,,\n,,,,\n,,,,Total");
    job.assert_person_at_work();
}

on_each!(a_browser_sends_a_form: Chromium, Firefox);
fn a_browser_sends_a_form(toolkit: Toolkit) {
    let (job, page) = Job::of(Stage::with_form(toolkit));
    fs::write(job.path("a letter.txt"), "Dear all").unwrap();
    let act_on_role = |tool, role: &str, arguments| {
        let seen = job.look();
        let mut in_page = seen.elements().iter().skip_while(|it| it["role"] != "webArea");
        let element = json!({"element": in_page.find(|it| it["role"] == role).expect(role)["id"]});
        job.agent.act(tool, &seen, merged(element, arguments)).completed();
    };
    act_on_role("type", "textField", json!({"text": "Zoë"}));
    act_on_role("click", "comboBox", json!({"menu_path": ["Large"]}));
    act_on_role("set_value", "checkbox", json!({"value": true}));
    act_on_role("set_value", "dateField", json!({"value": "2031-02-09"}));
    job.act_on("click", "Upload", json!({}));
    let path = json!({"path": job.path("a letter.txt")});
    if toolkit == Toolkit::Firefox {
        job.answer(Some(path), "Open");
    } else if testkit::compositor().is_some() {
        // Chromium's file dialog describes no controls, and nothing there says that it is a dialog.
        let dialog = find_window(&job.agent, "Open File");
        let act = |tool, arguments| {
            let seen =
                job.agent.call("inspect", merged(dialog.clone(), json!({"screenshot": false})));
            job.agent.act(tool, &seen, arguments).completed()
        };
        act("key", json!({"key": "ctrl+l"}));
        act("insert", json!({"text": path["path"]}));
        act(
            "key",
            json!({"key": "alt+o", "expect": {"until": "window_gone", "timeout_ms": 10_000}}),
        );
    } else {
        // Chromium's file dialog describes no controls.
        let dialog = find_window(&job.agent, "Open File");
        job.assert_person_at_work();
        job.agent
            .call("dialog_answer", merged(json!({"target": target_of(&job.agent, &dialog)}), path))
            .unknown();
        let seen = job.agent.call("inspect", dialog.clone());
        let gone = json!({"until": "window_gone", "timeout_ms": 10_000});
        let inset = |side: &str, by| seen["image"][side].as_u64().unwrap() - by;
        let open = json!({"x": inset("width", 50), "y": inset("height", 23), "unit": "pixel"});
        job.agent
            .act("click", &seen, json!({"point": open, "animated": true, "expect": gone}))
            .completed();
    }
    job.wait_for_text("a letter.txt");
    job.act_on("click", "Send", json!({}));
    let sent = json!({"customer": "Zoë", "size": "Large", "gift": "on", "day": "2031-02-09", "contents": "Dear all"});
    page.wait_for(merged(json!({"event": "submitted"}), sent));
    job.assert_person_at_work();
}

on_each!(a_browser_follows_a_link_3000_rows_down: Chromium, Firefox);
fn a_browser_follows_a_link_3000_rows_down(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    stage.person = at_work(stage.person);
    stage.app.command("form", json!({"rows": 3000}));
    stage.look_until("Orders");
    let found = stage.agent.inspect_with(&stage.app, json!({"query": "Item 2999"}));
    let link = found
        .elements()
        .iter()
        .find(|it| it["role"] == "link")
        .unwrap_or_else(|| panic!("{found}"));
    stage.agent.act("click", &found, json!({"element": link["id"]})).completed();
    stage.app.wait_for(json!({"event": "followed", "link": "#2999"}));
    stage.person.assert_undisturbed();
}

#[test]
fn thunar_makes_a_folder_and_renames_and_moves_a_file() {
    let job = Job::new(|agent, home| {
        fs::create_dir(home.join("work"))
            .and(fs::write(home.join("work/draft.txt"), "kept"))
            .unwrap();
        agent.call(
            "open",
            json!({"item": {"path": home.join("work")}, "application": {"bundle_id": "thunar"}}),
        )
    });
    // Its view of icons describes no files.
    job.menu(&["View", "List View"]);
    job.menu(&["File", "Create Folder"]);
    job.answer(Some(json!({"field": 0, "text": "Done"})), "Create");
    job.act_on("click", "draft.txt", json!({}));
    job.act("key", json!({"key": "f2"}));
    job.answer(Some(json!({"field": 0, "text": "final é.txt"})), "Rename");
    job.act_on("click", "final é.txt", json!({"kind": "right", "menu_path": ["Cut"]}));
    job.act_on("click", "Done", json!({"kind": "right", "menu_path": ["Paste Into Folder"]}));
    job.wait_for_file("work/Done/final é.txt", "kept");
    assert_eq!(fs::read_dir(job.path("work")).unwrap().count(), 1);

    fs::write(job.path("other é.txt"), "pasted").unwrap();
    until("the list has caught up", || holding(&job.look(), "final é.txt").is_none());
    // No compositor tells whether the app has fetched what is pasted.
    let listed = json!({"until": "text_contains", "text": "other é.txt"});
    let expect = testkit::compositor().map(|_| listed);
    job.act(
        "insert",
        json!({"format": "files", "paths": [job.path("other é.txt")], "expect": expect}),
    );
    job.wait_for_file("work/other é.txt", "pasted");
    until("the person has the focus", || {
        job.desk.session.surroundings().focus == Some(job.person.cover.window)
    });
}

#[test]
fn featherpad_replaces_a_word_and_saves() {
    let job = Job::new(|agent, home| {
        fs::write(home.join("pets.txt"), "a cat, another cat").unwrap();
        agent.call("open", json!({"item": {"path": home.join("pets.txt")}, "application": {"bundle_id": "featherpad"}}))
    });
    job.wait_for_text("another cat");
    job.menu(&["Search", "Replace"]);
    for (index, text) in ["cat", "dög"].into_iter().enumerate() {
        let seen = look_until(&job.agent, &job.window, "Replacement");
        let docked = seen.elements().iter().skip_while(|it| it["label"] != "Replacement");
        let field = docked.filter(|it| it["role"] == "textField").nth(index).unwrap();
        job.agent.act("type", &seen, json!({"element": field["id"], "text": text})).completed();
    }
    job.act("key", json!({"key": "f10"}));
    job.menu(&["File", "Save"]);
    job.wait_for_file("pets.txt", "a dög, another dög");
    job.assert_person_at_work();
}

#[test]
fn the_calculator_multiplies() {
    let job = Job::launch("org.gnome.Calculator");
    for label in ["1", "2", "×", "3", "4", "="] {
        let seen = look_until(&job.agent, &job.window, "×");
        let button = seen
            .elements()
            .iter()
            .find(|it| it["role"] == "button" && it["label"] == label)
            .expect(label);
        job.agent.act("click", &seen, json!({"element": button["id"]})).completed();
    }
    job.wait_for_text("408");
    job.person.assert_undisturbed();
}

#[test]
fn a_vte_terminal_runs_a_command() {
    let job = Job::launch("xfce4-terminal");
    job.act("insert", json!({"text": "echo total $((12 * 34))", "route": "paste"}));
    job.act("insert", json!({"text": " | tee out\n"}));
    job.wait_for_file("out", "total 408");
    job.wait_for_text("total 408");
    job.assert_person_at_work();
}

/// xterm describes no text, so its picture is read.
#[test]
fn xterm_runs_a_command() {
    // As an X11 app it has no use for one, and under sway the person then leaves it uncovered.
    testkit::use_no_relays();
    let job = Job::new(|agent, home| {
        let entry = "[Desktop Entry]\nType=Application\nName=Shell\nExec=xterm -fa Monospace -fs 14 -bg white -fg black sh";
        fs::write(home.join("shell.desktop"), entry).unwrap();
        agent.call("launch", json!({"application": {"path": home.join("shell.desktop")}}))
    });
    job.agent
        .act("insert", &job.look(), json!({"text": "a", "route": "paste"}))
        .refused("UNSUPPORTED");
    let command = json!({"text": "echo total $((12 * 36)) | tee out\n"});
    // It takes no sent events, and Xwayland has no device to borrow.
    let command = merged(command, json!({"foreground": testkit::compositor().is_some()}));
    let typed = job.agent.act("insert", &job.look(), command);
    // Under Xwayland its answers take another way than the keys, and so are no receipt.
    assert_eq!(
        typed.outcome(),
        if testkit::compositor().is_some() { "unknown" } else { "completed" },
        "{typed}"
    );
    job.wait_for_file("out", "total 432");
    until("its output is read", || {
        let seen = job.agent.call("inspect", merged(job.window.clone(), json!({"ocr": true})));
        seen["recognized_text"]["lines"].to_string().contains("total 432")
    });
    job.person.assert_undisturbed();
}
