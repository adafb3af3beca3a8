//! The tray item, on a real panel. The person finds their way in its menu by reading the screen.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use testkit::{Colour, Key, Process, until, until_some};

use super::{assert_served, assert_turned_away, host_without_dialog};
use crate::desk;
use crate::shell::{answers, status, wait_for_answer};
use crate::sights::look_until;
use crate::stage::Stage;

/// The item comes first on the panel, and the menu of applications second.
const PANEL_SETTINGS: &str = r#"<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array">
    <value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/>
      <property name="size" type="uint" value="32"/>
      <property name="length" type="uint" value="40"/>
      <property name="position-locked" type="bool" value="true"/>
      <property name="plugin-ids" type="array">
        <value type="int" value="1"/><value type="int" value="2"/>
      </property>
    </property>
  </property>
  <property name="plugins" type="empty">
    <property name="plugin-1" type="string" value="systray"/>
    <property name="plugin-2" type="string" value="applicationsmenu"/>
  </property>
</channel>"#;

const ICON: (i32, i32) = (12, 16);
/// A pixel of the icon's disc, and its colours.
const DISC: (f64, f64) = (5.0, 16.0);
const ACTIVE: Colour = [0x1a, 0x9a, 0x4a];
const PAUSED: Colour = [0xd0, 0x30, 0x30];

pub fn start_panel(desk: &testkit::Desk) -> Process {
    let folder = desk.folder().join("home/.config/xfce4/xfconf/xfce-perchannel-xml");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("xfce4-panel.xml"), PANEL_SETTINGS).unwrap();
    let mut command = desk.command("xfce4-panel");
    Process::start(command.arg("--sm-client-disable"), "xfce4-panel")
}

struct Tray {
    panel: Process,
    window: Value,
    stage: Stage,
}

impl Tray {
    /// The panel starts after the host, as it may at login.
    fn new() -> Self {
        let mut stage = Stage::with_consent(desk());
        stage.host.kill();
        fs::create_dir(stage.desk.folder().join("bin")).unwrap();
        symlink("/usr/bin/tesseract", stage.desk.folder().join("bin/tesseract")).unwrap();
        stage.host = host_without_dialog(&stage.desk);
        // The person's own window fills the screen, and would hide the panel.
        stage.desk.session.activate(stage.app.window);
        let panel = start_panel(&stage.desk);
        let window = until_some("the panel is shown", || stage.desk.session.window("xfce4-panel"));
        let tray = Self { window: json!({"pid": panel.pid(), "window": window}), panel, stage };
        tray.wait_for_icon(ACTIVE);
        tray
    }

    #[track_caller]
    fn wait_for_icon(&self, colour: Colour) {
        until("the icon has its colour", || {
            self.stage.agent.call("screen", json!({})).picture().is(DISC, colour)
        });
    }

    fn menus(&self) -> Vec<testkit::Bounds> {
        let mut popups = self.stage.desk.session.surroundings().popups;
        popups.retain(|popup| popup.height > 40);
        popups.sort_by_key(|popup| popup.x);
        popups
    }

    /// The middle of the line of the innermost of `depth` open menus that holds `text`.
    #[track_caller]
    fn read(&self, depth: usize, text: &str) -> (i32, i32) {
        until_some(text, || {
            let testkit::Bounds { x, width, .. } = *self.menus().get(depth)?;
            let seen = self.stage.agent.call("screen", json!({"ocr": true})).succeeded();
            let number = |line: &Value, name: &str| line["bounds"][name].as_i64().unwrap() as i32;
            let reads = |line: &&Value| line["text"].as_str().unwrap().contains(text);
            let lines = seen["recognized_text"]["lines"].as_array()?.iter().filter(reads);
            let line = lines.min_by_key(|line| (number(line, "x") - x).abs())?;
            let middle = number(line, "y") + number(line, "height") / 2;
            Some((x + width.cast_signed() / 2, middle))
        })
    }

    /// Opens the menu and clicks along `path`.
    #[track_caller]
    fn choose(&self, path: &[&str]) {
        let session = &self.stage.desk.session;
        until("no menu is open", || self.menus().is_empty());
        session.click(ICON.0, ICON.1);
        // A tooltip would cover the menu.
        session.move_pointer(ICON.0, 600);
        for (depth, text) in path.iter().enumerate() {
            let (x, y) = self.read(depth, text);
            session.move_pointer(x - 2, y);
            session.click(x, y);
        }
    }
}

