//! What is particular to Wayland. `scripts/test-wayland` runs these, with the shared tests that
//! `tests.txt` lists.

mod desktop;
mod gnome;
mod input;
mod input_methods;
mod kwin;
mod locks;
mod looking;
mod other;
mod partial_list;
mod person;
mod relay;
mod rules;
mod standard;
mod sway;
mod trust;

use serde_json::{Value, json};
use testkit::{CallId, Desk, Process, is_on, merged};

use crate::shell::wait_for_service;
use crate::stage::Stage;

/// Makes tests that only `scripts/test-wayland` runs: one, or one for each toolkit. Their fixtures
/// start without a relay, unless the first word is `relayed`.
macro_rules! on_wayland {
    (relayed $scenario:ident $(: $($toolkit:ident),+)?) => {
        $crate::wayland::on_wayland!(@module $scenario (assert!(testkit::has_relays())) $($($toolkit)+)?);
    };
    ($scenario:ident $(: $($toolkit:ident),+)?) => {
        $crate::wayland::on_wayland!(@module $scenario (testkit::use_no_relays()) $($($toolkit)+)?);
    };
    (@module $scenario:ident ($setup:expr) $($toolkit:ident)*) => {
        #[allow(non_snake_case)]
        mod $scenario {
            $crate::wayland::on_wayland!(@tests $scenario ($setup) $($toolkit)*);
        }
    };
    (@tests $scenario:ident ($setup:expr)) => {
        #[test]
        #[ignore = "scripts/test-wayland runs it"]
        fn once() {
            $setup;
            super::$scenario();
        }
    };
    (@tests $scenario:ident ($setup:expr) $($toolkit:ident)+) => {$(
        #[test]
        #[ignore = "scripts/test-wayland runs it"]
        fn $toolkit() {
            $setup;
            super::$scenario(testkit::Toolkit::$toolkit);
        }
    )+};
}
pub(crate) use on_wayland;

pub fn start_notification_service(desk: &Desk) -> Process {
    if is_on("gnome") {
        return gnome::start_notification_service(desk);
    }
    let mako = Process::start(&mut desk.command("mako"), "mako-notifier");
    wait_for_service(desk, "org.freedesktop.Notifications");
    mako
}

fn in_background(arguments: Value) -> Value {
    merged(arguments, json!({"foreground": false}))
}

fn in_foreground(arguments: Value) -> Value {
    merged(arguments, json!({"foreground": true}))
}

/// Returns once the first of very many keys has arrived.
fn begin_typing(stage: &Stage) -> CallId {
    stage.edit("notes", "");
    let text = json!({"text": "x".repeat(20_000), "route": "type"});
    let call = stage.agent.begin_act("insert", &stage.look(), in_foreground(text));
    stage.app.wait_for(json!({"event": "edited"}));
    call
}
