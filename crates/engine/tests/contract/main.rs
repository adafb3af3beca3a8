//! The contract, over random sequences of steps by several agents on two hosts and a fake desktop.
//!
//! The seed is fixed. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` try others.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]

mod agent;
mod fake;
mod mail;
mod moving_target;
mod sending;

use std::sync::Arc;
use std::time::Duration;

use desktop_tools_engine::Engine;
use fake::{APPS, Approved, Fake, FakeApp, Fate, Looks, number};
use platform::StopToken;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use protocol::{Outcome, Rendering, Reply, Tool};
use serde_json::{Value, json};

const HOSTS: usize = 2;
const AGENTS: [&str; 3] = ["ada", "ben", "cy"];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Caller {
    host: usize,
    agent: &'static str,
}

#[derive(Clone, Debug)]
enum Step {
    Inspect(Caller, usize),
    Act(Attempt),
    /// The newest snapshots all act at once.
    Race,
    Move(usize),
    Relabel(usize),
    Freeze(usize, bool),
    Block(usize, bool),
    Crash(usize),
    RestartApp(usize),
    RestartHost(usize),
}

#[derive(Clone, Debug)]
struct Attempt {
    /// How many snapshots were taken after the one to act on.
    age: usize,
    /// Who acts, if not the one who took it.
    other: Option<Caller>,
    action: usize,
    fate: Fate,
    cancel_after: Option<usize>,
}

fn action(index: usize, snapshot: &str) -> (&'static str, Value) {
    let middle = json!({"x": 0.5, "y": 0.5});
    let (tool, mut arguments) = match index % 6 {
        0 => ("click", json!({"element": "elem_1"})),
        1 => ("click", json!({"point": middle, "foreground": true})),
        2 => ("scroll", json!({"element": "elem_1", "direction": "up", "amount": 1})),
        3 => ("drag", json!({"from": middle, "to": middle})),
        4 => ("insert", json!({"text": "x", "route": "type"})),
        _ => ("key", json!({"key": "enter"})),
    };
    arguments["snapshot"] = snapshot.into();
    (tool, arguments)
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use Fate::*;
    use proptest::{bool::weighted, option, sample::select};
    let caller = || (0..HOSTS, select(&AGENTS)).prop_map(|(host, agent)| Caller { host, agent });
    let fates = &[Acknowledged, Acknowledged, NoReceipt, NotSent, CutShort, KillsTheApp];
    let (other, cancel) = (option::weighted(0.1, caller()), option::weighted(0.3, 0..14_usize));
    let attempt = (0..4_usize, other, 0..6_usize, select(fates), cancel).prop_map(
        |(age, other, action, fate, cancel_after)| Attempt {
            age,
            other,
            action,
            fate,
            cancel_after,
        },
    );
    let step = prop_oneof![
        10 => (caller(), 0..APPS).prop_map(|(caller, app)| Step::Inspect(caller, app)),
        12 => attempt.prop_map(Step::Act),
        2 => Just(Step::Race),
        1 => (0..APPS).prop_map(Step::Move),
        1 => (0..APPS).prop_map(Step::Relabel),
        1 => (0..APPS, weighted(0.3)).prop_map(|(app, on)| Step::Freeze(app, on)),
        1 => (0..APPS, weighted(0.3)).prop_map(|(app, on)| Step::Block(app, on)),
        1 => (0..APPS).prop_map(Step::Crash),
        3 => (0..APPS).prop_map(Step::RestartApp),
        1 => (0..HOSTS).prop_map(Step::RestartHost),
    ];
    prop::collection::vec(step, 1..60)
}

/// A snapshot, and what was true when it was taken.
#[derive(Clone)]
struct Seen {
    id: String,
    caller: Caller,
    app: usize,
    looks: Looks,
    host_is_gone: bool,
}

struct Scene {
    desktop: Arc<Fake>,
    hosts: [Engine; HOSTS],
    /// How many hold the desktop while no action does.
    holders: usize,
    lanes: tempfile::TempDir,
    seen: Vec<Seen>,
    outcomes: Vec<Outcome>,
}

impl Scene {
    fn new() -> Self {
        let (desktop, lanes) = (Arc::new(Fake::default()), tempfile::tempdir().unwrap());
        let hosts = std::array::from_fn(|_| {
            Engine::new(desktop.clone(), Arc::new(lanes.path().to_owned()))
        });
        let holders = Arc::strong_count(&desktop);
        Self { desktop, hosts, holders, lanes, seen: Vec::new(), outcomes: Vec::new() }
    }

