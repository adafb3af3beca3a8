//! Pages in WebKit, Chromium and Firefox.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use desktop_tools_macos::Mac;
use desktop_tools_macos::value::Value as Attribute;
use platform::{Accessibility, Inventory, Reach, ReadOptions, StopToken};
use serde_json::json;

use crate::desk::*;
use crate::system::Simulated;
use crate::world::World;

fn add_page(desk: &Desk) -> usize {
    let mut world = desk.world();
    let page = world.add(desk.window, "AXWebArea", "Page", [100, 300, 600, 300]);
    world.nodes[page].settable.push("AXFocused");
    page
}

/// Adds a control that listens for clicks, with a button Delete inside it at `x`.
fn add_with_button(
    world: &mut World,
    parent: usize,
    (role, title): (&str, &str),
    x: i32,
    y: i32,
) -> usize {
    let outer = world.add(parent, role, title, [100, y, 400, 30]);
    world.on(outer, "AXPress", |_| Ok(()));
    world.add(outer, "AXButton", "Delete", [x, y, 30, 30]);
    outer
}

#[test]
fn webkit_gets_no_press_that_it_would_pass_to_a_control_inside() {
    let desk = Desk::new();
    let (page, mut world) = (add_page(&desk), desk.world());
    add_with_button(&mut world, page, ("AXMenuItem", "Entry"), 470, 300);
    add_with_button(&mut world, page, ("AXLink", "Card"), 285, 340);
    add_with_button(&mut world, page, ("AXLink", "Story"), 470, 380);
    let list = world.add(page, "AXList", "", [100, 420, 400, 30]);
    add_with_button(&mut world, list, ("AXGroup", "Task"), 470, 420);
    world.add(page, "AXMenuItem", "Plain", [100, 460, 400, 30]);
    drop(world);
    for label in ["Entry", "Card", "Task"] {
        assert_outcome(&desk.act("click", label, json!({})), "refused FOREGROUND_REQUIRED");
    }
    let on_entry = json!({ "point": { "x": 50, "y": 210, "unit": "pixel" } });
    let reply = desk.act("click", "", on_entry);
    assert_outcome(&reply, "refused FOREGROUND_REQUIRED");
    assert!(reply["action"]["error"]["message"].as_str().unwrap().contains("button \"Delete\""));
    for label in ["Plain", "Story"] {
        assert_outcome(&desk.act("click", label, json!({})), "completed app_acknowledged");
    }
    desk.assert_log(&["AXPress Plain", "AXPress Story"]);

    // The pointer, too, stays off the button in the middle.
    desk.act("click", "Card", json!({ "foreground": true }));
    desk.assert_log(&["click 1 on Card"]);
}

#[test]
fn a_list_item_of_webkit_is_pressed_through_its_text_and_its_hidden_button_is_left_alone() {
    let desk = Desk::new();
    let (page, mut world) = (add_page(&desk), desk.world());
    let list = world.add(page, "AXList", "", [100, 300, 400, 30]);
    let item = add_with_button(&mut world, list, ("AXGroup", "Chat"), -100, 300);
    let delete = world.named("Delete");
    world.set(delete, "is hidden", true);
    let text = world.add(item, "AXStaticText", "Ada", [100, 300, 60, 30]);
    drop(world);
    assert_outcome(&desk.act("click", "Chat", json!({})), "refused FOREGROUND_REQUIRED");
    desk.world().on(text, "AXPress", |_| Ok(()));
    assert_outcome(&desk.act("click", "Chat", json!({})), "completed app_acknowledged");
    desk.assert_log(&["AXPress Chat"]);
}

#[test]
fn a_menu_item_of_webkit_is_pressed_through_its_text_and_its_hidden_button_is_left_alone() {
    let desk = Desk::new();
    let (page, mut world) = (add_page(&desk), desk.world());
    let item = add_with_button(&mut world, page, ("AXMenuItem", "Recent"), -100, 300);
    let delete = world.named("Delete");
    world.set(delete, "is hidden", true);
    let text = world.add(item, "AXStaticText", "Notes", [100, 300, 60, 30]);
    world.on(text, "AXPress", |_| Ok(()));
    drop(world);
    assert_outcome(&desk.act("click", "Recent", json!({})), "completed app_acknowledged");
    desk.assert_log(&["AXPress Recent"]);
}

