//! What the person sees of an agent at work. A host clears only its own overlay for a picture, so a
//! second host's pictures are the witness.

use std::fs;

use serde_json::{Value, json};
use testkit::{Agent, App, Bounds, Colour, Desk, Picture, Process, Toolkit, until, until_some};

use crate::shell::{feed, run};
use crate::stage::{Stage, on_canvas};

/// The colours of agents named Claude and Codex.
const ORANGE: Colour = [0xd9, 0x5f, 0x1e];
const BLUE: Colour = [0x1f, 0x66, 0xe0];
/// From the cursor's tip to a pixel well inside it.
const INTO_CURSOR: (i32, i32) = (10, 11);

struct Scene {
    witness: Agent,
    _second_host: Process,
    stage: Stage,
}

impl Scene {
    fn new() -> Self {
        let desk = crate::desk();
        let (host, agent) = (desk.host(), desk.agent_named("claude"));
        let app = desk.app_with(Toolkit::Gtk3, &["--still"]);
        let mut stage = Stage::around(app, host, agent, desk);
        let (_second_host, witness) = stage.second_host();
        Self { witness, _second_host, stage }
    }

    /// The screen as the person sees it. With `TEST_KEEP_PICTURES` it is also kept in that folder.
    fn screen(&self, name: &str) -> Picture {
        let file = self.stage.desk.folder().join("witness.png");
        let screen = picture(&self.witness, "screen", json!({}), &self.stage.desk, "witness.png");
        if let Some(folder) = std::env::var_os("TEST_KEEP_PICTURES") {
            fs::copy(&file, std::path::Path::new(&folder).join(format!("{name}.png"))).unwrap();
        }
        screen
    }

    /// sway draws the person's pointer into its pictures.
    fn put_pointer_aside(&self) {
        let Bounds { x, y, .. } = self.bounds(&self.stage.person.cover);
        self.stage.desk.session.move_pointer(x + 20, y + 200);
    }

    fn bounds(&self, app: &App) -> Bounds {
        let target = crate::sights::target_of(&self.witness, &app.target(json!({})));
        let number = |name: &str| target["bounds"][name].as_i64().unwrap();
        let (x, y) = (number("x") as i32, number("y") as i32);
        Bounds { x, y, width: number("width") as u32, height: number("height") as u32 }
    }

    /// The agent turns the wheel in the middle of the person's window, until its marks show there.
    /// Gives a pixel of the cursor, of the outline and of the name.
    fn mark_the_persons_window(&self) -> [(i32, i32); 3] {
        let (Stage { agent, person, .. }, cover) = (&self.stage, &self.stage.person.cover);
        let Bounds { x, y, width, height } = self.bounds(cover);
        let (middle, bottom) = (x + width as i32 / 2, y + height as i32);
        let places = [
            (middle + INTO_CURSOR.0, y + height as i32 / 2 + INTO_CURSOR.1),
            (middle, bottom - 2),
            (middle - 32, y + 6),
        ];
        self.put_pointer_aside();
        let scroll = json!({"point": {"x": 0.5, "y": 0.5}, "direction": "down", "amount": 1});
        // The person's window has no relay.
        let scroll =
            testkit::merged(scroll, json!({"foreground": testkit::compositor().is_some()}));
        assert_ne!(agent.act("scroll", &agent.inspect(cover), scroll).outcome(), "refused");
        until("the marks show", || has_all(&self.screen("person"), &places, ORANGE));
        person.cover.events();
        places
    }
}

/// A tool's picture, without the losses of JPEG.
fn picture(agent: &Agent, tool: &str, arguments: Value, desk: &Desk, name: &str) -> Picture {
    let file = desk.folder().join(name);
    agent
        .call(tool, testkit::merged(arguments, json!({"save_path": file, "overwrite": true})))
        .succeeded();
    Picture::from_png(&file)
}

fn has_all(screen: &Picture, places: &[(i32, i32)], colour: Colour) -> bool {
    places.iter().all(|&(x, y)| screen.is((x.into(), y.into()), colour))
}

/// Reads the text with tesseract, which needs it large, and black on white.
fn white_text_at_the_top(desk: &Desk, screen: &Picture) -> String {
    let (width, height) = (3 * screen.width, 3 * 100);
    let mut image = format!("P5 {width} {height} 255\n").into_bytes();
    let place = |index: usize| ((index % width / 3) as f64, (index / width / 3) as f64);
    image
        .extend((0..width * height).map(|it| if screen.is(place(it), [255; 3]) { 0 } else { 255 }));
    feed(
        desk.command("tesseract").args(["-", "-", "--psm", "6"]).env("OMP_THREAD_LIMIT", "1"),
        &image,
    )
    .exited(0)
    .output
}

fn draws(host: &Process) -> bool {
    let threads = fs::read_dir(format!("/proc/{}/task", host.pid())).unwrap().flatten();
    threads
        .filter_map(|it| fs::read_to_string(it.path().join("comm")).ok())
        .any(|it| it == "overlay\n")
}

