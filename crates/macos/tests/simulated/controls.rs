//! Clicks and values in the background.

use desktop_tools_macos::ax::AxError;
use desktop_tools_macos::input::events::{Event, EventPayload, Route, kind};
use desktop_tools_macos::input::watchdog::Undo;
use desktop_tools_macos::value::Value as Attribute;
use serde_json::json;

use crate::desk::*;
use crate::reading::add_table;

#[test]
fn a_plain_click_is_one_press_by_element_or_by_point() {
    let desk = Desk::new();
    assert_outcome(&desk.act("click", "Send", json!({})), "completed app_acknowledged");
    let point = json!({ "point": { "x": 50, "y": 110, "unit": "pixel" } });
    assert_outcome(&desk.act("click", "", point), "completed app_acknowledged");
    desk.assert_log(&["AXPress Send", "AXPress Send"]);
    assert_eq!(desk.world().events, []);
    desk.assert_undisturbed();
}

#[test]
fn a_control_that_is_hidden_covered_or_disabled_gets_nothing() {
    let desk = Desk::new();
    let (seen, send) = (desk.inspect(desk.window, json!({})), desk.world().named("Send"));
    let cover = desk.world().add(desk.window, "AXButton", "Advert", [100, 195, 115, 40]);
    assert_outcome(&desk.act_on(&seen, "click", "Send", json!({})), "refused TARGET_OCCLUDED");
    desk.world().detach(cover);
    desk.world().set(send, "AXEnabled", false);
    assert_outcome(&desk.act_on(&seen, "click", "Send", json!({})), "refused ELEMENT_DISABLED");
    desk.world().detach(send);
    assert_outcome(&desk.act_on(&seen, "click", "Send", json!({})), "refused ELEMENT_NOT_FOUND");
    desk.assert_log(&[]);
}

#[test]
fn a_press_without_an_answer_is_completed_only_if_it_opened_something_and_is_never_repeated() {
    let desk = Desk::new();
    let (window, send) = (desk.window, desk.world().named("Send"));
    desk.world().on(send, "AXPress", |_| Err(AxError::Failure));
    assert_outcome(&desk.act("click", "Send", json!({})), "unknown DESKTOP_ACTION_UNVERIFIED");
    desk.world().on(send, "AXPress", move |world| {
        world.show(window, "AXSheet", "Sure?", [250, 128, 300, 150]);
        Err(AxError::TimedOut)
    });
    let reply = desk.act("click", "Send", json!({}));
    assert_outcome(&reply, "completed app_acknowledged");
    assert_eq!(reply["action"]["created_windows"]["windows"][0]["sheet_of_window_id"], window);
    desk.assert_log(&["AXPress Send", "AXPress Send"]);
    assert_eq!(desk.world().events, []);
}

#[test]
fn routed_events_are_completed_only_by_an_effect() {
    let desk = Desk::new();
    assert_outcome(
        &desk.act("click", "Canvas", json!({ "kind": "double" })),
        "unknown DESKTOP_ACTION_UNVERIFIED",
    );
    desk.assert_log(&["click 1 on Canvas", "click 2 on Canvas"]);
    let with_shift = json!({ "modifiers": ["shift"] });
    assert_outcome(&desk.act("click", "Express", with_shift.clone()), "completed app_acknowledged");
    desk.assert_log(&["click 1 on Express"]);
    desk.world().app(LEDGER).ignores_events = true;
    assert_outcome(&desk.act("click", "Express", with_shift), "unknown DESKTOP_ACTION_UNVERIFIED");
    desk.assert_log(&[]);
    assert!(desk.world().events.iter().all(|it| it.route != Route::Devices));
    desk.assert_undisturbed();
}

#[test]
fn without_a_private_function_only_events_are_refused() {
    let desk = Desk::new();
    desk.world().missing_symbol = Some("SLEventPostToPid");
    assert_outcome(&desk.act("click", "Canvas", json!({})), "refused FOREGROUND_REQUIRED");
    assert_outcome(&desk.act("key", "", json!({ "key": "a" })), "refused FOREGROUND_REQUIRED");
    assert_outcome(&desk.act("click", "Send", json!({})), "completed app_acknowledged");
    assert_eq!(desk.world().events, []);
}

/// The journal's pending releases, in the order in which the watchdog would post them.
fn pending_at_end(journal: &[u8]) -> Vec<Event> {
    let releases = |undo| match undo {
        Undo::Release(events) => events.into_iter().rev(),
        other => panic!("nothing was borrowed, but {other:?} is pending"),
    };
    platform::pending_at_end(journal).into_iter().flat_map(releases).collect()
}

