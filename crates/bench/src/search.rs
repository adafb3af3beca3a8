//! Finding the last link of a long page, with `query` and by its name.

use std::time::Duration;

use serde_json::json;
use testkit::until;

use crate::inspect::whole;
use crate::rig::{Programs, Rig, window_state};
use crate::samples::{Samples, heading};
use crate::scenes::Scene;

const FEW_ROUNDS: usize = 3;
const QUERY: &str = "`query` for the last link";
const CLICK: &str = "A `click` step on it, by name";

pub fn run(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    let (peer, page) = (programs.start_peer(&rig.desk), Page::of(&rig, 10_000));
    let [query, peers] = Samples::in_turns(
        programs.rounds,
        [&mut || page.query(), &mut || window_state(&peer, &page.scene).took],
    );
    let click = Samples::of(programs.rounds.min(2 * FEW_ROUNDS), || page.click());
    heading("Among 10,000 elements | Ours, ms | Peer's inspect, ms | Ratio");
    for (name, ours) in [(QUERY, query), (CLICK, click)] {
        println!("| {name} | {ours} | {peers} | {:.1} |", peers.median() / ours.median());
    }
}

pub fn large(programs: &Programs) {
    let (rig, few) = (Rig::on(programs.desk()), programs.rounds.min(FEW_ROUNDS));
    let [usual, large] = [10_000, 100_000].map(|elements| {
        let page = Page::of(&rig, elements);
        [
            Samples::of(programs.rounds, || whole(&rig.inspect(&page.scene))),
            (0..few).map(|_| page.query()).collect(),
            (0..few).map(|_| page.click()).collect(),
        ]
    });
    heading("Work on a page | 10,000 elements, ms | 100,000, ms | Times as long");
    for ((name, usual), large) in ["Inspect", QUERY, CLICK].into_iter().zip(usual).zip(large) {
        println!("| {name} | {usual} | {large} | {:.1} |", large.median() / usual.median());
    }
}

struct Page<'a> {
    rig: &'a Rig,
    scene: Scene,
    /// The number of its last link.
    last: usize,
}

impl<'a> Page<'a> {
    fn of(rig: &'a Rig, elements: usize) -> Self {
        let page = Self { rig, scene: Scene::page(rig, elements), last: Scene::links_in(elements) };
        until(&page.link(), || rig.query(&page.scene, &page.label()).text().contains(&page.link()));
        page
    }

    fn label(&self) -> String {
        format!("Link {}", self.last)
    }

    fn link(&self) -> String {
        format!("link {:?}", self.label())
    }

    fn query(&self) -> Duration {
        let answer = self.rig.query(&self.scene, &self.label());
        answer.element(&self.link());
        assert!(answer.json()["omitted"].is_null(), "{}", answer.text());
        answer.took
    }

    /// The link is out of view before, so the time includes scrolling to it.
    fn click(&self) -> Duration {
        let steps = json!([{"tool": "click", "element": self.link()}]);
        let run = json!({"on": self.scene.on(), "steps": steps, "observe": "none"});
        let answer = self.rig.ours.call("desktop_steps", run).succeeded();
        let app = self.scene.app();
        assert_eq!(app.events().fields("followed", "link"), json!([self.last]));
        app.command("scroll_to", json!({"link": 1}));
        until("the page is at its top", || {
            self.rig.inspect(&self.scene).text().contains("\"Link 1\"")
        });
        answer.took
    }
}
