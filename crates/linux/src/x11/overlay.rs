//! The overlay on X11: an unmanaged window for each sprite, shaped so that it needs no compositor.

use std::sync::Arc;

use platform::timing::{X11_OVERLAY_FADE_LIMIT, X11_OVERLAY_QUIET_TIME, X11_OVERLAY_REPAINT_LIMIT};
use platform::{Canvas, Picture, Presence, Rect, Sprite, StopToken, reconcile};
use x11rb::connection::Connection;
use x11rb::protocol::shape::{self, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ClipOrdering, ConfigureWindowAux, ConnectionExt as _, CreateGCAux, CreateWindowAux,
    GcontextWrapper, ImageFormat, PixmapWrapper, PropMode, Rectangle, StackMode, Window,
    WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::server::{Result, Server, to_rectangle, unless_gone};
use super::stack::{Layer, frame_of, layers};
use super::{X11, xid};

/// A connection of its own, for as long as anything is shown.
#[derive(Default)]
pub struct X11Canvas(Option<(Server, Vec<(Sprite, Window)>)>);

impl Canvas for X11Canvas {
    fn draw(&mut self, sprites: &[Sprite]) -> platform::Result<()> {
        let connect = || Server::connect().map(|server| (server, Vec::new()));
        let (server, mut shown) = self.0.take().map_or_else(connect, Ok)?;
        update(&server, &mut shown, sprites)?;
        self.0 = (!shown.is_empty()).then_some((server, shown));
        Ok(())
    }
}

fn update(server: &Server, shown: &mut Vec<(Sprite, Window)>, sprites: &[Sprite]) -> Result<()> {
    for window in reconcile(shown, sprites, |sprite| map(server, sprite))? {
        server.conn.destroy_window(window)?;
    }
    // A window manager may raise a window above unmanaged ones.
    if let Some((_, lowest)) = shown.first()
        && !covers_of(server, *lowest)?.is_empty()
    {
        for (_, window) in shown.iter() {
            server.conn.configure_window(
                *window,
                &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE),
            )?;
        }
    }
    server.sync()
}

fn map(server: &Server, Sprite { area, picture }: &Sprite) -> Result<Window> {
    let (conn, atoms, at) = (&server.conn, &server.atoms, to_rectangle(*area));
    let depth = conn.get_geometry(server.root)?.reply()?.depth;
    let (width, height) = (picture.width as u16, picture.height as u16);
    // The server repeats a background that is smaller than its window.
    let background = PixmapWrapper::create_pixmap(conn, depth, server.root, width, height)?;
    let (pixmap, format) = (background.pixmap(), ImageFormat::Z_PIXMAP);
    let context = GcontextWrapper::create_gc(conn, pixmap, &CreateGCAux::new())?;
    conn.put_image(
        format,
        pixmap,
        context.gcontext(),
        width,
        height,
        0,
        0,
        0,
        depth,
        &picture.bgrx,
    )?
    .check()?;

    let (window, class) = (conn.generate_id()?, WindowClass::INPUT_OUTPUT);
    let attributes = CreateWindowAux::new().override_redirect(1).background_pixmap(pixmap);
    conn.create_window(
        depth,
        window,
        server.root,
        at.x,
        at.y,
        at.width,
        at.height,
        0,
        class,
        0,
        &attributes,
    )?;
    // Compositors animate no utility window, and hosts take none of the second type for a menu.
    let types = [server.atom("_NET_WM_WINDOW_TYPE_UTILITY")?, atoms._NET_WM_WINDOW_TYPE_DND];
    conn.change_property32(
        PropMode::REPLACE,
        window,
        atoms._NET_WM_WINDOW_TYPE,
        AtomEnum::ATOM,
        &types,
    )?;
    conn.change_property8(
        PropMode::REPLACE,
        window,
        AtomEnum::WM_CLASS,
        AtomEnum::STRING,
        b"overlay\0desktop-tools\0",
    )?;
    let set = |kind, parts: &[Rectangle]| {
        shape::rectangles(conn, SO::SET, kind, ClipOrdering::UNSORTED, window, 0, 0, parts)
            .map(drop)
    };
    set(SK::INPUT, &[])?;
    // A shape also spares the window a compositor's shadow.
    set(
        SK::BOUNDING,
        &if width == 1 { vec![Rectangle { x: 0, y: 0, ..at }] } else { drawn_runs(picture) },
    )?;
    conn.map_window(window)?;
    Ok(window)
}

