//! Whole jobs: a first look and one run of steps, on each side. The file or the page is the judge.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use testkit::{Toolkit, merged};

use crate::rig::{Programs, Rig, theirs, window_state};
use crate::samples::{Samples, heading, kilobytes};
use crate::scenes::Scene;
use crate::server::{Answer, Server};

/// Each needs a new desktop and a new app for each side.
const ROUNDS: usize = 3;
/// How long after a job's last call its effect may come.
const LONGEST_EFFECT: Duration = Duration::from_secs(10);
/// The peer's limit for a look or a wait, in milliseconds. It is the most that a step may
/// wait, so that on a slow machine the peer is slower and does not fail.
const PEER_LIMIT: u32 = 10_000;
/// The peer's pause between steps in Mousepad, in milliseconds. Without it the dialog mostly ignores
/// the Enter, and the peer's read of the dialog ends before the Save button.
const SAVE_DELAY: u32 = 150;

const NOTE: &str = "Two lines\nof text";
const NOTE_FILE: &str = "notes.txt";
const TABLE_FILE: &str = "fruit.csv";

struct Job {
    name: &'static str,
    start: fn(&Rig) -> Scene,
    ours: fn(&Attempt),
    peer: fn(&Attempt),
    is_done: fn(&Attempt) -> bool,
}

const JOBS: [Job; 3] = [
    Job {
        name: "Mousepad: edit, Save As",
        start: Scene::mousepad,
        ours: our_note,
        peer: peers_note,
        is_done: |it| it.has_file(NOTE_FILE, NOTE),
    },
    Job {
        name: "Calc: a table with a sum, saved as CSV",
        start: Scene::calc,
        ours: our_table,
        peer: peers_table,
        is_done: |it| it.has_file(TABLE_FILE, "Apples,3,,,\nPears,4,,,\nSum,7"),
    },
    Job {
        name: "Chromium: a form with a select box",
        start: form,
        ours: our_form,
        peer: peers_form,
        is_done: |it| {
            let sent =
                json!({"event": "submitted", "customer": "Ada", "size": "Large", "gift": "on"});
            it.scene.app().has_logged(&sent)
        },
    },
];

/// One side doing one job once.
struct Attempt<'a> {
    rig: &'a Rig,
    server: &'a Server,
    scene: Scene,
    /// Calls, and bytes of text.
    cost: Cell<(usize, usize)>,
    has_failed: Cell<bool>,
}

struct Done {
    calls: usize,
    bytes: usize,
    took: Duration,
}

/// What a side's attempts came to.
struct Score {
    calls: usize,
    bytes: usize,
    times: Samples,
}

pub fn run(programs: &Programs) {
    heading(
        "Job | Our calls | Peer's calls | Our text, KB | Peer's text, KB | Share | Ours, ms | Peer, ms | Ratio",
    );
    let mut have_we_failed = false;
    for job in &JOBS {
        let (name, rounds) = (job.name, ROUNDS.min(programs.rounds));
        let (mut ours, mut peers) = (Vec::new(), Vec::new());
        for _ in 0..rounds {
            ours.extend(job.by_us(programs));
            peers.extend(job.by_peer(programs));
        }
        if ours.len() + peers.len() < 2 * rounds {
            let (ours, peers) = (ours.len(), peers.len());
            eprintln!("{name}: of {rounds} attempts we finished {ours}, and the peer {peers}.");
        }
        have_we_failed |= ours.len() < rounds;
        let (ours, peer) = (Score::of(&ours), Score::of(&peers));
        let both = |cell: fn(&Score) -> String| {
            [&ours, &peer].map(|it| it.as_ref().map_or("failed".to_owned(), cell)).join(" | ")
        };
        let (share, ratio) =
            ours.as_ref().zip(peer.as_ref()).map_or_else(Default::default, compare);
        println!(
            "| {name} | {} | {} | {share} | {} | {ratio} |",
            both(|it| it.calls.to_string()),
            both(|it| kilobytes(it.bytes)),
            both(|it| it.times.to_string()),
        );
    }
    assert!(!have_we_failed, "a job of ours has failed");
}

/// Our share of the peer's text, and how many times as fast we are.
fn compare((ours, peer): (&Score, &Score)) -> (String, String) {
    let share = ours.bytes as f64 / peer.bytes as f64;
    (format!("{share:.2}"), format!("{:.1}", peer.times.median() / ours.times.median()))
}

impl Job {
    fn by_us(&self, programs: &Programs) -> Option<Done> {
        let rig = Rig::on(programs.desk());
        self.attempt(&rig, &rig.ours, (self.start)(&rig), self.ours)
    }

    fn by_peer(&self, programs: &Programs) -> Option<Done> {
        let rig = Rig::on(programs.desk());
        let (peer, scene) = (programs.start_peer(&rig.desk), (self.start)(&rig));
        // Ours has had a look too, to see that the app is ready.
        window_state(&peer, &scene);
        self.attempt(&rig, &peer, scene, self.peer)
    }

    /// It lasts until the last call has returned and the effect is there. None if a call
    /// fails, or the effect never comes.
    fn attempt(
        &self,
        rig: &Rig,
        server: &Server,
        scene: Scene,
        work: fn(&Attempt),
    ) -> Option<Done> {
        let (attempt, started) = (
            Attempt { rig, server, scene, cost: Cell::default(), has_failed: Cell::default() },
            Instant::now(),
        );
        work(&attempt);
        if attempt.has_failed.get() {
            return None;
        }
        let deadline = Instant::now() + LONGEST_EFFECT;
        while !(self.is_done)(&attempt) {
            (Instant::now() < deadline).then(|| std::thread::sleep(Duration::from_millis(2)))?;
        }
        let (calls, bytes) = attempt.cost.get();
        Some(Done { calls, bytes, took: started.elapsed() })
    }
}

