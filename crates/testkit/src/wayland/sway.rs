//! sway, steered with `swaymsg`. Every window floats.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::devices::Virtual;
use super::{Change, Compositor, Input, SOCKET};
use crate::desk::Home;
use crate::{Process, WindowId};

pub struct Sway {
    devices: Virtual,
    ipc: PathBuf,
    size: (u16, u16),
    process: Process,
}

/// Where sway's own socket is.
#[derive(PartialEq, Eq)]
pub enum Ipc {
    Usual,
    /// Where the product does not find it, and so has only the standard protocols.
    Hidden,
}

impl Sway {
    pub fn start(home: &mut Home, size @ (width, height): (u16, u16), place: Ipc) -> Self {
        let settings = home.path().join("sway.conf");
        let text = format!(
            "output * resolution {width}x{height}\nfor_window [title=\".*\"] floating enable\nexec echo \"[$DISPLAY]\"\n"
        );
        std::fs::write(&settings, text).expect("its settings");
        let mut command = home.command("sway");
        command.envs([
            ("WLR_BACKENDS", "headless"),
            ("WLR_RENDERER", "pixman"),
            ("WLR_LIBINPUT_NO_DEVICES", "1"),
        ]);
        let hidden = Some(home.path().join("sway.sock")).filter(|_| place == Ipc::Hidden);
        command.envs(hidden.iter().map(|path| ("SWAYSOCK", path)));
        let mut process =
            Process::start(command.arg("--config").arg(settings).stdout(Stdio::piped()), "sway");
        let display = process.first_line().trim_matches(['[', ']']).to_owned();
        assert!(!display.is_empty(), "sway started no Xwayland. Install xwayland.");
        home.variables.extend([("DISPLAY", display), ("XDG_CURRENT_DESKTOP", "sway".into())]);
        let name =
            format!("run/sway-ipc.{}.{}.sock", rustix::process::getuid().as_raw(), process.pid());
        let ipc = hidden.unwrap_or_else(|| home.path().join(name));
        Self {
            devices: Virtual::plug_in(&home.path().join("run").join(SOCKET), size),
            ipc,
            size,
            process,
        }
    }

    fn ask(&self, arguments: &[&str]) -> Value {
        let output = Command::new("swaymsg")
            .arg("--socket")
            .arg(&self.ipc)
            .arg("--raw")
            .args(arguments)
            .output();
        let output = output.expect("swaymsg runs");
        assert!(output.status.success(), "swaymsg {arguments:?}: {output:?}");
        serde_json::from_slice(&output.stdout).expect("JSON")
    }
}

/// The windows at or below a node of sway's tree, back to front.
fn views(node: &Value) -> Vec<&Value> {
    let children = ["nodes", "floating_nodes"]
        .into_iter()
        .flat_map(|kind| node[kind].as_array().into_iter().flatten());
    node["pid"].is_number().then_some(node).into_iter().chain(children.flat_map(views)).collect()
}

impl Compositor for Sway {
    fn process(&self) -> &Process {
        &self.process
    }

    fn view(&mut self) -> Value {
        let tree = self.ask(&["--type", "get_tree"]);
        let describe = |it: &Value| {
            let number = |rect: &str, name: &str| it[rect][name].as_i64().expect("a number");
            let (border, height) = (number("window_rect", "x"), number("window_rect", "height"));
            let mut bounds = it["window_rect"].clone();
            bounds["x"] = json!(number("rect", "x") + border);
            // The top leaves out a title bar that is not drawn yet.
            bounds["y"] = json!(number("rect", "y") + number("rect", "height") - border - height);
            json!({"id": it["id"], "title": it["name"], "bounds": bounds, "is_shown": it["visible"], "is_focused": it["focused"]})
        };
        let workspace: u32 = tree["nodes"][1]["current_workspace"]
            .as_str()
            .and_then(|it| it.parse().ok())
            .unwrap_or(0);
        let sized = views(&tree).into_iter().filter(|it| it["window_rect"]["width"] != 0);
        json!({"windows": Vec::from_iter(sized.map(describe)), "workspace": workspace})
    }

    fn change(&mut self, window: WindowId, change: Change) {
        let command = match change {
            Change::Activate => "focus".into(),
            Change::Minimize => "move scratchpad".into(),
            Change::ToOtherWorkspace => "move workspace 2".into(),
            Change::MoveBy(x, y) => format!("move right {x} px, move down {y} px"),
            Change::GrowBy(width, height) => {
                let sides = [("right", width), ("down", height)].into_iter().filter(|it| it.1 != 0);
                Vec::from_iter(sides.map(|(side, by)| format!("resize grow {side} {by} px")))
                    .join(", ")
            }
        };
        self.ask(&["--", &format!("[con_id={window}] {command}")]);
    }

    fn input(&mut self, input: Input) {
        self.devices.send(input);
    }

    fn set_layout(&mut self, layout: &str) {
        self.devices.set_layout(layout);
    }

    fn set_scale(&mut self, scale: f64) {
        self.ask(&[&format!("output * scale {scale}")]);
        let points = |pixels: u16| (f64::from(pixels) / scale) as u32;
        self.devices.size = (points(self.size.0), points(self.size.1));
    }
}
