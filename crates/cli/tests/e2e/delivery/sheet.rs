//! The cells of LibreOffice Calc, judged by the state of its sheet.

use serde_json::json;

use super::{Cell, Column, UNICODE};
use crate::stage::across_canvas;

pub(super) fn check(cell: &Cell, column: Column) {
    let (stage, app) = (&cell.stage, &cell.stage.app);
    let seen = stage.look();
    let last = || seen.picture().canvas().point(0.75, 0.75);
    match column {
        // Selecting a cell through accessibility would leave the cursor where it was.
        Column::Click => {
            let found = stage.agent.inspect_with(app, json!({"query": "Total"}));
            let total = found
                .elements()
                .iter()
                .find(|element| element["role"] == "cell")
                .expect("the cell");
            cell.deliver("click", &found, json!({"element": total["id"]}));
            assert_eq!(app.state()["cursor"], "E5");

            let seen = stage.look();
            cell.deliver("click", &seen, json!({"element": seen.id("Bold")}));
            assert_eq!(app.command("state", json!({"cell": "E5"}))["bold"], true);
        }
        Column::PointClick => {
            cell.deliver("click", &seen, json!({"point": last()}));
            assert_eq!(app.state()["cursor"], "C3");
        }
        Column::Drag => {
            cell.deliver("drag", &seen, across_canvas(&seen, json!({"duration_ms": 500})));
            assert_eq!(app.state()["selection"], "B2:C3");
        }
        Column::Scroll => {
            let wheel = |direction| json!({"point": last(), "direction": direction, "amount": 1});
            cell.deliver("scroll", &seen, wheel("down"));
            assert_eq!(app.state()["scroll"], 3);
            cell.deliver("scroll", &stage.look(), wheel("up"));
            assert_eq!(app.state()["scroll"], 0);
        }
        Column::Chord => {
            cell.deliver("key", &seen, json!({"key": "b", "modifiers": ["control"]}));
            assert_eq!(app.state()["bold"], true);
        }
        Column::UnicodeText => {
            cell.deliver("insert", &seen, json!({"text": format!("{UNICODE}\n")}));
            assert_eq!(app.state()["text"], UNICODE);
        }
        Column::CoveredPicture => unreachable!("the same for every app"),
    }
}
