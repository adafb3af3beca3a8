//! The windows that are measured.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use testkit::{App, Process, Toolkit, merged, until_some};

use crate::rig::Rig;

/// A paragraph, its link and the link's text.
const ELEMENTS_IN_A_LINK: usize = 3;
/// Chromium takes about a minute to describe the largest page.
const LONGEST_START: Duration = Duration::from_secs(300);

pub struct Scene {
    pub name: String,
    pub pid: u32,
    pub window: u64,
    pub fixture: Option<App>,
    _program: Option<Process>,
}

pub const ALL: [fn(&Rig) -> Scene; 7] = [
    |rig| Scene::program(rig, "gtk3-widget-factory", "checkbutton"),
    Scene::mousepad,
    |rig| Scene::program(rig, "gtk4-widget-factory", "checkbox"),
    |rig| Scene::program(rig, "featherpad", "textArea"),
    Scene::calc,
    |rig| Scene::page(rig, 1000),
    |rig| Scene::page(rig, 10_000),
];

impl Scene {
    pub fn mousepad(rig: &Rig) -> Self {
        Self::program(rig, "mousepad", "textArea")
    }

    /// With a file, so that it shows no welcome screen.
    pub fn inkscape(rig: &Rig) -> Self {
        let file = rig.desk.folder().join("home/drawing.svg");
        std::fs::write(&file, r#"<svg xmlns="http://www.w3.org/2000/svg"/>"#).expect("a file");
        Self::started(rig, rig.desk.command("inkscape").arg(file), "inkscape", "menuBar")
    }

    pub fn calc(rig: &Rig) -> Self {
        Self::fixture(rig, Toolkit::LibreOffice, "LibreOffice Calc").showing(rig, "\"Total\"")
    }

    pub fn page(rig: &Rig, elements: usize) -> Self {
        // A fixture's window is found by its title, and two pages may be open.
        let name = format!("Chromium, {elements} elements");
        let scene = Self::of(rig.desk.app_with(Toolkit::Chromium, &["--title", &name]), &name);
        scene.app().command("add_links", json!({"count": Self::links_in(elements)}));
        scene.showing(rig, "\"Link 1\"")
    }

    pub fn links_in(elements: usize) -> usize {
        elements / ELEMENTS_IN_A_LINK
    }

    pub fn fixture(rig: &Rig, toolkit: Toolkit, name: &str) -> Self {
        Self::of(rig.desk.app(toolkit), name)
    }

    pub fn of(app: App, name: &str) -> Self {
        let (name, pid, window) = (name.to_owned(), app.pid, app.window);
        Self { name, pid, window, fixture: Some(app), _program: None }
    }

    fn program(rig: &Rig, name: &str, words: &str) -> Self {
        Self::started(rig, &mut rig.desk.command(name), name, words)
    }

    fn started(rig: &Rig, command: &mut std::process::Command, name: &str, words: &str) -> Self {
        // On software OpenGL an animated GTK 4 app is never idle, and so never joins the bus.
        let program =
            Process::start(command.env("GSK_RENDERER", "cairo"), "what scripts/bench names");
        let (name, pid) = (name.to_owned(), program.pid());
        let agent = rig.desk.agent();
        let window = until_some(&name, || {
            agent.call("windows", json!({"pid": pid}))["windows"][0]["target"]["window_id"].as_u64()
        });
        Self { name, pid, window, fixture: None, _program: Some(program) }.showing(rig, words)
    }

    #[track_caller]
    pub fn showing(self, rig: &Rig, words: &str) -> Self {
        let started = Instant::now();
        while !rig.ours.call("desktop_inspect", self.ours(json!({}))).text().contains(words) {
            assert!(started.elapsed() < LONGEST_START, "{} does not show {words}", self.name);
            std::thread::sleep(Duration::from_millis(200));
        }
        self
    }

    pub fn app(&self) -> &App {
        self.fixture.as_ref().expect("a fixture")
    }

    /// What names its window in `on`.
    pub fn on(&self) -> String {
        self.window.to_string()
    }

    pub fn ours(&self, others: Value) -> Value {
        merged(json!({"pid": self.pid, "window": self.window}), others)
    }
}
