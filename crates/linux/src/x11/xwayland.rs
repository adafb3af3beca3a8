//! Telling an X server that a Wayland compositor runs for its X11 apps.

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

/// The process that opened the socket of `DISPLAY`, if Xwayland serves it.
pub fn xwayland_owner() -> Option<u32> {
    let (conn, screen) = x11rb::connect(None).ok()?;
    let has_extension = conn.extension_information("XWAYLAND").ok()?.is_some();
    if !has_extension && !has_its_outputs(&conn, screen).unwrap_or(false) {
        return None;
    }
    let peer = rustix::net::sockopt::socket_peercred(conn.stream());
    Some(peer.map_or(0, |peer| peer.pid.as_raw_nonzero().get().cast_unsigned()))
}

/// Before 23.1 it has no extension of its own, and names its outputs after itself.
fn has_its_outputs(conn: &RustConnection, screen: usize) -> Option<bool> {
    let root = conn.setup().roots.get(screen)?.root;
    let resources = conn.randr_get_screen_resources_current(root).ok()?.reply().ok()?;
    let output = conn.randr_get_output_info(*resources.outputs.first()?, x11rb::CURRENT_TIME);
    Some(output.ok()?.reply().ok()?.name.starts_with(b"XWAYLAND"))
}
