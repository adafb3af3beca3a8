//! Eight agents on two hosts make mixed calls, while apps freeze and die and clients give up.
//!
//! `SOAK_CALLS` and `SOAK_SEED` choose the run. The seed fixes each agent's choices, and the
//! machine the order in which they meet. The person types in bursts throughout, where `SOAK_PERSON`
//! says: in a `gtk` window, in `chromium`, or in another window of the `same` app as a target.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use parking_lot::Mutex;
use rustix::process::Signal;
use serde_json::{Value, json};
use testkit::{
    Agent, App, CallId, Desk, Events, Reply, Rhythm, Toolkit, Typist, until, until_some,
};

use crate::shell::{feed, signal};

const AGENTS: usize = 8;
const TOOLKITS: [Toolkit; 4] = [Toolkit::Gtk3, Toolkit::Qt6, Toolkit::Gtk4, Toolkit::Tk];
const ACTIONS: [&str; 6] = ["button", "click", "drag", "scroll", "key", "insert"];
/// The corner of a fixture's canvas in its window.
const CANVAS: (i64, i64) = (340, 220);
const SIGNATURES: usize = 8;

fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |text| text.trim().replace(',', "").parse().expect(name))
}

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    completed: usize,
    unknown: usize,
}

/// One run of one app. The input for it differs from that for the others, so that strays show.
struct Target {
    app: App,
    toolkit: Toolkit,
    signature: usize,
    reported: Mutex<BTreeMap<&'static str, Count>>,
}

impl Target {
    fn column(&self) -> i64 {
        20 + 30 * self.signature as i64
    }

    fn key(&self) -> String {
        format!("f{}", 2 + self.signature)
    }

    fn letter(&self) -> String {
        char::from(b'a' + self.signature as u8).into()
    }

    fn request(&self, action: &'static str, seen: &Reply) -> Option<(&'static str, Value)> {
        let at = |y| json!({"x": CANVAS.0 + self.column(), "y": CANVAS.1 + y, "unit": "pixel"});
        Some(match action {
            "button" => ("click", json!({"element": seen.find("Count")?["id"]})),
            "click" => (action, json!({"point": at(30)})),
            "drag" => (action, json!({"from": at(130), "to": at(170), "duration_ms": 60})),
            "scroll" => (action, json!({"point": at(80), "direction": "down", "amount": 1})),
            "key" => (action, json!({"key": self.key()})),
            _ => (action, json!({"text": self.letter(), "route": "type"})),
        })
    }

    /// The action that an event of the log is the effect of.
    fn cause(&self, event: &Value) -> Option<&'static str> {
        let is_ours = event["x"].as_i64().is_some_and(|x| (x - self.column()).abs() <= 2);
        Some(match event["event"].as_str()? {
            "clicked" if event["control"] == "count" => "button",
            "press" if is_ours && event["y"].as_i64() < Some(100) => "click",
            "press" if is_ours => "drag",
            "wheel" if is_ours => "scroll",
            "key_down" if event["key"] == self.key() => "key",
            "key_down" if event["key"] == self.letter() => "insert",
            "clicked" | "press" | "wheel" | "key_down" | "toggled" | "selected" => "stray",
            _ => return None,
        })
    }

    /// Gives the number of effects, and what is wrong with them.
    fn audit(&self, events: &Events) -> (usize, Vec<String>) {
        let (mut total, mut faults) = (0, Vec::new());
        for action in ACTIONS.into_iter().chain(["stray"]) {
            let effects: Vec<_> =
                events.0.iter().filter(|it| self.cause(it) == Some(action)).collect();
            let count = self.reported.lock().get(action).copied().unwrap_or_default();
            if !(count.completed..=count.completed + count.unknown).contains(&effects.len()) {
                let (toolkit, number, last) = (self.toolkit, effects.len(), effects.last());
                faults.push(format!("{toolkit:?} {action}: {count:?}, {number} effects, {last:?}"));
            }
            total += effects.len();
        }
        (total, faults)
    }
}

struct Soak {
    desk: Desk,
    states: [String; 2],
    current: Vec<Mutex<Arc<Target>>>,
    killed: Mutex<Vec<Arc<Target>>>,
    started: AtomicUsize,
    calls: AtomicUsize,
    tally: Mutex<BTreeMap<String, usize>>,
    /// The app that the person is in is never killed.
    spared: Option<u32>,
    typist: Option<Typist>,
    /// The window that they type in, and the devices as they are while no host delays a key.
    theirs: (u64, Vec<String>),
}

impl Soak {
    fn start_app(&self, toolkit: Toolkit) -> Arc<Target> {
        let number = self.started.fetch_add(1, Relaxed);
        let app = self.desk.app_with(toolkit, &["--title", &format!("App {number}.")]);
        Arc::new(Target {
            app,
            toolkit,
            signature: number % SIGNATURES,
            reported: Mutex::default(),
        })
    }

