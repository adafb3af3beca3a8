//! The same work at ten times the size.

use serde_json::json;
use testkit::{Desk, Toolkit, until, until_some};

use crate::inspect::{found, whole};
use crate::rig::{Programs, Rig};
use crate::samples::{Samples, heading};
use crate::scenes::Scene;

pub fn run(programs: &Programs) {
    heading("Work | Usual size, ms | Large, ms");
    let row = |name: &str, [usual, large]: [Samples; 2]| println!("| {name} | {usual} | {large} |");
    let rig = Rig::on(programs.desk());
    for (toolkit, name) in [(Toolkit::Gtk3, "GTK 3"), (Toolkit::Qt6, "Qt 6")] {
        let times = [10_000, 100_000].map(|rows| table(&rig, toolkit, rows));
        row(&format!("Inspect a table of 10,000 and 100,000 rows: {name}"), times);
    }

    let [(inspect, query), (large_inspect, large_query)] = [10_000, 100_000].map(|elements| {
        let (scene, link) = (Scene::page(&rig, elements), Scene::last_link(elements));
        until(&link, || rig.query(&scene, &link).text().contains(&format!("link {link:?}")));
        (Samples::of(|| whole(&rig.inspect(&scene))), Samples::few(|| found(&rig, &scene, &link)))
    });
    row("Inspect a page of 10,000 and 100,000 elements", [inspect, large_inspect]);
    row("`query` for its last link", [query, large_query]);

    let [(list, inspect), (large_list, large_inspect)] =
        [10, 100].map(|count| windows(&rig, count));
    row("List 10 and 100 windows", [list, large_list]);
    row("Inspect one of them", [inspect, large_inspect]);

    let times = [(1920, 1080), (3840, 2160)].map(|(width, height)| {
        let rig = Rig::on(Desk::with_screen(&programs.ours, width, height));
        let scene = Scene::mousepad(&rig);
        let target = &rig.ours.call("desktop_windows", json!({})).json()["windows"][0]["target"];
        rig.ours.call("desktop_maximize", json!({"target": target})).succeeded();
        Samples::of(|| whole(&rig.inspect(&scene)))
    });
    row("Inspect Mousepad, maximised at 1920x1080 and 3840x2160", times);
}

fn table(rig: &Rig, toolkit: Toolkit, rows: usize) -> Samples {
    let mut scene = Scene::fixture(rig, toolkit, "A table");
    scene.app().command("form", json!({"rows": rows}));
    scene.window = until_some("the form is shown", || rig.desk.session.window("Form"));
    let scene = scene.showing(rig, "Item 1");
    Samples::of(|| whole(&rig.inspect(&scene)))
}

fn windows(rig: &Rig, count: usize) -> (Samples, Samples) {
    let scene = Scene::fixture(rig, Toolkit::Gtk3, "Windows");
    (1..count).for_each(|_| drop(scene.app().run("second_window")));
    let list = || rig.ours.call("desktop_windows", json!({}));
    until("all are shown", || list().json()["windows"].as_array().map(Vec::len) == Some(count));
    (Samples::of(|| list().took), Samples::of(|| whole(&rig.inspect(&scene))))
}
