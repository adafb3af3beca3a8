//! The cells of the fixtures that log their events.

use serde_json::json;

use super::{Cell, Column, UNICODE};
use crate::stage::{across_canvas, assert_stroke, chords, is_at, on_canvas};

const START: (f64, f64) = (0.25, 0.25);

pub(super) fn check(cell: &Cell, column: Column) {
    let (stage, app) = (&cell.stage, &cell.stage.app);
    let seen = stage.look();
    match column {
        Column::Click => {
            cell.deliver("click", &seen, json!({"element": seen.id("Count")}));
            stage.assert_counted_once();
        }
        Column::PointClick => {
            cell.deliver("click", &seen, on_canvas(&seen));
            assert_stroke(app, &app.events(), START, START);
        }
        Column::Drag => {
            cell.deliver("drag", &seen, across_canvas(&seen, json!({})));
            let events = app.events();
            assert_stroke(app, &events, START, (0.75, 0.75));
            let mut held = events.0.iter().skip_while(|event| event["event"] != "press");
            assert!(held.any(|event| event["event"] == "motion"), "no motion in {events}");
        }
        Column::Scroll => {
            let wheel =
                testkit::merged(on_canvas(&seen), json!({"direction": "down", "amount": 1}));
            if cell.claim == "foreground" && testkit::is_on("kwin") {
                let wheel = testkit::merged(wheel, json!({"foreground": true}));
                stage.agent.act("scroll", &seen, wheel).unknown();
                return stage.person.assert_restored();
            }
            cell.deliver("scroll", &seen, wheel);
            let events = app.events();
            let notches = if cell.claim == "twice, pointer" { 2 } else { 1 };
            assert_eq!(events.fields("wheel", "direction"), json!(vec!["down"; notches]));
            assert!(is_at(app, events.named("wheel")[0], START), "{events}");
        }
        Column::Chord => {
            cell.deliver("key", &seen, json!({"key": "b", "modifiers": ["control"]}));
            let mut pressed = chords(&app.events());
            // The log has the person's keys too, when they are in another window of the app.
            pressed.retain(|chord| chord != "k" && chord != "y");
            assert_eq!(pressed, ["control+b"]);
        }
        Column::UnicodeText if cell.claim == "yes, emoji pasted" => {
            stage.agent.act("insert", &seen, json!({"text": UNICODE})).refused("UNSUPPORTED");
            let plain = UNICODE.trim_end_matches('🙂');
            cell.deliver("insert", &stage.look(), json!({"text": plain}));
            assert_eq!(app.state()["notes"], plain);
        }
        Column::UnicodeText => {
            cell.deliver("insert", &seen, json!({"text": UNICODE}));
            assert_eq!(app.state()["notes"], UNICODE);
        }
        Column::CoveredPicture => unreachable!("the same for every app"),
    }
}
