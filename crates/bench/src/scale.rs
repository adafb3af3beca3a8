//! The same work at ten times the size.

use serde_json::json;
use testkit::{Desk, Toolkit, until, until_some};

use crate::inspect::whole;
use crate::rig::{Programs, Rig};
use crate::samples::{Samples, heading};
use crate::scenes::Scene;

pub fn run(programs: &Programs) {
    heading("Work | Usual size, ms | Large, ms");
    let row = |name: &str, [usual, large]: [Samples; 2]| println!("| {name} | {usual} | {large} |");
    let (rig, rounds) = (Rig::on(programs.desk()), programs.rounds);
    for (toolkit, name) in [(Toolkit::Gtk3, "GTK 3"), (Toolkit::Qt6, "Qt 6")] {
        let times = [10_000, 100_000].map(|rows| table(&rig, toolkit, rows, rounds));
        row(&format!("Inspect a table of 10,000 and 100,000 rows: {name}"), times);
    }

    let [(list, inspect), (large_list, large_inspect)] =
        [10, 100].map(|count| windows(&rig, count, rounds));
    row("List 10 and 100 windows", [list, large_list]);
    row("Inspect one of them", [inspect, large_inspect]);

    let times = [(1920, 1080), (3840, 2160)].map(|(width, height)| {
        let rig = Rig::on(Desk::with_screen(&programs.ours, width, height));
        let scene = Scene::mousepad(&rig);
        rig.ours.call("desktop_maximize", json!({"on": scene.on()})).succeeded();
        Samples::of(rounds, || whole(&rig.inspect(&scene)))
    });
    row("Inspect Mousepad, maximised at 1920x1080 and 3840x2160", times);
}

fn table(rig: &Rig, toolkit: Toolkit, rows: usize, rounds: usize) -> Samples {
    let mut scene = Scene::fixture(rig, toolkit, "A table");
    scene.app().command("form", json!({"rows": rows}));
    scene.window = until_some("the form is shown", || rig.desk.session.window("Form"));
    let scene = scene.showing(rig, "Item 1");
    Samples::of(rounds, || whole(&rig.inspect(&scene)))
}

fn windows(rig: &Rig, count: usize, rounds: usize) -> (Samples, Samples) {
    let scene = Scene::fixture(rig, Toolkit::Gtk3, "Windows");
    (1..count).for_each(|_| drop(scene.app().run("second_window")));
    let list = || rig.ours.call("desktop_windows", json!({}));
    until("all are shown", || list().json()["windows"].as_array().map(Vec::len) == Some(count));
    (Samples::of(rounds, || list().took), Samples::of(rounds, || whole(&rig.inspect(&scene))))
}