impl Score {
    /// The text is that of the median attempt.
    fn of(all: &[Done]) -> Option<Self> {
        let mut sizes: Vec<_> = all.iter().map(|it| it.bytes).collect();
        sizes.sort_unstable();
        let (calls, bytes) = (all.first()?.calls, sizes[(sizes.len() - 1) / 2]);
        Some(Self { calls, bytes, times: all.iter().map(|it| it.took).collect() })
    }
}

fn form(rig: &Rig) -> Scene {
    let scene = Scene::fixture(rig, Toolkit::Chromium, "Chromium");
    scene.app().command("form", json!({"rows": 0}));
    scene.showing(rig, "Customer")
}

fn our_note(it: &Attempt) {
    let steps = json!([
        {"tool": "insert", "text": NOTE},
        {"tool": "menu", "path": ["File", "Save As"]},
        {"tool": "dialog_answer", "on": "Save As", "path": it.path(NOTE_FILE), "button": "Save"},
    ]);
    it.look_and_run("Mousepad", steps);
}

fn our_table(it: &Attempt) {
    let rows = json!([["Apples", 3], ["Pears", 4], ["Sum", "=B1+B2"]]);
    let steps = json!([
        {"tool": "set_cells", "at": "A1", "rows": rows},
        {"tool": "menu", "path": ["File", "Save As"]},
        {"tool": "dialog_answer", "on": "Save", "path": it.path(TABLE_FILE), "button": "Save"},
        {"tool": "dialog_answer", "on": "Confirm File Format", "button": "Use Text CSV Format"},
        {"tool": "dialog_answer", "on": "Export Text File", "button": "OK"},
    ]);
    it.look_and_run("Calc fixture", steps);
}

fn our_form(it: &Attempt) {
    let steps = json!([
        {"tool": "type", "element": "Customer", "text": "Ada"},
        {"tool": "set_value", "element": "Size", "value": "Large"},
        {"tool": "click", "element": "Gift"},
        {"tool": "click", "element": "button \"Send\""},
    ]);
    it.look_and_run("Web fixture", steps);
}

// The peer reads a whole window for each name. So its steps use the first look's tokens, or keys,
// wherever they can.

fn peers_note(it: &Attempt) {
    let (seen, path) = (it.peers_look(), it.path(NOTE_FILE));
    it.peers_run(SAVE_DELAY, json!([
        {"set_value": {"element_token": seen.token("] text "), "value": NOTE}},
        {"hotkey": {"keys": ["ctrl", "shift", "s"], "delivery_mode": "foreground"}},
        {"type_text": {"window": "Save As", "text": path, "delivery_mode": "foreground"}, "timeout_ms": PEER_LIMIT},
        {"press_key": {"key": "return", "delivery_mode": "foreground"}},
    ]));
}

fn peers_table(it: &Attempt) {
    let table = "Apples\t3\nPears\t4\nSum\t=B1+B2\n";
    let click = |window, name| json!({"click": {"window": window, "role": "button", "name": name}, "timeout_ms": PEER_LIMIT});
    it.peers_look();
    it.peers_run(0, json!([
        {"type_text": {"text": table, "delivery_mode": "foreground"}},
        {"hotkey": {"keys": ["ctrl", "shift", "s"], "delivery_mode": "foreground"}},
        // In LibreOffice it presses Enter by itself.
        {"set_value": {"window": "Save", "role": "text", "nth": 0, "value": it.path(TABLE_FILE)}, "timeout_ms": PEER_LIMIT},
        click("Confirm File Format", "Use Text CSV Format"),
        click("Export Text File", "OK"),
    ]));
}

fn peers_form(it: &Attempt) {
    let seen = it.peers_look();
    // Its `set_value` cannot pick an option in Chromium.
    let keys = json!({"text": "Ada\tLarge", "delivery_mode": "foreground"});
    it.peers_run(
        0,
        json!([
            {"type_text": merged(json!({"element_token": seen.token("entry \"Customer\"")}), keys)},
            {"click": {"element_token": seen.token("check box \"Gift\"")}},
            {"click": {"element_token": seen.token("button \"Send\"")}},
        ]),
    );
}

impl Attempt<'_> {
    fn call(&self, tool: &str, arguments: Value) -> Answer {
        let answer = self.server.call(tool, arguments);
        self.cost.update(|(calls, bytes)| (calls + 1, bytes + answer.text().len()));
        answer.show(tool);
        if answer.is_error() {
            eprintln!("{tool} failed: {:.2000}", answer.text());
            self.has_failed.set(true);
        }
        answer
    }

    fn look_and_run(&self, on: &str, steps: Value) {
        self.call("desktop_inspect", json!({"on": on}));
        self.call("desktop_steps", json!({"on": on, "steps": steps}));
    }

    fn peers_look(&self) -> Answer {
        let limit = json!({"timeout_ms": PEER_LIMIT});
        self.call("get_window_state", theirs(&self.scene, limit)).succeeded()
    }

    /// It ends with a look at the app's window, as ours does.
    fn peers_run(&self, delay: u32, steps: Value) {
        let run =
            json!({"steps": steps, "delay_ms": delay, "observe": theirs(&self.scene, json!({}))});
        self.call("run_steps", theirs(&self.scene, run));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.rig.desk.folder().join("home").join(name)
    }

    fn has_file(&self, name: &str, start: &str) -> bool {
        std::fs::read_to_string(self.path(name)).is_ok_and(|it| it.starts_with(start))
    }
}