#[test]
fn each_agent_has_a_cursor_and_an_outline_where_its_window_can_be_seen() {
    let mut scene = Scene::new();
    let click = |agent: &Agent, app: &App| {
        agent.act("click", &agent.inspect(app), json!({"element": "Count"})).completed()
    };
    let (session, first) = (scene.stage.desk.session.clone(), scene.bounds(&scene.stage.app));
    let second = scene.stage.desk.app_with(Toolkit::Gtk3, &["--title", "Second", "--still"]);
    let at = scene.bounds(&second);
    session.move_by(second.window, first.x + 260 - at.x, first.y + 200 - at.y);
    session.activate(scene.stage.app.window);
    session.activate(second.window);
    let (at, codex) = (scene.bounds(&second), scene.stage.desk.agent_named("codex"));
    let count = scene.stage.look().bounds("Count").at(0.5, 0.5);
    let cursor = (count.0 as i32 + INTO_CURSOR.0, count.1 as i32 + INTO_CURSOR.1);
    let (left, under_second) =
        ((first.x + 1, first.y + 100), (first.x + first.width as i32 - 2, at.y + 100));

    click(&codex, &second);
    click(&scene.stage.agent, &scene.stage.app);
    let screen = until_some("both are shown", || {
        Some(scene.screen("two")).filter(|it| {
            has_all(it, &[left, cursor], ORANGE) && has_all(it, &[(at.x + 1, at.y + 100)], BLUE)
        })
    });
    assert!(!has_all(&screen, &[under_second], ORANGE));
    assert_eq!(session.surroundings().focus, Some(second.window));
    until("nothing is drawn any more", || !draws(&scene.stage.host));
    until("the marks have gone", || !has_all(&scene.screen("gone"), &[left], ORANGE));

    run(&scene.stage.desk, &["overlay", "off"]).exited(1).said("no terminal");
    scene.stage.desk.confirm(&["overlay", "OFF"]);
    run(&scene.stage.desk, &["overlay"]).exited(0).said("off");
    scene.stage.person.return_to_work();
    scene.stage.act_on("click", "Count", json!({"foreground": true})).completed();
    assert!(!draws(&scene.stage.host));
}

#[test]
fn the_persons_clicks_pass_through() {
    let scene = Scene::new();
    let (session, cover) = (&scene.stage.desk.session, &scene.stage.person.cover);
    let mut passed = 0;
    until("100 clicks were made on marks that showed before and after", || {
        let places = scene.mark_the_persons_window();
        places.iter().cycle().take(25).for_each(|&(x, y)| session.click(x, y));
        let mut presses = 0;
        until("each click has arrived", || {
            let events = cover.events();
            assert!(events.named("focus_out").is_empty(), "{events}");
            presses += events.named("release").len();
            presses == 25
        });
        scene.put_pointer_aside();
        passed += if has_all(&scene.screen("clicked"), &places, ORANGE) { presses } else { 0 };
        passed == 100
    });
}

#[test]
fn an_agents_pictures_are_the_same_with_it_and_without() {
    let scene = Scene::new();
    let Stage { agent, desk, person, host, .. } = &scene.stage;
    let tools = [("screen", json!({})), ("inspect", person.cover.target(json!({})))];
    let with = tools.clone().map(|(tool, arguments)| {
        scene.mark_the_persons_window();
        picture(agent, tool, arguments, desk, &format!("{tool}-with.png"))
    });
    desk.confirm(&["overlay", "off"]);
    until("nothing is drawn any more", || !draws(host));
    for ((tool, arguments), with) in tools.into_iter().zip(with) {
        // GNOME has a clock above the person's window.
        let top = if tool == "screen" { scene.bounds(&person.cover).y as usize } else { 0 };
        let without = picture(agent, tool, arguments, desk, "without.png");
        assert!(without.rows_from(top) == with.rows_from(top), "{tool} differs");
    }
}

#[test]
fn a_notice_names_the_agent_and_the_stop_key_during_foreground_input() {
    let scene = Scene::new();
    let stage = &scene.stage;
    let key = run(&stage.desk, &["stop-key"]).output;
    let seen = stage.look();
    let hold =
        testkit::merged(on_canvas(&seen), json!({"duration_ms": 10_000, "foreground": true}));
    let call = stage.agent.begin_act("press", &seen, hold);
    stage.app.wait_for(json!({"event": "press"}));
    let screen = scene.screen("notice");
    assert!(screen.share_of(ORANGE) * (screen.width * screen.height) as f64 > 10_000.0);
    let read = white_text_at_the_top(&stage.desk, &screen);
    // tesseract misreads this font's `l`, and a letter that stands alone.
    let modifiers = key.trim_start_matches("Ctrl").rsplit_once('+').unwrap().0;
    assert!(read.contains("claude is using") && read.contains(modifiers), "{read}");
    stage.agent.cancel(call);
    stage.wait_until_nothing_is_held();
    stage.person.assert_restored();
}