/// The runs of pixels that are not transparent.
fn drawn_runs(picture: &Picture) -> Vec<Rectangle> {
    let mut runs = Vec::new();
    for (row, y) in picture.bgrx.as_chunks::<4>().0.chunks(picture.width as usize).zip(0..) {
        let mut x = 0;
        for run in row.chunk_by(|one, other| one[3] == other[3]) {
            runs.extend((run[0][3] != 0).then_some(Rectangle {
                x,
                y,
                width: run.len() as u16,
                height: 1,
            }));
            x += run.len() as i16;
        }
    }
    runs
}

/// What is drawn above a child of the root, apart from overlays. Those take no input.
fn covers_of(server: &Server, child: Window) -> Result<Vec<Rect>> {
    let above = layers(server)?.into_iter().skip_while(|layer| layer.id != child).skip(1);
    let mut covers = Vec::new();
    for Layer { id, area, .. } in above.filter(|layer| layer.shows) {
        let input = unless_gone(shape::get_rectangles(&server.conn, id, SK::INPUT)?.reply())?;
        covers.extend(input.filter(|it| !it.rectangles.is_empty()).map(|_| area));
    }
    Ok(covers)
}

impl X11 {
    pub fn covers(&self, window: &platform::Window) -> Result<Vec<Rect>> {
        covers_of(&self.server, frame_of(&self.server, xid(window))?)
    }

    /// Waits until the screen no longer shows sprites that have gone. Without a compositor the apps
    /// beneath must paint there, and a compositor may fade them out.
    pub(super) fn await_vacated(self: &Arc<Self>, sprites: &[Sprite]) -> Result<()> {
        let stop = StopToken::after(X11_OVERLAY_REPAINT_LIMIT);
        let mut pending = Vec::from_iter(sprites.iter().map(|sprite| sprite.area));
        for window in self.windows()?.iter().filter(|window| window.presence == Presence::Shown) {
            if pending.iter().any(|area| window.bounds.intersection(*area).is_some()) {
                // A frozen app paints nothing, and the picture then has what the person sees.
                let _ = self.settle(window, &stop);
                pending.retain(|area| window.bounds.intersection(*area) != Some(*area));
            }
        }
        let read = || -> Result<Vec<_>> {
            sprites.iter().map(|sprite| self.read_pixels(self.server.root, sprite.area)).collect()
        };
        let (fading, mut earlier) = (stop.within(X11_OVERLAY_FADE_LIMIT), read()?);
        while stop.pause(X11_OVERLAY_QUIET_TIME).is_ok() {
            let now = read()?;
            let is_there =
                sprites.iter().zip(&now).any(|(sprite, screen)| is_shown(sprite, screen));
            if !is_there && (now == earlier || fading.check().is_err()) {
                break;
            }
            earlier = now;
        }
        Ok(())
    }
}

/// Whether the screen has most of the sprite's coloured pixels.
fn is_shown(Sprite { picture, .. }: &Sprite, screen: &Picture) -> bool {
    let pairs = picture.bgrx.as_chunks::<4>().0.iter().cycle().zip(screen.bgrx.as_chunks::<4>().0);
    let coloured = pairs.filter(|(own, _)| own[3] != 0 && **own != [255; 4]);
    2 * coloured.clone().filter(|(own, seen)| own[..3] == seen[..3]).count() > coloured.count()
}