#[test]
fn a_control_that_another_fills_gets_no_events() {
    let desk = Desk::new();
    let tile = desk.world().add(desk.window, "AXGroup", "Tile", [400, 300, 80, 40]);
    desk.world().add(tile, "AXButton", "Delete", [400, 300, 80, 40]);
    let reply = desk.act("click", "Tile", json!({}));
    assert_outcome(&reply, "refused TARGET_OCCLUDED");
    assert!(reply["action"]["error"]["message"].as_str().unwrap().contains("\"Delete\""));
    desk.assert_log(&[]);
}

#[test]
fn a_tab_of_webkit_is_selected_by_key_and_its_hidden_close_button_is_left_alone() {
    let desk = Desk::new();
    let (page, mut world) = (add_page(&desk), desk.world());
    let tab = add_with_button(&mut world, page, ("AXRadioButton/AXTabButton", "Draft"), -100, 300);
    world.nodes[tab].settable.push("AXFocused");
    drop(world);
    assert_outcome(&desk.act("click", "Draft", json!({})), "unknown DESKTOP_ACTION_UNVERIFIED");
    desk.world().on(desk.window, "key return", move |world| {
        world.set(tab, "AXValue", 1);
        Ok(())
    });
    assert_outcome(&desk.act("click", "Draft", json!({})), "completed app_acknowledged");
    desk.assert_log(&["key return", "key return"]);
    desk.assert_undisturbed();
}

#[test]
fn webkit_needs_the_foreground_only_for_events_to_a_window_that_is_not_in_front() {
    let desk = Desk::new();
    let page = add_page(&desk);
    let field = desk.world().add(page, "AXTextField", "Search", [100, 300, 200, 20]);
    desk.world().add(page, "AXImage", "Map", [100, 340, 200, 100]);
    let on_field = json!({ "point": { "x": 50, "y": 210, "unit": "pixel" } });
    assert_outcome(&desk.act("click", "", on_field), "completed app_acknowledged");
    assert_eq!(desk.world().nodes[desk.window].responder, Some(field));
    let double = || desk.act("click", "Map", json!({ "kind": "double" }));
    assert_outcome(&double(), "refused FOREGROUND_REQUIRED");
    desk.assert_undisturbed();
    desk.world().keeps_sending = Some(desktop_tools_macos::input::events::kind::LEFT_DOWN);
    desk.world().activate(LEDGER);
    double();
    desk.assert_log(&["click 1 on Map", "click 2 on Map"]);
    assert_eq!(desk.world().pointer, POINTER);
}

#[test]
fn chromium_scrolls_a_page_by_arrows_and_refuses_what_they_cannot_do() {
    let desk = Desk::new();
    let (_bundle, page) = (desk.bundle_with(CHROMIUM), add_page(&desk));
    desk.world().add(page, "AXGroup", "Article", [100, 300, 600, 900]);
    desk.world().add(page, "AXTextField", "Search", [100, 300, 200, 20]);
    let scroll = |label| desk.act("scroll", label, json!({ "direction": "down", "amount": 2 }));
    for (focus, label) in [("Name", "Page"), ("Search", "Page"), ("Page", "Article")] {
        desk.focus(focus);
        assert_outcome(&scroll(label), "refused FOREGROUND_REQUIRED");
    }
    desk.assert_log(&[]);
    assert_outcome(&scroll("Page"), "completed app_acknowledged");
    desk.assert_log(&["scrolled", "scrolled"]);
    desk.assert_undisturbed();
}

#[test]
fn chromiums_window_is_made_key_on_its_empty_strip_or_a_click_is_refused() {
    let desk = Desk::new();
    let (_bundle, page) = (desk.bundle_with(CHROMIUM), add_page(&desk));
    desk.world().add(page, "AXCheckBox", "Agree", [100, 300, 200, 20]);
    let strip = desk.world().add(desk.window, "AXGroup", "Tabs", [125, 100, 575, 28]);
    assert_outcome(&desk.act("click", "Agree", json!({})), "refused FOREGROUND_REQUIRED");
    assert_eq!(desk.world().events, []);
    desk.world().set(strip, "AXTitle", "");
    assert_outcome(&desk.act("click", "Agree", json!({})), "completed app_acknowledged");
    desk.assert_log(&["click 1 on Agree"]);
    desk.assert_undisturbed();
}