    /// The person starts it, so they stop typing until they are back in their own window.
    fn restart(&self, toolkit: Toolkit) -> Arc<Target> {
        let (_hands_off, session) = (self.typist.as_ref().map(Typist::typed), &self.desk.session);
        until("their keys have been delivered", || session.input_devices() == self.theirs.1);
        let target = self.start_app(toolkit);
        session.activate(self.theirs.0);
        target
    }

    fn start_agent(&self, number: usize) -> Agent {
        let mut command = self.desk.product_under(&format!("agent{number}"), &["mcp", "--json"]);
        Agent::start(command.env("DESKTOP_TOOLS_STATE", &self.states[number % 2]))
    }

    fn note(&self, what: impl Into<String>) {
        *self.tally.lock().entry(what.into()).or_default() += 1;
    }

    fn read(&self, agent: &Agent, tool: &str, arguments: Value) -> Option<Reply> {
        self.calls.fetch_add(1, Relaxed);
        let reply = agent.call(tool, arguments);
        self.note(
            reply["error"]["code"].as_str().map_or("read".into(), |it| format!("failed {it}")),
        );
        Some(reply).filter(|reply| !reply.is_error)
    }

    /// Ends the run at once if the app has died by itself, while its last words are at hand.
    fn living(&self, slot: &Mutex<Arc<Target>>) -> Arc<Target> {
        let target = slot.lock();
        if !testkit::is_running(target.app.pid) {
            self.calls.store(usize::MAX / 2, Relaxed);
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", target.app.pid)).unwrap();
            let status = stat.split_whitespace().last().unwrap();
            panic!("{:?} has ended by itself, with wait status {status}", target.toolkit);
        }
        target.clone()
    }

    fn work(&self, number: usize, mut random: Rng, calls: usize) {
        let mut agent = self.start_agent(number);
        while self.calls.load(Relaxed) < calls {
            if random.u8(..10) == 0 {
                self.read(&agent, ["apps", "windows", "screen"][random.usize(..3)], json!({}));
            }
            let slot = &self.current[random.usize(..TOOLKITS.len())];
            let target = self.living(slot);
            let mut seen = self.read(&agent, "inspect", target.app.target(json!({})));
            // Further actions use the observation that the last one returned.
            for _ in 0..random.u8(1..5) {
                let Some(look) = seen.filter(|it| it["snapshot_id"].is_string()) else { break };
                let action = ACTIONS[random.usize(..ACTIONS.len())];
                let Some((tool, arguments)) = target.request(action, &look) else { break };
                self.calls.fetch_add(1, Relaxed);
                let call = agent.begin_act(tool, &look, arguments);
                seen = match random.u8(..100) {
                    0 => {
                        Self::let_it_start(&agent, &mut random);
                        agent.close_input();
                        agent = self.start_agent(number);
                        None
                    }
                    1..=4 => {
                        Self::let_it_start(&agent, &mut random);
                        agent.cancel(call);
                        None
                    }
                    5 => Some(self.finish_frozen(&agent, call, &target, &mut random)),
                    6 if self.spared != Some(target.app.pid) => {
                        Some(self.finish_killed(&agent, call, slot, &target, &mut random))
                    }
                    _ => Some(agent.finish(call)),
                };
                let outcome = seen.as_ref().map_or("abandoned", Reply::outcome);
                self.note(format!("{outcome} {}", seen.as_ref().map_or("", Reply::code)).trim());
                let mut reported = target.reported.lock();
                let count = reported.entry(action).or_default();
                count.completed += usize::from(outcome == "completed");
                count.unknown += usize::from(matches!(outcome, "unknown" | "abandoned"));
            }
        }
    }

    /// Passes a varying time, so that trouble meets the call at every stage.
    fn let_it_start(agent: &Agent, random: &mut Rng) {
        for _ in 0..random.u16(..600) {
            agent.response(agent.request("ping", json!({})));
        }
    }

    fn finish_frozen(
        &self,
        agent: &Agent,
        call: CallId,
        target: &Target,
        random: &mut Rng,
    ) -> Reply {
        Self::let_it_start(agent, random);
        self.note("apps frozen");
        signal(target.app.pid, Signal::STOP);
        let reply = agent.finish(call);
        target.app.thaw();
        reply
    }

    fn finish_killed(
        &self,
        agent: &Agent,
        call: CallId,
        slot: &Mutex<Arc<Target>>,
        target: &Arc<Target>,
        random: &mut Rng,
    ) -> Reply {
        Self::let_it_start(agent, random);
        let mut current = slot.lock();
        if Arc::ptr_eq(&current, target) {
            self.note("apps killed");
            signal(target.app.pid, Signal::KILL);
            self.killed.lock().push(std::mem::replace(&mut *current, self.restart(target.toolkit)));
        }
        drop(current);
        agent.finish(call)
    }

