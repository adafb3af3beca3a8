//! What it costs to have the product there at all.

use std::time::{Duration, Instant};

use serde_json::json;
use testkit::Toolkit;

use crate::rig::{Programs, Rig};
use crate::samples::{Samples, compared, heading, timed};
use crate::scenes::{self, Scene};
use crate::server::Server;
use crate::usage::{resident_mebibytes, wake_ups};

const INSPECTS: usize = 2000;
/// What a call leaves to be done later. A window is told the truth about its focus after 30 s.
const AFTERMATH: Duration = Duration::from_secs(40);
const IDLE: Duration = Duration::from_secs(30);

pub fn start(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    let until_tools = |start: &dyn Fn() -> Server| {
        let started = Instant::now();
        let server = start();
        assert!(server.tools().is_array());
        started.elapsed()
    };
    let starts = Samples::in_turns(
        programs.rounds,
        [&mut || until_tools(&|| Server::start(&mut rig.desk.product(&["mcp"]))), &mut || {
            until_tools(&|| programs.start_peer(&rig.desk))
        }],
    );
    let peer = programs.start_peer(&rig.desk);
    let _open = [Scene::mousepad(&rig), Scene::fixture(&rig, Toolkit::Qt6, "Qt 6")];
    let lists = Samples::in_turns(
        programs.rounds,
        [&mut || rig.ours.call("desktop_windows", json!({})).succeeded().took, &mut || {
            peer.call("list_windows", json!({})).succeeded().took
        }],
    );
    heading("Work | Ours, ms | Peer, ms | Ratio");
    println!("| List windows | {} |", compared(&lists));
    println!("| From the start of `mcp` to the tool list | {} |", compared(&starts));

    heading("Size | Ours | Peer");
    let megabytes = |path| std::fs::metadata(path).expect("a program").len() as f64 / 1e6;
    println!(
        "| Program, MB | {:.1} | {:.1} |",
        megabytes(&programs.ours),
        megabytes(&programs.peer)
    );
}

pub fn memory(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    let (host, fresh) = (rig.host.pid(), resident_mebibytes(rig.host.pid()));
    let all = scenes::ALL.map(|start| start(&rig));
    heading("Inspects across those apps | The host's resident memory, MiB");
    println!("| 0 | {fresh:.0} |");
    for (count, scene) in (1..=INSPECTS).zip(all.iter().cycle()) {
        rig.inspect(scene);
        if count % (INSPECTS / 4) == 0 {
            println!("| {count} | {:.0} |", resident_mebibytes(host));
        }
    }
    std::thread::sleep(AFTERMATH);
    println!("| At rest after that | {:.0} |", resident_mebibytes(host));
    let before = wake_ups(host);
    std::thread::sleep(IDLE);
    println!(
        "\nWake-ups in {IDLE:?} of idleness after that: {}.",
        wake_ups(host).saturating_sub(before)
    );
}

/// Two desktops take turns. On one a host runs, and has worked with another app.
pub fn bystander(programs: &Programs) {
    heading(
        "An app that nobody looks at rebuilds its controls | With a host, ms | Without, ms | Speed",
    );
    let toolkits = [Toolkit::Gtk3, Toolkit::Gtk4, Toolkit::Qt6, Toolkit::Chromium];
    for toolkit in toolkits {
        let (rig, plain) = (Rig::on(programs.desk()), programs.desk());
        let [beside, alone] = [&rig.desk, &plain].map(|desk| desk.app(toolkit));
        rig.inspect(&Scene::mousepad(&rig));
        let times = Samples::in_turns(
            programs.rounds,
            [&mut || timed(|| drop(beside.run("churn"))), &mut || {
                timed(|| drop(alone.run("churn")))
            }],
        );
        println!("| {toolkit:?} | {} |", compared(&times));
    }
}