#[test]
fn at_every_moment_of_a_drag_the_watchdog_knows_what_to_release() {
    let desk = Desk::new();
    desk.act("key", "", json!({ "key": "a" }));
    desk.world().events.clear();
    desk.world().meanwhile = Some(std::sync::Arc::new(|world| {
        let pending = pending_at_end(&world.journal[..]);
        if let EventPayload::Mouse { kind: kind::LEFT_DOWN | kind::LEFT_DRAGGED, at, button } =
            world.events.last().unwrap().payload
        {
            let option_up = EventPayload::Key { code: 0x3a, is_down: false, text: None };
            let payloads: Vec<_> = pending.into_iter().map(|it| it.payload).collect();
            assert_eq!(
                payloads,
                [EventPayload::Mouse { kind: kind::LEFT_UP, at, button }, option_up]
            );
            // An entry that the kill cut short leaves the one before it in force.
            assert!(!pending_at_end(&world.journal[..world.journal.len() - 3]).is_empty());
        }
        Ok(())
    }));
    let drag = json!({ "from": { "x": 0.6, "y": 0.2 }, "to": { "x": 0.9, "y": 0.2 }, "modifiers": ["option"], "duration_ms": 40 });
    assert_outcome(&desk.act("drag", "", drag), "unknown DESKTOP_ACTION_UNVERIFIED");
    let world = desk.world();
    assert_eq!((world.events.len(), pending_at_end(&world.journal[..])), (25, vec![]));
}

#[test]
fn values_are_set_or_stepped_and_read_back() {
    let desk = Desk::new();
    let mut world = desk.world();
    let [slider, stepper, date] =
        [("AXSlider", "Volume"), ("AXIncrementor", "Copies"), ("AXDateTimeArea", "Due")]
            .map(|(role, title)| world.add(desk.window, role, title, [400, 300, 100, 20]));
    for (node, value) in
        [(slider, 1.into()), (stepper, 2.into()), (date, Attribute::Date(1_800_014_400.0))]
    {
        world.set(node, "AXValue", value);
        world.nodes[node].settable.extend((node != stepper).then_some("AXValue"));
    }
    world.on(stepper, "AXIncrement", move |world| {
        world.set(stepper, "AXValue", world.get(stepper, "AXValue").integer::<u32>().unwrap() + 2);
        Ok(())
    });
    drop(world);
    for (label, value) in [
        ("Volume", json!(7.5)),
        ("Copies", json!(6)),
        ("Express", json!(true)),
        ("Due", json!("2031-12-24")),
    ] {
        let reply = desk.act("set_value", label, json!({ "value": value }));
        assert_outcome(&reply, "completed read_back");
        assert_eq!(reply["action"]["value"], value);
    }
    desk.assert_log(&["AXIncrement Copies", "AXIncrement Copies", "AXPress Express"]);
    assert_outcome(
        &desk.act("set_value", "Copies", json!({ "value": 7 })),
        "unknown DESKTOP_ACTION_UNVERIFIED",
    );
    desk.assert_log(&["AXIncrement Copies"]);
}

#[test]
fn a_table_is_scrolled_by_its_bar_and_a_row_selected_unless_it_was_reused() {
    let desk = Desk::new();
    let table = add_table(&mut desk.world(), desk.window);
    let reply = desk.act("scroll", "List", json!({ "direction": "down", "amount": 2 }));
    assert_outcome(&reply, "completed app_acknowledged");
    assert_eq!(desk.value_of("Bar"), Attribute::Number(120.0 / 19_900.0));

    let seen = desk.inspect(desk.window, json!({}));
    let row = desk.world().nodes[table].children[3];
    desk.world().set(row + 2, "AXValue", "Item 52");
    assert_outcome(&desk.act_on(&seen, "click", "Item 2", json!({})), "refused ELEMENT_CHANGED");
    let reply = desk.act("click", "Item 52", json!({}));
    assert_outcome(&reply, "completed app_acknowledged");
    assert_eq!(
        (desk.world().get(row, "AXSelected"), &element(&reply, "Item 52")["selected"]),
        (true.into(), &json!(true))
    );
}

#[test]
fn text_is_selected_in_a_field_by_units_and_in_a_page_by_markers() {
    let desk = Desk::new();
    let mut world = desk.world();
    let (name, page) =
        (world.named("Name"), world.add(desk.window, "AXWebArea", "Page", [100, 300, 600, 100]));
    world.set(name, "AXValue", "😀 Ada L");
    world.set(page, "text", "Title. One two three");
    world.nodes[page].settable.push("AXSelectedTextMarkerRange");
    world.add(page, "AXStaticText", "One two three", [100, 300, 200, 20]);
    drop(world);
    assert_outcome(&desk.act("select", "Name", json!({ "text": "Ada" })), "completed read_back");
    assert_eq!(desk.world().get(name, "AXSelectedTextRange"), Attribute::Range(3..6));
    assert_outcome(
        &desk.act("select", "One two three", json!({ "text": "two" })),
        "completed read_back",
    );
    assert_eq!(
        desk.world().get(page, "AXSelectedTextMarkerRange"),
        Attribute::Span(vec![11], vec![14])
    );
}