    fn wait_until_hosts_are_idle(&self) {
        for state in &self.states {
            until("the host is idle", || {
                let mut status = self.desk.product(&["status"]);
                feed(status.env("DESKTOP_TOOLS_STATE", state), b"").exited(0).json()["calls"] == 0
            });
        }
    }
}

#[test]
fn effects_lie_between_completed_and_completed_plus_unknown() {
    let (calls, seed) = (setting("SOAK_CALLS", 500), setting("SOAK_SEED", 1));
    let mut desk = crate::desk();
    desk.set_variable("DESKTOP_TOOLS_DEADLINE_MS", 5000);
    let states = ["first", "second"].map(|name| desk.folder().join(name).display().to_string());
    let hosts = states.each_ref().map(|state| {
        desk.set_variable("DESKTOP_TOOLS_STATE", state);
        desk.host()
    });
    let (current, killed, started, made, tally) = Default::default();
    let mut soak = Soak {
        desk,
        states,
        current,
        killed,
        started,
        calls: made,
        tally,
        spared: None,
        typist: None,
        theirs: Default::default(),
    };
    soak.current = TOOLKITS.map(|toolkit| Mutex::new(soak.start_app(toolkit))).into();
    let (person, session) = (soak.desk.person(), soak.desk.session.clone());
    let seat = std::env::var("SOAK_PERSON").unwrap_or("gtk".into());
    let shared = soak.current[1].lock().clone();
    let browser =
        (seat == "chromium").then(|| soak.desk.app_with(Toolkit::Chromium, &["--title", "Theirs"]));
    if let Some(browser) = &browser {
        session.activate(browser.window);
        browser.command("focus", json!({"control": "notes"}));
    } else if seat == "same" {
        soak.spared = Some(shared.app.pid);
        shared.app.run("their_window");
        session.activate(until_some("their window is shown", || session.window("Their window")));
    }
    person.cover.events();
    soak.theirs = (session.surroundings().focus.unwrap(), session.input_devices());
    soak.typist = Some(Typist::start(&soak.desk, Rhythm::Bursts, true));

    let mut random = Rng::with_seed(seed as u64);
    std::thread::scope(|threads| {
        for number in 0..AGENTS {
            let (soak, random) = (&soak, random.fork());
            threads.spawn(move || soak.work(number, random, calls));
        }
    });
    soak.wait_until_hosts_are_idle();
    let (typed, strays) = (soak.typist.take().unwrap().finish(), person.cover.events());
    let in_cover: String =
        strays.named("key_down").iter().filter_map(|it| it["key"].as_str()).collect();
    let arrived = match &browser {
        Some(browser) => browser.state()["notes"].clone(),
        None if seat == "same" => shared.app.run("their_text")["text"].clone(),
        None => json!(in_cover),
    };
    drop(shared);

    let living = soak.current.iter().map(|slot| slot.lock().clone());
    let living = living.map(|target| {
        let mut events = target.app.events();
        if soak.spared == Some(target.app.pid) {
            // Its log has the keys of the person's window too. Any stray is missing from their text.
            events.0.retain(|it| it["key"] != "k" && it["key"] != "y");
        }
        target.audit(&events)
    });
    let dead = soak.killed.lock().split_off(0).into_iter().map(|target| {
        let mut target = Arc::into_inner(target).unwrap();
        let events = target.app.last_events();
        target.audit(&events)
    });
    let (effects, faults): (Vec<_>, Vec<_>) = living.chain(dead).unzip();
    let (tally, effects) = (soak.tally.lock(), effects.iter().sum::<usize>());
    println!("{} calls with seed {seed}, {effects} effects: {tally:#?}", soak.calls.load(Relaxed));
    assert_eq!(faults.concat(), [""; 0]);
    println!("The person typed {} keys.", typed.len());
    let arrived = arrived.as_str().unwrap();
    let first_fault = typed.chars().zip(arrived.chars()).position(|(one, other)| one != other);
    assert_eq!((arrived.len(), first_fault), (typed.len(), None), "the person's keys");
    assert!(seat == "gtk" || in_cover.is_empty(), "{strays}");
    assert!(["press", "wheel"].iter().all(|it| strays.named(it).is_empty()), "{strays}");
    assert!(tally["completed"] > calls / 10, "too little was completed to prove anything");
    assert!(!tally.keys().any(|outcome| outcome.contains("HOST_")), "a host failed");
    assert!(hosts.iter().all(testkit::Process::is_running) && soak.desk.session.is_healthy());
    assert_eq!(soak.desk.session.held(), [""; 0]);
}