    fn call(&self, caller: Caller, (tool, arguments): (&str, Value), stop: &StopToken) -> Reply {
        let tool = Tool::find(tool).unwrap();
        let agent = Arc::new(Approved(caller.agent)) as _;
        self.hosts[caller.host].call(&agent, tool, arguments, Rendering::Json, stop)
    }

    fn apps(&self) -> [FakeApp; APPS] {
        self.desktop.0.lock().apps
    }

    fn change(&self, app: usize, change: impl FnOnce(&mut FakeApp)) {
        change(&mut self.desktop.0.lock().apps[app]);
    }

    fn record(&mut self, caller: Caller, app: usize, reply: &Reply) {
        if let Some(id) = reply.data["snapshot_id"].as_str() {
            let looks = self.apps()[app].looks;
            self.seen.push(Seen { id: id.into(), caller, app, looks, host_is_gone: false });
        }
    }

    fn is_good(&self, seen: &Seen) -> bool {
        let now = self.apps()[seen.app];
        !(seen.host_is_gone || now.dead || now.frozen || now.blocked) && now.looks == seen.looks
    }

    /// How many gestures each app has got since `before`.
    fn sent_since(&self, before: [FakeApp; APPS]) -> [usize; APPS] {
        // An action that outlives its call holds the desktop until it has settled.
        while Arc::strong_count(&self.desktop) > self.holders {
            std::thread::yield_now();
        }
        std::array::from_fn(|app| self.apps()[app].looks.gestures - before[app].looks.gestures)
    }

    fn take(&mut self, step: &Step) {
        match *step {
            Step::Inspect(caller, app) => {
                let target = json!({"pid": number(app), "window": number(app)});
                self.record(caller, app, &self.call(caller, ("inspect", target), &patience()));
            }
            Step::Act(ref attempt) => self.act(attempt),
            Step::Race => self.race(),
            Step::Move(app) => self.change(app, |app| app.looks.x ^= 1),
            Step::Relabel(app) => self.change(app, |app| app.looks.relabelled ^= true),
            Step::Freeze(app, on) => self.change(app, |app| app.frozen = on),
            Step::Block(app, on) => self.change(app, |app| app.blocked = on),
            Step::Crash(app) => self.change(app, |app| app.dead = true),
            Step::RestartApp(app) => self.change(app, |app| {
                let looks = Looks { run: app.looks.run + 1, ..app.looks };
                *app = FakeApp { looks, ..FakeApp::default() };
            }),
            Step::RestartHost(host) => {
                self.hosts[host] =
                    Engine::new(self.desktop.clone(), Arc::new(self.lanes.path().to_owned()));
                self.seen.iter_mut().for_each(|it| it.host_is_gone |= it.caller.host == host);
            }
        }
    }

    fn act(&mut self, attempt: &Attempt) {
        let Some(seen) = self.seen.iter().rev().nth(attempt.age).cloned() else { return };
        let (caller, before, stop) =
            (attempt.other.unwrap_or(seen.caller), self.apps(), patience());
        let may_send =
            caller == seen.caller && self.is_good(&seen) && attempt.fate != Fate::NotSent;
        self.desktop.0.lock().fate = attempt.fate;
        self.desktop.0.lock().fuse = attempt.cancel_after.map(|count| (count, stop.clone()));
        let reply = self.call(caller, action(attempt.action, &seen.id), &stop);
        let (sent, outcome) = (self.sent_since(before), reply.outcome.unwrap());
        self.desktop.0.lock().fuse = None;

        let (total, was_cancelled) = (sent.iter().sum::<usize>(), stop.check().is_err());
        assert_eq!(total, sent[seen.app], "input went to another app");
        assert!(total <= usize::from(may_send), "{total} gestures were sent: {}", reply.data);
        assert!(total == 1 || !may_send || was_cancelled, "wrongly refused: {}", reply.data);
        assert_eq!(outcome == Outcome::Refused, total == 0, "{}", reply.data);
        let has_proof = total == 1 && attempt.fate == Fate::Acknowledged;
        assert!(has_proof || outcome != Outcome::Completed, "{}", reply.data);
        assert!(!has_proof || was_cancelled || outcome == Outcome::Completed, "{}", reply.data);
        self.outcomes.push(outcome);
        self.record(caller, seen.app, &reply);
    }

