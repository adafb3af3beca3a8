//! Input through the person's own devices, which they get back.

use serde_json::json;
use testkit::{Button, Key, Toolkit};

use crate::stage::{Stage, across_canvas, assert_stroke, chords, on_each};

on_each!(each_action_lands_and_gives_the_desktop_back: Gtk3, Qt6, Tk, Xterm, AppKit);
fn each_action_lands_and_gives_the_desktop_back(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let after = stage.act_on_canvas("click", json!({"foreground": true})).delivered();
    assert_eq!(after["action"]["focus_restoration"], "restored");
    assert_eq!(after["action"]["cursor_restoration"], "restored");
    assert_stroke(&stage.app, &stage.app.events(), (0.25, 0.25), (0.25, 0.25));
    stage.person.assert_restored();

    stage.agent.act("drag", &after, across_canvas(&after, json!({"foreground": true}))).delivered();
    assert_stroke(&stage.app, &stage.app.events(), (0.25, 0.25), (0.75, 0.75));
    // KWin's wheel has no notches, and GTK's canvas hears nothing else.
    if !(testkit::is_on("kwin") && toolkit == Toolkit::Gtk3) {
        stage
            .act_on_canvas("scroll", json!({"direction": "up", "amount": 1, "foreground": true}))
            .delivered();
        assert_eq!(stage.app.events().only("wheel")["direction"], "up");
    }
    stage.act("key", json!({"key": "ctrl+b", "foreground": true})).delivered();
    assert_eq!(chords(&stage.app.events()), ["control+b"]);
    stage.edit("notes", "");
    // There, Qt takes as keys only what the layout has.
    let is_bound = toolkit == Toolkit::Qt6 && (testkit::is_on("kwin") || testkit::is_on("gnome"));
    let text = if is_bound { "He 4" } else { "Hé 世" };
    stage.act("insert", json!({"text": text, "route": "type", "foreground": true})).completed();
    assert_eq!(stage.app.state()["notes"], text);
    stage.person.assert_restored();
}

#[test]
fn it_is_refused_while_the_person_holds_a_key_or_button() {
    let stage = Stage::new(Toolkit::USUAL);
    let (seen, session) = (stage.look(), &stage.desk.session);
    let click = json!({"element": seen.id("Count"), "foreground": true});
    let holds: [&dyn Fn(bool); 2] =
        [&|down| session.set_key(Key::Shift, down), &|down| session.set_button(Button::Left, down)];
    for hold in holds {
        hold(true);
        stage.agent.act("click", &seen, click.clone()).refused("PERSON_ACTIVE");
        hold(false);
        assert!(stage.person.cover.events().named("focus_out").is_empty());
        stage.assert_nothing_happened();
    }
    stage.agent.act("click", &seen, click).delivered();
    stage.assert_counted_once();
}

#[test]
fn it_stops_when_the_person_takes_over() {
    let stage = Stage::new(Toolkit::USUAL);
    let seen = stage.look();
    let drag = across_canvas(&seen, json!({"foreground": true, "duration_ms": 10_000}));
    let call = stage.agent.begin_act("drag", &seen, drag);
    stage.app.wait_for(json!({"event": "press"}));
    stage.desk.session.move_pointer(40, 600);
    assert_eq!(stage.agent.finish(call).unknown().code(), "PERSON_ACTIVE");
    assert_eq!(stage.desk.session.held(), [""; 0]);
    assert_ne!(
        stage.desk.session.surroundings().pointer,
        stage.desk.session.resting_place(),
        "their pointer was pulled back"
    );
}

on_each!(background_input_leaves_the_persons_own_window_focused: Gtk3, Qt6, Tk, AppKit);
fn background_input_leaves_the_persons_own_window_focused(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.desk.session.activate(stage.app.window);
    stage.edit("notes", "");
    stage.act("key", json!({"key": "x"})).delivered();
    stage.person.tap(Key::K);
    assert_eq!(stage.app.state()["notes"], "xk");
}

on_each!(the_person_types_on_while_the_agent_does: Gtk3, Qt6, AppKit);
fn the_person_types_on_while_the_agent_does(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.edit("notes", "");
    let text = "SHOUT é 世界 ".repeat(20);
    let call =
        stage.agent.begin_act("insert", &stage.look(), json!({"text": text, "route": "type"}));
    while stage.agent.result_so_far(call).is_none() {
        stage.person.assert_keyboard_works();
    }
    stage.agent.finish(call).completed();
    assert_eq!(stage.app.state()["notes"], text);
    stage.person.assert_undisturbed();
}
