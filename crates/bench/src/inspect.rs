//! A window's controls and picture.

use std::time::Duration;

use crate::floor::Floor;
use crate::rig::{Programs, Rig, window_state};
use crate::samples::{Samples, compared, heading, kilobytes, milliseconds, rounded};
use crate::scenes::{self, Scene};
use crate::server::Answer;
use crate::usage::processor_time;

pub fn run(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    let peer = programs.start_peer(&rig.desk);
    let mut logarithms = 0.0;
    heading("Inspect | Ours, ms | Peer, ms | Ratio | Ours, KB | Peer, KB");
    for start in scenes::ALL {
        let scene = start(&rig);
        let times = Samples::in_turns(
            programs.rounds,
            [&mut || whole(&rig.inspect(&scene)), &mut || window_state(&peer, &scene).took],
        );
        let sizes = [rig.inspect(&scene), window_state(&peer, &scene)];
        sizes[0].show(&scene.name);
        let [ours, theirs] = sizes.map(|answer| kilobytes(answer.text().len()));
        println!("| {} | {} | {ours} | {theirs} |", scene.name, compared(&times));
        logarithms += (times[1].median() / times[0].median()).ln();
    }
    println!("| Geometric mean | | | {:.1} | | |", (logarithms / scenes::ALL.len() as f64).exp());
}

pub fn floors(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    heading("Floor | Objects | Bus, ms | Capture, ms | Processor: app | host | `mcp`");
    for start in scenes::ALL {
        println!("{}", breakdown(&rig, &start(&rig), 2 * programs.rounds));
    }
}

/// Its time, if nothing in view is missing from it.
#[track_caller]
pub fn whole(seen: &Answer) -> Duration {
    let facts = seen.json();
    let is_whole = facts["omitted"].is_null() && facts["accessibility_error"].is_null();
    assert!(is_whole && seen.has_picture(), "{facts}");
    seen.took
}

fn breakdown(rig: &Rig, scene: &Scene, inspects: usize) -> String {
    let pids = [scene.pid, rig.host.pid(), rig.ours.pid()];
    let before = pids.map(processor_time);
    (0..inspects).for_each(|_| drop(rig.inspect(scene)));
    let each = |(pid, before): (&u32, Duration)| {
        rounded(milliseconds(processor_time(*pid) - before) / inspects as f64)
    };
    let shares: Vec<_> = pids.iter().zip(before).map(each).collect();
    let Floor { objects, bus, capture } = Floor::of(&rig.desk, scene);
    let (bus, capture) = (rounded(bus), rounded(capture));
    format!("| {} | {objects} | {bus} | {capture} | {} |", scene.name, shares.join(" | "))
}