#[test]
fn an_app_that_comes_forward_is_sent_back_unless_the_person_chose_it() {
    let desk = Desk::new();
    let send = desk.world().named("Send");
    desk.world().on(send, "AXPress", |world| {
        world.activate(LEDGER);
        Ok(())
    });
    assert_eq!(desk.act("click", "Send", json!({}))["action"]["focus_restoration"], "restored");
    desk.assert_undisturbed();
    desk.world().keeps_sending = Some(kind::LEFT_DOWN);
    let reply = desk.act("click", "Send", json!({}));
    assert_eq!(reply["action"]["focus_restoration"], "preserved_newer_state");
    assert_eq!(desk.world().front, LEDGER);
}

#[test]
fn windows_that_go_for_another_reason_are_no_receipt() {
    let endings: [fn(&mut crate::world::World); 2] = [
        |world| {
            world.apps.get_mut(&LEDGER).unwrap().attrs.is_hidden = true;
            world.surfaces.retain(|it| world.nodes[it.node].pid != LEDGER);
        },
        |world| {
            world.space = 20;
            world.surfaces.iter_mut().for_each(|it| it.is_on_screen = false);
        },
    ];
    for ending in endings {
        let desk = Desk::new();
        desk.world().meanwhile = Some(std::sync::Arc::new(move |world| {
            if !world.log.is_empty() {
                ending(world);
            }
            Ok(())
        }));
        assert_outcome(
            &desk.act("click", "Canvas", json!({})),
            "unknown DESKTOP_ACTION_UNVERIFIED",
        );
    }
}

#[test]
fn a_point_never_reaches_a_popover_that_its_picture_did_not_show() {
    let desk = Desk::new();
    let popover = desk.world().show(desk.window, "AXPopover", "", [110, 190, 200, 100]);
    desk.world().add(popover, "AXButton", "Erase", [120, 200, 80, 24]);
    let point = json!({ "point": { "x": 50, "y": 110, "unit": "pixel" } });
    assert_outcome(&desk.act("click", "", point), "refused TARGET_OCCLUDED");
    assert_outcome(&desk.act("click", "Erase", json!({})), "completed app_acknowledged");
    desk.assert_log(&["AXPress Erase"]);
}

#[test]
fn a_date_takes_a_time_and_a_zone() {
    let desk = Desk::new();
    let due = desk.world().add(desk.window, "AXDateTimeArea", "Due", [400, 300, 100, 20]);
    desk.world().set(due, "AXValue", Attribute::Date(0.0));
    desk.world().nodes[due].settable.push("AXValue");
    let set = |value| desk.act("set_value", "Due", json!({ "value": value }));
    assert_outcome(&set("1970-01-01T03:30+02:00"), "completed read_back");
    assert_eq!(desk.value_of("Due"), Attribute::Date(5400.0));
    desk.world().set(due, "ignores writes", true);
    assert_outcome(&set("1970-01-01T01:31Z"), "unknown DESKTOP_ACTION_UNVERIFIED");
}

#[test]
fn a_scroll_bar_that_cannot_be_set_is_stepped() {
    let desk = Desk::new();
    add_table(&mut desk.world(), desk.window);
    let bar = desk.world().named("Bar");
    desk.world().nodes[bar].settable.clear();
    desk.world().on(bar, "AXIncrement", move |world| {
        world.set(bar, "AXValue", Attribute::Number(0.1));
        Ok(())
    });
    let reply = desk.act("scroll", "List", json!({ "direction": "down", "amount": 2 }));
    assert_outcome(&reply, "completed app_acknowledged");
    desk.assert_log(&["AXIncrement Bar", "AXIncrement Bar"]);
}

#[test]
fn a_button_whose_row_was_reused_as_it_scrolled_into_view_is_not_clicked() {
    let desk = Desk::new();
    let mut world = desk.world();
    let table = add_table(&mut world, desk.window);
    let row = world.nodes[table].children[8];
    let remove = world.add(row, "AXButton", "Remove", [300, 440, 60, 20]);
    world.on(remove, "AXScrollToVisible", move |world| {
        world.set(row + 2, "AXValue", "Payroll");
        for node in [row, row + 1, row + 2, remove] {
            let x = world.bounds(node).x;
            world.set(node, "AXPosition", Attribute::Point(x.into(), 380.0));
        }
        Ok(())
    });
    drop(world);
    let seen = desk.inspect(desk.window, json!({ "query": "remove" }));
    let reply = desk.act_on(&seen, "click", "Remove", json!({ "kind": "double" }));
    assert_outcome(&reply, "unknown CONTEXT_CHANGED");
    desk.assert_log(&["AXScrollToVisible Remove"]);
}
