//! Learning the state of the person's devices, which a client is told only while it has them.
//!
//! So an invisible surface covers each display for a moment.

use std::fs::File;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::Path;

use platform::timing::{COMPOSITOR_ANSWER_LIMIT, WAYLAND_PROBE_ENTRY_LIMIT};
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
use crate::wayland::silent;

const LONGEST_KEYMAP: u32 = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Probe {
    Pointer,
    Keyboard,
    Drawing,
}

struct ProbeSurface {
    surface: WlSurface,
    display: Rect,
}

/// Where the pointer is, or None if there is none. Fails while a button is down, since the pointer
/// then stays with the window that got the press.
///
/// `nudge` moves it by nothing: under newer sway, and when hidden, it enters a surface only then.
pub fn pointer(socket: &Path, nudge: impl FnOnce() -> Result<()>) -> Result<Option<Point>> {
    let mut link = Link::open(socket)?;
    let Some(seat) = seat_with(&mut link, Capability::Pointer)? else { return Ok(None) };
    let inbox = Inbox::new();
    seat.get_pointer(&link.handle, inbox.clone());
    let probes = cover_displays(&mut link, Probe::Pointer)?;
    link.sync().and_then(|()| nudge())?;
    let entered = |event| match event {
        wl_pointer::Event::Enter { surface, surface_x, surface_y, .. } => {
            let Rect { x, y, .. } = probes.iter().find(|probe| probe.surface == surface)?.display;
            Some(Point { x: x + surface_x as i32, y: y + surface_y as i32 })
        }
        _ => None,
    };
    let place = link
        .wait_for(Some(WAYLAND_PROBE_ENTRY_LIMIT), || inbox.take().into_iter().find_map(entered))?;
    remove(&mut link, &probes)?;
    place.map(Some).ok_or_else(|| holding("button"))
}

/// The keyboard's map, which is all that a client is told without the focus.
pub fn keymap(socket: &Path) -> Result<Keyboard> {
    Ok(listen(&mut Link::open(socket)?)?.0)
}

/// The keyboard's map, layout and locks. It takes the focus for a moment.
pub fn keyboard(socket: &Path) -> Result<Keyboard> {
    let mut link = Link::open(socket)?;
    let (mut keyboard, inbox) = listen(&mut link)?;
    if keyboard.keymap.is_empty() {
        return Ok(keyboard);
    }
    let probes = cover_displays(&mut link, Probe::Keyboard)?;
    let mut is_held = None;
    let mut on_event = |event| match event {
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
    let is_held = link.wait_for(Some(WAYLAND_PROBE_ENTRY_LIMIT), || {
        inbox.take().into_iter().find_map(&mut on_event)
    })?;
    remove(&mut link, &probes)?;
    if is_held.ok_or(Code::SeatBusy)? { Err(holding("key")) } else { Ok(keyboard) }
}

fn listen(link: &mut Link) -> Result<(Keyboard, Inbox<WlKeyboard>)> {
    let (mut keyboard, inbox) = (Keyboard::default(), Inbox::new());
    seat_with(link, Capability::Keyboard)?
        .map(|seat| seat.get_keyboard(&link.handle, inbox.clone()));
    link.sync()?;
    for event in inbox.take() {
        if let wl_keyboard::Event::Keymap { fd, size, .. } = event {
            keyboard.keymap = read_keymap(fd, size)?;
        }
    }
    Ok((keyboard, inbox))
}

pub fn read_keymap(file: OwnedFd, size: u32) -> Result<Vec<u8>> {
    let mut keymap = vec![0; size.min(LONGEST_KEYMAP) as usize];
    File::from(file).read_exact_at(&mut keymap, 0).map_err(crate::wayland::failed)?;
    Ok(keymap)
}

/// Whether a surface on top of all others is drawn, which under a session lock none is.
pub fn draws_overlays(mut link: Link) -> Result<bool> {
    let (probes, frames) = (cover_displays(&mut link, Probe::Drawing)?, Inbox::new());
    // Some compositors grant a hidden surface one frame a second.
    for _ in 0..2 {
        for ProbeSurface { surface, .. } in &probes {
            surface.frame(&link.handle, frames.clone());
            surface.damage(0, 0, 1, 1);
            surface.commit();
        }
        if link.wait_for(Some(WAYLAND_PROBE_ENTRY_LIMIT), || frames.take().pop())?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The seat, if it has that device. Asking it for one that it lacks would end the connection.
fn seat_with(link: &mut Link, wanted: Capability) -> Result<Option<WlSeat>> {
    let inbox = Inbox::new();
    let seat: Option<WlSeat> = link.bind_each(5, || inbox.clone()).next();
    link.sync()?;
    let has_it = |event| matches!(event, wl_seat::Event::Capabilities { capabilities: WEnum::Value(all) } if all.contains(wanted));
    Ok(seat.filter(|_| inbox.take().into_iter().any(has_it)))
}

/// Shows the probe surfaces. Only those for the pointer fill their displays. The others are one
/// pixel that lets it through.
fn cover_displays(link: &mut Link, probe: Probe) -> Result<Vec<ProbeSurface>> {
    let for_keys = probe == Probe::Keyboard;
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
    let mut probes = Vec::new();
    for output in link.outputs()?.into_iter().take(if for_keys { 1 } else { usize::MAX }) {
        let (surface, inbox) = (compositor.create_surface(&handle, ()), Inbox::new());
        let place = Some(&output.proxy).filter(|_| !for_keys);
        let layer = shell.get_layer_surface(
            &surface,
            place,
            Layer::Overlay,
            "desktop-tools".into(),
            &handle,
            inbox.clone(),
        );
        if probe == Probe::Pointer {
            layer.set_anchor(Anchor::all());
            layer.set_exclusive_zone(-1);
        } else {
            layer.set_size(1, 1);
            surface.set_input_region(Some(&compositor.create_region(&handle, ())));
        }
        if for_keys {
            layer.set_keyboard_interactivity(KeyboardInteractivity::Exclusive);
        }
        surface.commit();
        let configured = link.wait_for(Some(COMPOSITOR_ANSWER_LIMIT), || inbox.take().pop())?;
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
        probes.push(ProbeSurface { surface, display: output.bounds });
    }
    Ok(probes)
}

/// Unmaps the probe surfaces. They are gone when this returns, which the end of the connection
/// would not tell.
fn remove(link: &mut Link, probes: &[ProbeSurface]) -> Result<()> {
    for ProbeSurface { surface, .. } in probes {
        surface.attach(None, 0, 0);
        surface.commit();
    }
    link.sync()
}
