//! The X server that a Wayland compositor runs for its X11 apps.

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::res::{self, ClientIdMask, ClientIdSpec};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _};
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

/// The title and process of each window on `DISPLAY` that does not name its process itself.
pub fn windows_without_pid() -> Option<Vec<(String, u32)>> {
    let (conn, screen) = x11rb::connect(None).ok()?;
    let property = |window, name: &[u8]| {
        let name = conn.intern_atom(true, name).ok()?.reply().ok()?.atom;
        let value = conn.get_property(false, window, name, AtomEnum::ANY, 0, 1 << 16);
        value.ok()?.reply().ok().filter(|it| it.format != 0)
    };
    let describe = |client| {
        let title = property(client, b"_NET_WM_NAME").or_else(|| property(client, b"WM_NAME"))?;
        let spec = ClientIdSpec { client, mask: ClientIdMask::LOCAL_CLIENT_PID };
        let reply = res::query_client_ids(&conn, &[spec]).ok()?.reply().ok()?;
        let pid = *reply.ids.first()?.value.first()?;
        // KWin tidies a title's white space.
        let title = String::from_utf8_lossy(&title.value);
        Some((Vec::from_iter(title.split_whitespace()).join(" "), pid))
    };
    let all = property(conn.setup().roots.get(screen)?.root, b"_NET_CLIENT_LIST")?;
    let unsigned = all.value32()?.filter(|it| property(*it, b"_NET_WM_PID").is_none());
    Some(unsigned.filter_map(describe).collect())
}

/// Whether the server's outputs are named after Xwayland. Before 23.1 it has no extension of its
/// own.
fn has_its_outputs(conn: &RustConnection, screen: usize) -> Option<bool> {
    let root = conn.setup().roots.get(screen)?.root;
    let resources = conn.randr_get_screen_resources_current(root).ok()?.reply().ok()?;
    let output = conn.randr_get_output_info(*resources.outputs.first()?, x11rb::CURRENT_TIME);
    Some(output.ok()?.reply().ok()?.name.starts_with(b"XWAYLAND"))
}