#[test]
fn a_point_reaches_chromes_own_control_beneath_an_empty_group() {
    let desk = Desk::new();
    let (_bundle, _page) = (desk.bundle_with(CHROMIUM), add_page(&desk));
    desk.world().add(desk.window, "AXGroup", "", [100, 130, 250, 160]);
    let on_send = json!({ "point": { "x": 50, "y": 110, "unit": "pixel" } });
    assert_outcome(&desk.act("click", "", on_send), "completed app_acknowledged");
    desk.assert_log(&["AXPress Send"]);
}

#[test]
fn firefox_describes_its_page_at_the_first_look() {
    let desk = Desk::new();
    let (_bundle, window, root) =
        (desk.bundle_with(FIREFOX), desk.window, desk.world().app(LEDGER).root);
    desk.world().on(root, "read AXRole", move |world| {
        let page = world.add(window, "AXWebArea", "Page", [100, 300, 600, 100]);
        world.add(page, "AXLink", "More", [100, 300, 60, 20]);
        Ok(())
    });
    let seen = desk.inspect(window, json!({}));
    assert_eq!(
        (&element(&seen, "More")["role"], &seen["web_accessibility"]),
        (&json!("link"), &json!("enabled"))
    );
}

#[test]
fn a_browser_that_nobody_asks_about_stops_describing_its_pages() {
    let desk = Desk::new();
    let (_bundle, page, (tell, told)) =
        (desk.bundle_with(CHROMIUM), add_page(&desk), mpsc::channel());
    let mut world = desk.world();
    world.add(page, "AXLink", "More", [100, 300, 60, 20]);
    let root = world.app(LEDGER).root;
    world.nodes[root].settable.push("AXManualAccessibility");
    world.on(root, "set AXManualAccessibility", move |world| {
        let _ = tell.send(world.get(root, "AXManualAccessibility").is_true());
        Ok(())
    });
    drop(world);
    let mac = Mac::new(Arc::new(Simulated(desk.shared.clone())), Duration::ZERO).unwrap();
    let mac = mac.with_page_idle_time(Duration::from_millis(50));
    let window = mac.windows().unwrap().into_iter().find(|it| it.title == "Orders").unwrap();
    let options = ReadOptions {
        root: None,
        reach: Reach::Visible,
        max_nodes: 100,
        max_value_chars: 0,
        web: true,
        focus: false,
    };
    for _ in 0..2 {
        mac.read(&window, &options, &StopToken::after(Duration::from_secs(30))).unwrap();
        assert_eq!(
            [(); 2].map(|()| told.recv_timeout(Duration::from_secs(30))),
            [Ok(true), Ok(false)]
        );
    }
}

#[test]
fn selecting_a_links_text_gives_its_page_the_focus() {
    let desk = Desk::new();
    let (page, mut world) = (add_page(&desk), desk.world());
    world.set(page, "text", "Title. Read more");
    world.nodes[page].settable.push("AXSelectedTextMarkerRange");
    world.add(page, "AXLink", "Read more", [100, 300, 200, 20]);
    drop(world);
    assert_outcome(
        &desk.act("select", "Read more", json!({ "text": "more" })),
        "completed read_back",
    );
    let world = desk.world();
    assert_eq!(world.get(page, "AXSelectedTextMarkerRange"), Attribute::Span(vec![12], vec![16]));
    assert_eq!(world.nodes[desk.window].responder, Some(page));
}

#[test]
fn a_terminal_in_a_page_is_no_field_and_gets_no_paste_that_nothing_could_show() {
    let desk = Desk::new();
    let page = add_page(&desk);
    let input = desk.world().add(page, "AXTextArea", "Shell", [100, 300, 10, 20]);
    desk.world().set(
        input,
        "AXDOMClassList",
        Attribute::List(vec!["xterm-helper-textarea".into()]),
    );
    desk.focus("Shell");
    assert_eq!(element(&desk.inspect(desk.window, json!({})), "Shell")["role"], "terminal");
    let paste = json!({ "text": "ls", "route": "paste" });
    assert_outcome(&desk.act("insert", "", paste), "refused PASTE_UNVERIFIABLE_RECEIVER");
    desk.assert_log(&[]);
}
