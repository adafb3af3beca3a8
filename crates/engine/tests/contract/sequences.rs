//! The contract, over random sequences of steps by several agents on two hosts.

use std::sync::Arc;

use desktop_tools_engine::Engine;
use platform::{Desktop, Process, Rect, StopToken, WindowId};
use proptest::prelude::*;
use protocol::{Outcome, Rendering, Reply, Tool};
use serde_json::{Value, json};

use crate::agent::PATIENCE;
use crate::caller::Approved;
use crate::fake::{FakeDesktop, FakeWindow, Fate, Moment, World, button};
use crate::seeded_runner;

const APPS: usize = 2;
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
    /// The question of the engine's at which the call is cancelled.
    cancel_at: Option<usize>,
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
    let (other, cancel) = (option::weighted(0.1, caller()), option::weighted(0.3, 1..30_usize));
    let attempt = (0..4_usize, other, 0..6_usize, select(fates), cancel).prop_map(
        |(age, other, action, fate, cancel_at)| Attempt { age, other, action, fate, cancel_at },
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

/// The pid and the window id of an app. Both stay at a restart, as they may on a real desktop.
fn number(app: usize) -> u32 {
    app as u32 + 1
}

fn window_of(app: usize) -> WindowId {
    number(app).into()
}

fn dialog_of(app: usize) -> WindowId {
    window_of(app) + 10
}

/// Starts an app whose one button fills its window.
fn start(world: &mut World, app: usize) {
    let window = FakeWindow::new(number(app), window_of(app), "Fake", [button("Send")]);
    world.open(window.with(|it| it.bounds = Rect::new(0, 0, 40, 20)));
}

/// All that an agent can see of an app, and so all that can make its snapshot stale.
#[derive(Clone, PartialEq)]
struct Looks {
    process: Process,
    bounds: Rect,
    label: String,
    gestures: usize,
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
    desktop: FakeDesktop,
    hosts: Vec<Engine>,
    lanes: tempfile::TempDir,
    seen: Vec<Seen>,
    outcomes: Vec<Outcome>,
}

impl Drop for Scene {
    fn drop(&mut self) {
        self.hosts.clear();
        self.desktop.join_threads();
    }
}

impl Scene {
    fn new() -> Self {
        let (desktop, lanes) = (FakeDesktop::new(), tempfile::tempdir().unwrap());
        (0..APPS).for_each(|app| start(&mut desktop.world(), app));
        let (hosts, seen, outcomes) = Default::default();
        let mut scene = Self { desktop, hosts, lanes, seen, outcomes };
        scene.hosts = (0..HOSTS).map(|_| scene.new_host()).collect();
        scene
    }

    fn new_host(&self) -> Engine {
        Engine::new(Arc::new(self.desktop.clone()), Arc::new(self.lanes.path().to_owned()))
    }

    fn patience(&self) -> StopToken {
        self.desktop.stop_after(PATIENCE)
    }

    fn call(&self, caller: Caller, (tool, arguments): (&str, Value), stop: &StopToken) -> Reply {
        let tool = Tool::find(tool).unwrap();
        let agent = Arc::new(Approved(caller.agent, Default::default())) as _;
        self.hosts[caller.host].call(&agent, tool, arguments, Rendering::Json, stop)
    }

    /// None once the app has ended.
    fn looks(&self, app: usize) -> Option<Looks> {
        let mut world = self.desktop.world();
        let (process, gestures) =
            (world.process(number(app))?, world.received(window_of(app)).len());
        let window = world.window(window_of(app));
        let label = window.control("Send").node.label.clone();
        Some(Looks { process, bounds: window.bounds, label, gestures })
    }

    /// Changes the world, unless the app has ended.
    fn change(&self, app: usize, change: impl FnOnce(&mut World)) {
        if self.looks(app).is_some() {
            change(&mut self.desktop.world());
        }
    }

    fn record(&mut self, caller: Caller, app: usize, reply: &Reply) {
        if let Some(id) = reply.data["snapshot_id"].as_str() {
            let looks = self.looks(app).unwrap();
            self.seen.push(Seen { id: id.into(), caller, app, looks, host_is_gone: false });
        }
    }

    fn is_good(&self, seen: &Seen) -> bool {
        let is_unchanged = !seen.host_is_gone && self.looks(seen.app).as_ref() == Some(&seen.looks);
        let mut world = self.desktop.world();
        is_unchanged
            && !world.app(number(seen.app)).is_frozen
            && !world.is_open(dialog_of(seen.app))
    }

    /// How many gestures each app has got.
    fn sent(&self) -> [usize; APPS] {
        std::array::from_fn(|app| self.desktop.world().received(window_of(app)).len())
    }

    fn sent_since(&self, before: [usize; APPS]) -> [usize; APPS] {
        // An action that outlives its call goes on until it has settled.
        self.desktop.join_threads();
        let now = self.sent();
        std::array::from_fn(|app| now[app] - before[app])
    }

    fn take(&mut self, step: &Step) {
        match *step {
            Step::Inspect(caller, app) => {
                let target = json!({"pid": number(app), "window": number(app)});
                self.record(caller, app, &self.call(caller, ("inspect", target), &self.patience()));
            }
            Step::Act(ref attempt) => self.act(attempt),
            Step::Race => self.race(),
            Step::Move(app) => self.change(app, |world| world.window(window_of(app)).bounds.x ^= 1),
            Step::Relabel(app) => self.change(app, |world| {
                let button = world.window(window_of(app)).control("Send");
                button.relabel(if button.node.label == "Send" { "Delete" } else { "Send" });
            }),
            Step::Freeze(app, on) => {
                self.change(app, |world| world.app(number(app)).is_frozen = on)
            }
            Step::Block(app, on) => self.change(app, |world| {
                world.close(dialog_of(app));
                if on {
                    let dialog = FakeWindow::new(number(app), dialog_of(app), "Warning", []);
                    world.open(dialog.modal_over(window_of(app)));
                }
            }),
            Step::Crash(app) => self.desktop.world().kill(number(app)),
            Step::RestartApp(app) => {
                self.desktop.world().kill(number(app));
                start(&mut self.desktop.world(), app);
            }
            Step::RestartHost(host) => {
                self.hosts[host] = self.new_host();
                self.seen.iter_mut().for_each(|it| it.host_is_gone |= it.caller.host == host);
            }
        }
    }

    fn act(&mut self, attempt: &Attempt) {
        let Some(seen) = self.seen.iter().rev().nth(attempt.age).cloned() else { return };
        let (caller, before, stop) =
            (attempt.other.unwrap_or(seen.caller), self.sent(), self.patience());
        let may_send =
            caller == seen.caller && self.is_good(&seen) && attempt.fate != Fate::NotSent;
        self.desktop.world().fate = attempt.fate;
        if let Some(count) = attempt.cancel_at {
            let stop = stop.clone();
            self.desktop.world().schedule(Moment::Question(count), move |_| stop.cancel());
        }
        let reply = self.call(caller, action(attempt.action, &seen.id), &stop);
        let (sent, outcome) = (self.sent_since(before), reply.outcome.unwrap());
        self.desktop.world().unschedule();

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
        let before = self.sent();
        self.desktop.world().fate = Fate::Acknowledged;
        let racers: Vec<_> = self.seen.iter().rev().take(4).collect();
        let has_a_winner = |app| racers.iter().any(|seen| seen.app == app && self.is_good(seen));
        let wanted: [usize; APPS] = std::array::from_fn(|app| has_a_winner(app).into());
        // The newest runs twice, as when a client repeats a call.
        let runs: Vec<_> = racers.iter().chain(racers.first()).collect();
        let outcomes = self.desktop.in_parallel(runs.len(), |index| {
            self.call(runs[index].caller, action(index, &runs[index].id), &self.patience()).outcome
        });
        let completed = outcomes.iter().filter(|it| **it != Some(Outcome::Refused)).count();
        assert_eq!(self.sent_since(before), wanted);
        assert_eq!(completed, wanted.iter().sum::<usize>());
    }
}

#[test]
fn a_snapshot_acts_at_most_once_and_a_refusal_sends_nothing() {
    let outcomes = std::cell::RefCell::new(Vec::new());
    let result = seeded_runner().run(&steps(), |steps| {
        let mut scene = Scene::new();
        steps.iter().for_each(|step| scene.take(step));
        outcomes.borrow_mut().append(&mut scene.outcomes);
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
    let act = |seen: &Seen| scene.call(seen.caller, action(0, &seen.id), &scene.patience());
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
    scene.hosts[0] = Engine::new(Arc::new(scene.desktop.clone()), Arc::new(folder));
    let caller = Caller { host: 0, agent: "ada" };
    scene.take(&Step::Inspect(caller, 0));
    scene.desktop.world().fate = Fate::FreezesTheApp;
    let reply = scene.call(caller, action(0, &scene.seen[0].id), &scene.patience());
    assert_eq!(reply.outcome, Some(Outcome::Unknown));
    drop(scene);
    assert_eq!(removal.try_recv(), Ok(false));
}
