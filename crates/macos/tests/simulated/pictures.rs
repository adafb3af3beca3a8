//! Captures, which ScreenCaptureKit does not always answer.

use std::time::Duration;

use desktop_tools_macos::system::CaptureRoute::{Command, Framework};
use platform::{Camera, Inventory, StopToken};
use serde_json::json;

use crate::desk::*;

#[test]
fn a_second_host_gets_its_pictures_from_the_systems_command() {
    let desk = Desk::new();
    desk.world().has_rival_capturer = true;
    for _ in 0..2 {
        assert_eq!(
            desk.inspect(desk.window, json!({}))["image"],
            json!({ "width": 600, "height": 500 })
        );
    }
    assert_eq!(
        Vec::from_iter(desk.world().captures.iter().map(|it| it.0)),
        [Framework, Command, Command]
    );
}

#[test]
fn a_capture_waits_for_the_one_before_it() {
    let desk = Desk::new();
    let (mac, window) = (desk.mac.clone(), desk.mac.windows().unwrap().remove(0));
    desk.world().during_capture = Some(Box::new(move || {
        assert!(mac.capture_window(&window, &StopToken::after(Duration::ZERO)).is_err());
    }));
    desk.inspect(desk.window, json!({}));
    assert_eq!(desk.world().captures.len(), 1);
}

#[test]
fn the_picture_is_taken_after_the_read_that_makes_a_list_grow() {
    let desk = Desk::new();
    let list = desk.world().add(desk.window, "AXList", "Lazy", [400, 300, 200, 100]);
    desk.world().app(LEDGER).delay = Duration::from_millis(5);
    desk.world().on(list, "read AXChildren", |world| {
        world.log.push("grew".to_owned());
        Ok(())
    });
    desk.inspect(desk.window, json!({}));
    assert_eq!(Vec::from_iter(desk.world().captures.iter().map(|it| it.2)), [1]);
}

#[test]
fn sleeping_displays_are_named_as_the_cause() {
    let desk = Desk::new();
    desk.world().displays_asleep = true;
    assert_eq!(
        desk.inspect(desk.window, json!({}))["image_error"]["message"],
        "The displays are asleep."
    );
    assert_eq!(desk.row(desk.window)["availability"]["reason"], "display_asleep");
}
