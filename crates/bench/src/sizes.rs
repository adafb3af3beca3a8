//! How much text a model reads for the tool list and for some single calls.

use serde_json::json;

use crate::rig::{Programs, Rig};
use crate::samples::heading;
use crate::scenes::Scene;
use crate::server::Server;

pub fn run(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    heading("What a model reads | Bytes");
    let row = |name: &str, text: String| println!("| {name} | {} |", text.len());
    let core = Server::start(&mut rig.desk.product(&["mcp", "--tools", "core"]));
    row("The tool list with `--tools core`", core.tools().to_string());
    row("The whole tool list", rig.ours.tools().to_string());
    row("The peer's tool list", programs.start_peer(&rig.desk).tools().to_string());

    let scene = Scene::calc(&rig);
    let rows = json!([["Apples", 3], ["Pears", 4], ["Sum", "=B1+B2"]]);
    rig.ours.act("desktop_set_cells", &rig.inspect(&scene), json!({"at": "A1", "rows": rows}));
    let seen = rig.inspect(&scene);
    let edited = rig.ours.act("desktop_set_cells", &seen, json!({"at": "B1", "rows": [[5]]}));
    assert!(rig.inspect(&scene).text().contains("\"9\""), "the sum has not changed");
    for (name, answer) in [("A look at a small Calc sheet", seen), ("Editing one cell", edited)] {
        answer.show(name);
        row(name, answer.text());
    }

    let drawing = rig.inspect(&Scene::inkscape(&rig));
    drawing.show("Inkscape");
    row("A look at Inkscape", drawing.text());

    let mousepad = json!({"application": {"name": "Mousepad"}});
    let launched = rig.ours.call("desktop_launch", mousepad).succeeded();
    launched.show("launch");
    row("`launch`, without its outline", launched.json().to_string());
}
