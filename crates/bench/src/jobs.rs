//! Whole jobs, and the text that a model reads over each. The file or the page is the judge.

use std::cell::Cell;
use std::path::PathBuf;

use serde_json::{Value, json};
use testkit::{Toolkit, merged, until};

use crate::rig::{Programs, Rig};
use crate::samples::{heading, kilobytes};
use crate::scenes::Scene;
use crate::server::Answer;

struct Job<'a> {
    rig: &'a Rig,
    scene: Scene,
    /// Calls, and bytes of text.
    cost: Cell<(usize, usize)>,
}

type Recipe = fn(&Rig) -> Job;

pub fn run(programs: &Programs) {
    heading("Job | Calls | Text, KB");
    let jobs: [(&str, Recipe); 3] = [
        ("Mousepad: edit, Save As", mousepad),
        ("Calc: a table with a sum, saved as CSV", calc),
        ("Chromium: a form with a select box", form),
    ];
    for (name, job) in jobs {
        let (calls, bytes) = job(&Rig::on(programs.desk())).cost.get();
        println!("| {name} | {calls} | {} |", kilobytes(bytes));
    }
}

fn mousepad(rig: &Rig) -> Job<'_> {
    let job = Job::new(rig, Scene::mousepad(rig));
    let target = job.target();
    job.act("insert", &job.inspect(), json!({"text": "Two lines\nof text"}));
    job.save_as(&target, "notes.txt");
    job.wait_for_file("notes.txt", "Two lines\nof text");
    job
}

fn calc(rig: &Rig) -> Job<'_> {
    let job = Job::new(rig, Scene::calc(rig));
    let target = job.target();
    let sum = json!({"until": "element_appears", "element": {"role": "cell", "value": "7"}, "timeout_ms": 10_000});
    let table = json!({"text": "Apples\t3\nPears\t4\nSum\t=B1+B2\n", "expect": sum});
    job.act("insert", &job.inspect(), table);
    job.save_as(&target, "fruit.csv");
    for button in ["Use Text CSV Format", "OK"] {
        job.answer(&target, json!({"button": button}));
    }
    job.wait_for_file("fruit.csv", "Apples,3,,,\nPears,4,,,\nSum,7");
    job
}

fn form(rig: &Rig) -> Job<'_> {
    let scene = Scene::fixture(rig, Toolkit::Chromium, "Chromium");
    scene.app().command("form", json!({"rows": 0}));
    let job = Job::new(rig, scene.showing(rig, "Customer"));
    job.target();
    let seen = job.inspect();
    let on = |words, others| merged(json!({"element": seen.element(words)}), others);
    let next = job.act("type", &seen, on("textField \"Customer", json!({"text": "Ada"})));
    let next = job.act("click", &next, on("comboBox \"Size", json!({"menu_path": ["Large"]})));
    let next = job.act("click", &next, on("checkbox \"Gift", json!({})));
    job.act("click", &next, on("button \"Send", json!({})));
    let sent = json!({"event": "submitted", "customer": "Ada", "size": "Large", "gift": "on"});
    job.scene.app().wait_for(sent);
    job
}

impl<'a> Job<'a> {
    fn new(rig: &'a Rig, scene: Scene) -> Self {
        Self { rig, scene, cost: Cell::default() }
    }

    #[track_caller]
    fn call(&self, tool: &str, arguments: Value) -> Answer {
        let answer = self.rig.ours.call(&format!("desktop_{tool}"), arguments).succeeded();
        self.cost.update(|(calls, bytes)| (calls + 1, bytes + answer.text().len()));
        answer.show(tool);
        answer
    }

    fn target(&self) -> Value {
        self.call("windows", json!({})).json()["windows"][0]["target"].take()
    }

    fn inspect(&self) -> Answer {
        self.call("inspect", self.scene.ours(json!({})))
    }

    #[track_caller]
    fn act(&self, tool: &str, seen: &Answer, arguments: Value) -> Answer {
        self.call(tool, merged(json!({"snapshot": seen.json()["snapshot_id"]}), arguments))
    }

    fn save_as(&self, target: &Value, name: &str) {
        self.call("menu", json!({"target": target, "path": ["File", "Save As"]}));
        self.answer(target, json!({"path": self.path(name)}));
        self.answer(target, json!({"button": "Save"}));
    }

    /// A model thinks between its calls, and the dialog has opened by then. That wait is no call.
    #[track_caller]
    fn answer(&self, window: &Value, answer: Value) {
        let identity = "process_start_identity_decimal";
        let app = json!({"target": {"pid": window["pid"], identity: window[identity]}});
        let words = answer["button"].as_str().unwrap_or("Save");
        until(words, || {
            let dialog = self.rig.ours.call("desktop_dialog", app.clone()).json();
            let is_ready = |it: &Value| {
                it["title"].as_str().is_some_and(|it| it.starts_with(words))
                    && (answer["button"].is_null() || it["is_enabled"] != false)
            };
            dialog["buttons"].as_array().is_some_and(|buttons| buttons.iter().any(is_ready))
        });
        // It must read a dialog before it can answer it, and it has just filled in this one.
        if answer["button"] != "Save" {
            self.call("dialog", app.clone());
        }
        self.call("dialog_answer", merged(app, answer));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.rig.desk.folder().join("home").join(name)
    }

    #[track_caller]
    fn wait_for_file(&self, name: &str, start: &str) {
        until(name, || {
            std::fs::read_to_string(self.path(name)).is_ok_and(|it| it.starts_with(start))
        });
    }
}
