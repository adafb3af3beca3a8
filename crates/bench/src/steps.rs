//! A step inside a run, against the same call alone and the same step with a trace. The app's log is the judge of each.

use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Toolkit, merged, until};

use crate::rig::{Programs, Rig};
use crate::samples::{Samples, heading};
use crate::scenes::Scene;
use crate::server::Server;

const STEPS_IN_A_RUN: usize = 8;

struct Work {
    tool: &'static str,
    /// The arguments of the call with this number.
    arguments: fn(usize) -> Value,
    /// Checks that so many calls have arrived, and readies the app for the next.
    judge: fn(&Scene, usize),
}

const WORKS: [Work; 2] = [
    Work {
        tool: "click",
        // A second click on the same button would wait, so as not to be a double click.
        arguments: |number| json!({"element": (["Count", "Other"][number % 2])}),
        judge: |scene, count| assert_eq!(scene.app().events().named("clicked").len(), count),
    },
    Work {
        tool: "type",
        arguments: |number| json!({"element": "Name", "text": format!("Ada {number}")}),
        judge: |scene, count| {
            let last = format!("Ada {}", count - 1);
            until(&last, || scene.app().state()["name"] == last);
            scene.app().command("set_text", json!({"control": "name", "text": ""}));
        },
    },
];

pub fn run(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    heading("One action | As a step, ms | Alone, without its observation, ms | Alone, ms");
    for (toolkit, name) in [(Toolkit::Gtk3, "GTK 3"), (Toolkit::Qt6, "Qt 6")] {
        let scene = Scene::fixture(&rig, toolkit, name);
        for work @ Work { tool, arguments, judge } in &WORKS {
            let mut as_steps = || time_of_a_step(&rig, &rig.ours, &scene, work, "none");
            let alone = |observe: &str| {
                let call = |number| {
                    let all = merged(arguments(number), json!({"observe": observe}));
                    rig.ours.act(&format!("desktop_{tool}"), &rig.inspect(&scene), all).took
                };
                let took = (call(0) + call(1)) / 2;
                judge(&scene, 2);
                took
            };
            let [step, bare, usual] = Samples::in_turns(
                programs.rounds.div_ceil(2),
                [&mut as_steps, &mut || alone("none"), &mut || alone("changes")],
            );
            println!("| `{tool}` in {name} | {step} | {bare} | {usual} |");
        }
    }
}

pub fn traced(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    let folder = rig.desk.folder().join("trace");
    let recording = Server::start(rig.desk.product(&["mcp", "--trace"]).arg(&folder));
    heading("One step | With a trace, ms | Without, ms");
    for (toolkit, name) in [(Toolkit::Gtk3, "GTK 3"), (Toolkit::Qt6, "Qt 6")] {
        let scene = Scene::fixture(&rig, toolkit, name);
        for work in &WORKS {
            let time = |server| time_of_a_step(&rig, server, &scene, work, "changes");
            let [with, without] = Samples::in_turns(
                programs.rounds,
                [&mut || time(&recording), &mut || time(&rig.ours)],
            );
            println!("| `{}` in {name} | {with} | {without} |", work.tool);
        }
    }
    assert!(folder.join("pictures").read_dir().is_ok_and(|all| all.count() > STEPS_IN_A_RUN));
}

fn time_of_a_step(
    rig: &Rig,
    server: &Server,
    scene: &Scene,
    work: &Work,
    observe: &str,
) -> Duration {
    let step = |number| merged(json!({"tool": work.tool}), (work.arguments)(number));
    let steps: Vec<_> = (0..STEPS_IN_A_RUN).map(step).collect();
    let run = json!({"on": scene.on(), "steps": steps, "observe": observe});
    rig.inspect(scene);
    let took = server.call("desktop_steps", run).succeeded().took;
    (work.judge)(scene, STEPS_IN_A_RUN);
    took / STEPS_IN_A_RUN as u32
}
