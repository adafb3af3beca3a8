//! What the relay costs, on sway.

use std::time::Duration;

use serde_json::json;
use testkit::{App, Toolkit};

use crate::input::click;
use crate::rig::{Programs, Rig};
use crate::samples::{Samples, heading};
use crate::scenes::Scene;
use crate::usage::{resident_mebibytes, wake_ups};

const TOOLKITS: [(Toolkit, &str); 2] = [(Toolkit::Gtk3, "GTK 3"), (Toolkit::Qt6, "Qt 6")];
const ANIMATION: Duration = Duration::from_secs(5);
/// A caret stops blinking, and the host lets go of the app, within this time.
const AFTERMATH: Duration = Duration::from_secs(20);
const IDLE: Duration = Duration::from_secs(30);

pub fn run(programs: &Programs) {
    let start = || {
        let rig = Rig::on(programs.desk());
        let scenes = TOOLKITS.map(|(toolkit, name)| Scene::fixture(&rig, toolkit, name));
        let person = rig.desk.person();
        (person, scenes, rig)
    };
    let (_person, x11_scenes, x11) = start();
    testkit::use_compositor(Some("sway"));
    let (_person, scenes, sway) = start();
    let desk = programs.desk();
    let relayed = desk.app(Toolkit::Gtk3);
    testkit::use_no_relays();
    let direct_desk = programs.desk();
    let direct = direct_desk.app(Toolkit::Gtk3);
    testkit::use_compositor(None);

    heading("A click with its fresh observation | Behind a relay, ms | On X11, ms | Ratio");
    for (scene, x11_scene) in scenes.iter().zip(&x11_scenes) {
        let sides: [&mut dyn FnMut() -> Duration; 2] =
            [&mut || click(&sway, scene), &mut || click(&x11, x11_scene)];
        let [ours, usual] = Samples::in_turns(programs.rounds, sides);
        println!("| {} | {ours} | {usual} | {:.2} |", scene.name, ours.median() / usual.median());
    }

    heading("Frames a second | Behind a relay | Without");
    println!("| GTK 3 | {:.1} | {:.1} |", frame_rate(&relayed), frame_rate(&direct));

    heading("A relay after that | Resident memory, MiB | Wake-ups while idle");
    std::thread::sleep(AFTERMATH);
    let relays = [sway.desk.relays(), desk.relays()].concat();
    let before: Vec<_> = relays.iter().map(|pid| wake_ups(*pid)).collect();
    std::thread::sleep(IDLE);
    for (pid, before) in relays.into_iter().zip(before) {
        println!("| {pid} | {:.1} | {} |", resident_mebibytes(pid), wake_ups(pid) - before);
    }
}

fn frame_rate(app: &App) -> f64 {
    let answer = app.command("animate", json!({"ms": ANIMATION.as_millis() as u64}));
    answer["frames"].as_f64().expect("a count") / ANIMATION.as_secs_f64()
}
