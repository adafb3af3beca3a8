//! The display server and the window manager outlive any number of apps and hosts.

use serde_json::json;
use testkit::Toolkit;

use crate::stage::Stage;

const ROUNDS: usize = 200;
const TOOLKITS: [Toolkit; 7] = [
    Toolkit::Gtk3,
    Toolkit::Xterm,
    Toolkit::Gtk3,
    Toolkit::Tk,
    Toolkit::Gtk4,
    Toolkit::Gtk3,
    Toolkit::Qt6,
];

#[test]
fn the_desktop_survives_200_rounds_of_starting_driving_and_killing() {
    let mut stage = Stage::new(Toolkit::Tk);
    for round in 0..ROUNDS {
        let toolkit = TOOLKITS[round % TOOLKITS.len()];
        println!("round {round}: {toolkit:?}");
        stage.app.kill();
        stage.restart_host();
        stage.app = stage.desk.app_with(toolkit, &["--title", &format!("Round {round}.")]);
        stage.person.return_to_work();
        drive(&stage, toolkit, round);
        // Either may die first, and in the middle of a gesture.
        if round % 2 == 0 {
            stage.host.kill()
        } else {
            stage.app.kill()
        }
        assert!(stage.desk.session.is_healthy());
    }
    stage.app.kill();
    stage.host.kill();
    stage.wait_until_nothing_is_held();
    stage.person.assert_restored();
}

fn drive(stage: &Stage, toolkit: Toolkit, round: usize) {
    let pixel = |x: u32, y: u32| json!({"x": x, "y": y, "unit": "pixel"});
    let canvas = if toolkit == Toolkit::Xterm { pixel(40, 40) } else { pixel(400, 260) };
    let seen =
        stage.agent.act("click", &stage.look_at_pixels(), json!({"point": canvas})).completed();
    stage.app.events().only("press");
    match round % 3 {
        0 => {
            let drag = json!({"from": canvas, "to": pixel(200, 100), "duration_ms": 5000, "animated": true});
            stage.agent.begin_act("drag", &seen, drag);
            stage.app.wait_for(json!({"event": "press"}));
        }
        1 if toolkit != Toolkit::Xterm => {
            let options = json!({"point": pixel(410, 183), "kind": "right", "animated": true});
            stage.agent.begin_act("click", &seen, options);
            stage.app.wait_for(json!({"event": "menu_opened"}));
        }
        _ => {
            stage.agent.begin_act("key", &stage.look(), json!({"key": "ctrl+b", "repeat": 32}));
            stage.app.wait_for(json!({"event": "key_down"}));
        }
    }
}
