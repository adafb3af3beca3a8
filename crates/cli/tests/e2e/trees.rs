//! Trees that are missing, hard to find or huge.

use std::time::{Duration, Instant};

use serde_json::json;
use testkit::{Reply, Toolkit, until_some};

use crate::stage::{Stage, on_canvas, on_each};

/// Far more than any of these reads takes, and far less than reading all would.
const QUICK: Duration = Duration::from_secs(25);

fn app_then_host(toolkit: Toolkit) -> Stage {
    let desk = crate::desk();
    // As in any desktop session, an earlier app has started the accessibility bus.
    let (mut person, app) = (desk.person(), desk.app(toolkit));
    person.return_to_work();
    Stage { host: desk.host(), agent: desk.agent(), app, person, desk }
}

#[track_caller]
fn assert_has_a_reason_and_a_usable_picture(stage: &Stage, seen: &Reply, reason: &str) {
    let error = &seen["accessibility_error"];
    assert_eq!(error["code"], "NO_ACCESSIBILITY_TREE", "{seen}");
    assert!(error["message"].as_str().unwrap().contains(reason), "{seen}");
    stage.app.events();
    stage.agent.act("click", seen, on_canvas(seen)).completed();
    stage.app.wait_for(json!({"event": "press"}));
}

on_each!(an_app_older_than_the_host_has_its_tree: Gtk3, Gtk4, Qt5, AppKit);
fn an_app_older_than_the_host_has_its_tree(toolkit: Toolkit) {
    let stage = app_then_host(toolkit);
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

on_each!(an_app_that_decides_at_its_start_has_its_tree_or_a_reason: Chromium, Firefox, Qt6);
fn an_app_that_decides_at_its_start_has_its_tree_or_a_reason(toolkit: Toolkit) {
    let stage = app_then_host(toolkit);
    let seen = stage.look();
    if seen.find("Count").is_none() {
        assert_has_a_reason_and_a_usable_picture(&stage, &seen, "restart");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn tk_is_found_by_its_pid_although_it_names_none() {
    let stage = Stage::new(Toolkit::Tk);
    assert_has_a_reason_and_a_usable_picture(&stage, &stage.look(), "toolkit");
}

on_each!(a_control_25_levels_deep_is_listed: Gtk3, Gtk4, Chromium);
fn a_control_25_levels_deep_is_listed(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.app.command("bury", json!({"control": "count", "levels": 25}));
    stage.app.repaint();
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

#[cfg(target_os = "linux")]
#[test]
fn an_empty_root_does_not_hide_the_real_one() {
    let stage = Stage::on(crate::desk(), Toolkit::Qt6, &["--empty-root"]);
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

#[track_caller]
fn quickly(read: impl FnOnce() -> Reply) -> Reply {
    let (started, reply) = (Instant::now(), read());
    assert!(started.elapsed() < QUICK, "it took {:?}", started.elapsed());
    reply
}

#[cfg(target_os = "linux")]
#[test]
fn a_sheet_lists_the_cells_in_view_and_counts_the_rest() {
    let stage = Stage::new(Toolkit::LibreOffice);
    let seen = quickly(|| stage.look());
    assert!(seen.elements().len() <= 400 && seen["offscreen_omitted"].as_u64() > Some(1_000_000));
    assert_eq!(seen.element("E5")["value"], "Total");

    let wheel = json!({"element": seen.id("E5"), "direction": "down", "amount": 10});
    let after = stage.agent.act("scroll", &seen, wheel).completed();
    assert!(after.find("E5").is_none(), "{after}");
    stage.click(&after, "A35").completed();
    assert_eq!(stage.app.state()["cursor"], "A35");
}

#[cfg(target_os = "linux")]
#[test]
fn a_browser_that_is_still_loading_is_asked_for_its_page_again() {
    let stage = Stage::new(Toolkit::Chromium);
    stage.app.run("start_loading");
    assert_eq!(stage.look()["web_accessibility"], "unknown");
    assert_eq!(stage.look()["web_accessibility"], "unknown");
    stage.app.run("finish_loading");
    testkit::until("the page is described", || stage.look()["web_accessibility"] == "enabled");
    assert_eq!(stage.look()["web_accessibility"], "already_on");
}

on_each!(the_last_of_12000_links_is_reachable: Chromium, Firefox);
fn the_last_of_12000_links_is_reachable(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.app.command("add_links", json!({"count": 12000}));
    let seen = until_some("the browser describes the links", || {
        Some(stage.look()).filter(|seen| seen.find("Link 1").is_some())
    });
    assert!(
        seen.elements().len() < 100 && seen["offscreen_omitted"].as_u64() > Some(11_900),
        "{seen}"
    );
    quickly(|| stage.look());

    let found = stage.agent.inspect_with(&stage.app, json!({"query": "link 12000"}));
    assert_eq!(found.element("Link 12000")["offscreen"], true);
    stage.click(&found, "Link 12000").completed();
    assert_eq!(stage.app.events().fields("followed", "link"), json!([12000]));
    stage.person.assert_undisturbed();
}

on_each!(a_query_finds_a_control_on_a_page_by_its_value: Chromium, Firefox);
fn a_query_finds_a_control_on_a_page_by_its_value(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    let seen = stage.act_on("set_value", "Volume", json!({"value": 7})).completed();
    let is_field = |it: &&serde_json::Value| it["role"] == "textField" && it["label"] == "Customer";
    let field = &seen.elements().iter().find(is_field).unwrap()["id"];
    stage.agent.act("type", &seen, json!({"element": field, "text": "Ada"})).completed();
    for (query, role) in [("small", "comboBox"), ("ada", "textField"), ("7", "slider")] {
        let found = stage.agent.inspect_with(&stage.app, json!({"query": query}));
        assert!(found.elements().iter().any(|it| it["role"] == role), "no {role}: {found}");
    }
}

on_each!(a_query_finds_what_no_name_holds_in_lists_of_any_length: Chromium, Firefox);
fn a_query_finds_what_no_name_holds_in_lists_of_any_length(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    // One list for each way of reading it: split into its rows, whole, and through its text.
    for rows in [400, 1200, 4600] {
        let fields = format!(
            "<input aria-label=Four value={rows:04}><input aria-label=Code placeholder='hint {rows}'>\
             <div contenteditable role=textbox aria-label=Letter><p>Dear<p>{rows} <a href=#>times</a></div>\
             <div contenteditable>some <b>{rows}</b> words</div><button aria-label=Tip title='tip {rows}'>?</button>"
        );
        let html = format!("<nav>{}<div>{fields}</div></nav>", "<p>Row</p>".repeat(rows));
        stage.app.command("add_html", json!({"html": html}));
    }
    let query = |text: &str| stage.agent.inspect_with(&stage.app, json!({"query": text}));
    testkit::until("the lists are described", || !query("tip 4600").elements().is_empty());
    for rows in [400, 1200, 4600] {
        let texts = ["hint #", "dear\n# times", "some # words", "tip #"];
        let texts = texts.map(|text| text.replace('#', &rows.to_string()));
        for text in texts.into_iter().chain([format!("{rows:04}")]) {
            assert!(!query(&text).elements().is_empty(), "{text:?} is not found");
        }
    }
    let nothing = query("nowhere");
    assert!(nothing.elements().is_empty() && nothing["omitted"].is_null(), "{nothing}");
}

/// The page is the judge. A link at the edge of the view may be listed too.
#[track_caller]
fn look_until_all_in_view_are_listed(stage: &Stage) -> Reply {
    let links = stage.app.run("links_in_view")["links"].take();
    let links: Vec<_> = links.as_array().unwrap().iter().filter_map(|it| it.as_str()).collect();
    assert!(!links.is_empty());
    until_some(&format!("{links:?} are listed"), || {
        Some(stage.look()).filter(|seen| {
            let listed = seen.elements().iter().filter(|it| it["role"] == "link").count();
            links.iter().all(|link| seen.find(link).is_some()) && listed <= links.len() + 2
        })
    })
}

on_each!(all_that_is_in_view_of_a_long_list_is_listed: Chromium, Firefox);
fn all_that_is_in_view_of_a_long_list_is_listed(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.app.command("add_links", json!({"count": 2000}));
    // As a banner at the end of a page does.
    stage.app.command("float", json!({"link": 2000}));
    for link in [1, 37, 1234, 1990] {
        stage.app.command("scroll_to", json!({"link": link}));
        let seen = look_until_all_in_view_are_listed(&stage);
        assert!(seen["note"].as_str().is_some_and(|it| it.contains("near the view")), "{seen}");
    }
    stage.app.run("shuffle");
    stage.app.command("scroll_to", json!({"link": 500}));
    assert!(look_until_all_in_view_are_listed(&stage)["note"].is_null());
}

on_each!(a_link_that_floats_into_view_from_far_below_is_listed: Chromium, Firefox);
fn a_link_that_floats_into_view_from_far_below_is_listed(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.app.command("add_links", json!({"count": 900}));
    stage.app.command("float", json!({"link": 450}));
    look_until_all_in_view_are_listed(&stage).element("Link 450");
}

on_each!(a_row_that_is_scrolled_away_is_found_by_a_query: Gtk3, Gtk4, Qt6, AppKit);
fn a_row_that_is_scrolled_away_is_found_by_a_query(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let found = stage.agent.inspect_with(&stage.app, json!({"query": "row 77"}));
    assert_eq!(found.element("Row 77")["offscreen"], true);
    let reply = stage.click(&found, "Row 77");
    if reply.outcome() == "completed" {
        assert_eq!(stage.app.events().fields("selected", "row"), json!(["Row 77"]));
    } else {
        reply.refused("ELEMENT_OFF_SCREEN");
    }
    stage.assert_nothing_happened();
}

#[cfg(target_os = "linux")]
#[test]
fn the_focus_of_a_busy_gtk_3_app_is_found() {
    let stage = Stage::new(Toolkit::Gtk3);
    stage.app.command("dawdle_on_focus", json!({"ms": 350}));
    let seen = stage.look();
    assert_eq!(seen.element("Name")["focused"], true);
    stage.agent.act("key", &seen, json!({"key": "a"})).completed();
    assert_eq!(stage.app.state()["name"], "a");
}
