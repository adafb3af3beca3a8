//! Learning the state of the person's devices, which a client is told only while it has them.
//!
//! So an invisible surface covers each display for a moment.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

use platform::{Code, Point, Rect, Result};
use wayland_client::WEnum;
use wayland_client::protocol::wl_compositor::WlCompositor;
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_pointer;
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_protocols::wp::viewporter::client::wp_viewporter::WpViewporter;
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_shell_v1::{
    Layer, ZwlrLayerShellV1,
};
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_surface_v1::{
    self, Anchor, KeyboardInteractivity,
};

use super::{Keyboard, holding};
use crate::wayland::link::{Inbox, Link, shared_memory};
use crate::wayland::{ANSWER_LIMIT, silent};

/// A seat that nobody holds comes at once.
const ENTRY_LIMIT: Duration = Duration::from_millis(500);
const LONGEST_KEYMAP: u32 = 1 << 22;

struct Veil {
    surface: WlSurface,
    display: Rect,
}

/// None without a pointer. While a button is down, it stays with the window that got the press.
///
/// `nudge` moves it by nothing: under newer sway, and when hidden, it enters a surface only then.
pub fn pointer(socket: &Path, nudge: impl FnOnce() -> Result<()>) -> Result<Option<Point>> {
    let mut link = Link::open(socket)?;
    let Some(seat) = seat_with(&mut link, Capability::Pointer)? else { return Ok(None) };
    let news = Inbox::new();
    seat.get_pointer(&link.handle, news.clone());
    let veils = spread_veils(&mut link, false)?;
    link.sync().and_then(|()| nudge())?;
    let entered = |event| match event {
        wl_pointer::Event::Enter { surface, surface_x, surface_y, .. } => {
            let Rect { x, y, .. } = veils.iter().find(|veil| veil.surface == surface)?.display;
            Some(Point { x: x + surface_x as i32, y: y + surface_y as i32 })
        }
        _ => None,
    };
    let place = link.wait_for(Some(ENTRY_LIMIT), || news.take().into_iter().find_map(entered))?;
    lift(&mut link, &veils)?;
    place.map(Some).ok_or_else(|| holding("button"))
}

/// All that a client is told without the focus.
pub fn keymap(socket: &Path) -> Result<Keyboard> {
    Ok(listen(&mut Link::open(socket)?)?.0)
}

/// It takes the focus for a moment.
pub fn keyboard(socket: &Path) -> Result<Keyboard> {
    let mut link = Link::open(socket)?;
    let (mut keyboard, news) = listen(&mut link)?;
    if keyboard.keymap.is_empty() {
        return Ok(keyboard);
    }
    let veils = spread_veils(&mut link, true)?;
    let mut is_held = None;
    let mut hear = |event| match event {
        wl_keyboard::Event::Enter { keys, .. } => {
            is_held = Some(!keys.is_empty());
            None
        }
        wl_keyboard::Event::Modifiers {
            mods_depressed, mods_latched, mods_locked, group, ..
        } => {
            (keyboard.locks, keyboard.group) = (mods_locked, group);
            is_held.map(|is_held| is_held || mods_depressed | mods_latched != 0)
        }
        _ => None,
    };
    let is_held =
        link.wait_for(Some(ENTRY_LIMIT), || news.take().into_iter().find_map(&mut hear))?;
    lift(&mut link, &veils)?;
    if is_held.ok_or(Code::SeatBusy)? { Err(holding("key")) } else { Ok(keyboard) }
}

fn listen(link: &mut Link) -> Result<(Keyboard, Inbox<WlKeyboard>)> {
    let (mut keyboard, news) = (Keyboard::default(), Inbox::new());
    seat_with(link, Capability::Keyboard)?
        .map(|seat| seat.get_keyboard(&link.handle, news.clone()));
    link.sync()?;
    for event in news.take() {
        if let wl_keyboard::Event::Keymap { fd, size, .. } = event {
            keyboard.keymap = vec![0; size.min(LONGEST_KEYMAP) as usize];
            File::from(fd)
                .read_exact_at(&mut keyboard.keymap, 0)
                .map_err(crate::wayland::failed)?;
        }
    }
    Ok((keyboard, news))
}

/// Asking a seat for a device that it lacks would end the connection.
fn seat_with(link: &mut Link, wanted: Capability) -> Result<Option<WlSeat>> {
    let news = Inbox::new();
    let seat: Option<WlSeat> = link.bind_each(5, || news.clone()).next();
    link.sync()?;
    let has_it = |event| matches!(event, wl_seat::Event::Capabilities { capabilities: WEnum::Value(all) } if all.contains(wanted));
    Ok(seat.filter(|_| news.take().into_iter().any(has_it)))
}

/// For the keyboard, one pixel that lets the pointer through is enough.
fn spread_veils(link: &mut Link, for_keys: bool) -> Result<Vec<Veil>> {
    let (compositor, shell): (WlCompositor, ZwlrLayerShellV1) = (link.bind(4)?, link.bind(3)?);
    let (memory, viewporter): (WlShm, WpViewporter) = (link.bind(1)?, link.bind(1)?);
    let (handle, clear) = (link.handle.clone(), shared_memory(&[], 4)?);
    let pixel = memory.create_pool(clear.as_fd(), 4, &handle, ()).create_buffer(
        0,
        1,
        1,
        4,
        Format::Argb8888,
        &handle,
        (),
    );
    let mut veils = Vec::new();
    for output in link.outputs()?.into_iter().take(if for_keys { 1 } else { usize::MAX }) {
        let (surface, news) = (compositor.create_surface(&handle, ()), Inbox::new());
        let place = Some(&output.proxy).filter(|_| !for_keys);
        let layer = shell.get_layer_surface(
            &surface,
            place,
            Layer::Overlay,
            "desktop-tools".into(),
            &handle,
            news.clone(),
        );
        if for_keys {
            layer.set_size(1, 1);
            layer.set_keyboard_interactivity(KeyboardInteractivity::Exclusive);
            surface.set_input_region(Some(&compositor.create_region(&handle, ())));
        } else {
            layer.set_anchor(Anchor::all());
            layer.set_exclusive_zone(-1);
        }
        surface.commit();
        let configured = link.wait_for(Some(ANSWER_LIMIT), || news.take().pop())?;
        let Some(zwlr_layer_surface_v1::Event::Configure { serial, width, height }) = configured
        else {
            return Err(silent());
        };
        layer.ack_configure(serial);
        viewporter
            .get_viewport(&surface, &handle, ())
            .set_destination(width.max(1) as i32, height.max(1) as i32);
        surface.attach(Some(&pixel), 0, 0);
        surface.commit();
        veils.push(Veil { surface, display: output.bounds });
    }
    Ok(veils)
}

/// They are gone when this returns, which the end of the connection would not tell.
fn lift(link: &mut Link, veils: &[Veil]) -> Result<()> {
    for Veil { surface, .. } in veils {
        surface.attach(None, 0, 0);
        surface.commit();
    }
    link.sync()
}
