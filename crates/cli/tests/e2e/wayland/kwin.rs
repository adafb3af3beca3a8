//! What only KWin has.

use serde_json::json;
use testkit::{Desk, Toolkit};

use super::{in_foreground, on_wayland};
use crate::stage::Stage;

on_wayland!(the_pointer_crosses_the_barrier_between_two_displays);
fn the_pointer_crosses_the_barrier_between_two_displays() {
    let mut stage = Stage::on(Desk::with_screen(crate::BINARY, 2560, 800), Toolkit::Gtk3, &[]);
    let (session, window) = (&stage.desk.session, stage.app.window);
    session.move_by(window, 1280 - session.bounds(window).x, 0);
    stage.person.return_to_work();
    assert!(session.surroundings().pointer.0 < 1280);
    let after = stage.act_on("click", "Count", in_foreground(json!({}))).completed();
    assert_eq!(after["action"]["cursor_restoration"], "restored");
    stage.assert_counted_once();
    stage.person.assert_restored();
}