    fn race(&mut self) {
        let (before, scene) = (self.apps(), &*self);
        self.desktop.0.lock().fate = Fate::Acknowledged;
        let racers: Vec<_> = self.seen.iter().rev().take(4).collect();
        let has_a_winner = |app| racers.iter().any(|seen| seen.app == app && self.is_good(seen));
        let wanted: [usize; APPS] = std::array::from_fn(|app| has_a_winner(app).into());
        let completed = std::thread::scope(|threads| {
            let run = |(index, seen): (usize, &&Seen)| {
                let (caller, call) = (seen.caller, action(index, &seen.id));
                threads.spawn(move || scene.call(caller, call, &patience()).outcome)
            };
            // The newest runs twice, as when a client repeats a call.
            let runs: Vec<_> = racers.iter().chain(racers.first()).enumerate().map(run).collect();
            let outcomes = runs.into_iter().map(|run| run.join().unwrap());
            outcomes.filter(|outcome| *outcome != Some(Outcome::Refused)).count()
        });
        assert_eq!(self.sent_since(before), wanted);
        assert_eq!(completed, wanted.iter().sum::<usize>());
    }
}

fn patience() -> StopToken {
    StopToken::after(Duration::from_secs(60))
}

fn seeded_runner() -> TestRunner {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    TestRunner::new(config)
}

#[test]
fn a_snapshot_acts_at_most_once_and_a_refusal_sends_nothing() {
    let outcomes = std::cell::RefCell::new(Vec::new());
    let result = seeded_runner().run(&steps(), |steps| {
        let mut scene = Scene::new();
        steps.iter().for_each(|step| scene.take(step));
        outcomes.borrow_mut().extend(scene.outcomes);
        Ok(())
    });
    result.unwrap();
    for outcome in [Outcome::Completed, Outcome::Refused, Outcome::Unknown] {
        let count = outcomes.borrow().iter().filter(|one| **one == outcome).count();
        assert!(count >= 50, "only {count} actions were {outcome:?}, which proves little");
    }
}

#[test]
fn an_agent_that_looks_without_end_loses_only_its_own_oldest_snapshots() {
    let mut scene = Scene::new();
    let [modest, greedy] = ["ada", "ben"].map(|agent| Caller { host: 0, agent });
    scene.take(&Step::Inspect(modest, 0));
    (0..=1000).for_each(|_| scene.take(&Step::Inspect(greedy, 1)));
    let act = |seen: &Seen| scene.call(seen.caller, action(0, &seen.id), &patience());
    let refusal = act(&scene.seen[1]).data["action"]["error"].to_string();
    assert!(refusal.contains("SNAPSHOT_UNKNOWN") && refusal.contains("latest 1000"), "{refusal}");
    assert_eq!(act(&scene.seen[0]).outcome, Some(Outcome::Completed));
}

#[test]
fn the_lanes_folder_is_kept_until_an_action_that_outlasts_its_host_lets_go() {
    /// Reports, as a host would remove it, whether any lane in it is still held.
    struct Folder(tempfile::TempDir, std::sync::mpsc::Sender<bool>);
    impl AsRef<std::path::Path> for Folder {
        fn as_ref(&self) -> &std::path::Path {
            self.0.path()
        }
    }
    impl Drop for Folder {
        fn drop(&mut self) {
            let files = self.0.path().read_dir().unwrap().flatten();
            let mut files = files.map(|entry| std::fs::File::open(entry.path()).unwrap());
            self.1.send(files.any(|file| file.try_lock().is_err())).unwrap();
        }
    }
    let (mut scene, (sender, removal)) = (Scene::new(), std::sync::mpsc::channel());
    let folder = Folder(tempfile::tempdir().unwrap(), sender);
    scene.hosts[0] = Engine::new(scene.desktop.clone(), Arc::new(folder));
    let caller = Caller { host: 0, agent: "ada" };
    scene.take(&Step::Inspect(caller, 0));
    scene.desktop.0.lock().fate = Fate::FreezesTheApp;
    let reply = scene.call(caller, action(0, &scene.seen[0].id), &patience());
    assert_eq!(reply.outcome, Some(Outcome::Unknown));
    drop(scene);
    assert_eq!(removal.recv(), Ok(false));
}