#[test]
fn the_person_pauses_answers_and_quits_in_the_tray() {
    let mut tray = Tray::new();
    let (desk, second) = (&tray.stage.desk, tray.stage.desk.agent_named("second"));
    assert_turned_away(&second);
    tray.choose(&["Pause All Input"]);
    tray.wait_for_icon(PAUSED);
    tray.stage.act("key", json!({"key": "a"})).refused("PAUSED");
    tray.choose(&["Pause All Input"]);
    tray.wait_for_icon(ACTIVE);
    assert_eq!(status(desk)["paused"], false);

    tray.choose(&["Agents", "second (waiting)", "Allow"]);
    wait_for_answer(desk, "second allow");
    assert_served(&second);
    let look = || second.call("inspect", tray.stage.app.target(json!({})));
    tray.choose(&["Rules by App", "second in gtk3", "Deny"]);
    until("the app is denied", || look()["error"]["code"] == "APP_NOT_ALLOWED");
    tray.choose(&["Rules by App", "second in gtk3", "Forget"]);
    until("the rule has gone", || !look().is_error);
    tray.choose(&["Agents", "second (allowed)", "Deny"]);
    wait_for_answer(desk, "second deny");
    tray.choose(&["Agents", "second (denied)", "Forget"]);
    until("it is forgotten", || answers(desk) == ["first allow"]);

    tray.choose(&["Log"]);
    tray.read(1, "screen");
    let (x, y) = tray.read(0, "Quit");
    desk.session.move_pointer(x - 2, y);
    desk.session.click(x, y);
    assert!(tray.stage.host.wait().success());
}

#[test]
fn no_agent_reaches_the_tray_item_or_its_menu() {
    let mut tray = Tray::new();
    let stage = &tray.stage;
    assert_turned_away(&stage.desk.agent_named("second"));
    // The menu that the person has open takes all input of their keyboard and pointer.
    tray.choose(&["Agents", "second (waiting)"]);
    let (x, y) = tray.read(2, "Allow");
    stage.desk.session.move_pointer(x, y);
    stage.app.events();
    let keys = json!({"keys": [{"key": "down"}, {"key": "return"}], "foreground": true});
    let refusal = stage.act("key", keys);
    assert_eq!(refusal.outcome(), "refused", "{refusal}");
    stage.act_on("click", "Count", json!({})).completed();
    assert_eq!(tray.menus().len(), 3);
    for _ in 0..3 {
        stage.desk.session.press(&[Key::Escape]);
    }
    until("no menu is open", || tray.menus().is_empty());
    assert_eq!(answers(&stage.desk), ["first allow", "second waiting"]);

    let (_second_host, guest) = tray.stage.second_host();
    let Tray { stage, window, .. } = &tray;
    let icon = json!({"x": ICON.0, "y": ICON.1, "unit": "pixel"});
    for (agent, foreground) in [(&stage.agent, false), (&guest, false), (&guest, true)] {
        for (tool, arguments) in [
            ("click", json!({"point": icon, "animated": true})),
            ("click", json!({"point": icon, "animated": true, "menu_path": ["Pause All Input"]})),
            ("scroll", json!({"point": icon, "animated": true, "direction": "up", "amount": 1})),
            ("drag", json!({"from": icon, "to": icon, "animated": true})),
            ("key", json!({"key": "return"})),
        ] {
            let arguments = testkit::merged(arguments, json!({"foreground": foreground}));
            let seen = look_until(agent, window, "Applications");
            agent.act(tool, &seen, arguments).refused("SELF_TARGET_REFUSED");
        }
    }
    assert_eq!(tray.menus(), []);

    let seen = look_until(&guest, window, "Applications");
    let clicked = guest.act("click", &seen, json!({"element": seen.id("Applications")}));
    assert!(clicked["action"]["context_menu"].to_string().contains("Accessories"), "{clicked}");
    tray.panel.kill();
    assert_served(&tray.stage.agent);
}
