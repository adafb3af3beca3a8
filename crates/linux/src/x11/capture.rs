//! Pictures of windows and displays.

use std::sync::Arc;

use platform::timing::{X11_REPAINT_CONFIRMATION_LIMIT, X11_REPAINT_LIMIT, X11_REPAINT_QUIET_TIME};
use platform::{Code, Display, Picture, Presence, Rect, StopToken};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ConnectionExt as _, Drawable, ImageFormat, ImageOrder, PixmapWrapper,
};
use x11rb::protocol::{Event, composite};
use x11rb::wrapper::ConnectionExt as _;

use super::redirect::{Redirect, Repaint};
use super::server::{Fault, Result, fault, to_rectangle, unless_gone};
use super::windows::GeometryQuery;
use super::{X11, xid};

impl X11 {
    pub fn capture_window(
        self: &Arc<Self>,
        window: &platform::Window,
        stop: &StopToken,
    ) -> Result<Picture> {
        match window.presence {
            Presence::Minimized | Presence::AppHidden => {
                return Err(no_picture("The window is minimised"));
            }
            Presence::OtherSpace => return Err(no_picture("The window is on another workspace")),
            Presence::Shown | Presence::OffScreen => {}
        }
        let (conn, id) = (&self.server.conn, xid(window));
        let border = conn.get_geometry(id)?;
        let area = self.uncover(window, stop)?;
        let pixmap = conn.generate_id()?;
        unless_gone(composite::name_window_pixmap(conn, id, pixmap)?.check())?
            .ok_or_else(|| no_picture("The window is not shown"))?;
        let pixmap = PixmapWrapper::for_pixmap(conn, pixmap);
        let border = i32::from(border.reply()?.border_width);
        self.read_pixels(pixmap.pixmap(), Rect { x: area.x + border, y: area.y + border, ..area })
    }

    /// Has the app paint all of its window, as if nothing covered it. Gives the window's bounds in
    /// its own coordinates.
    pub fn uncover(self: &Arc<Self>, window: &platform::Window, stop: &StopToken) -> Result<Rect> {
        let (id, bounds) = (xid(window), window.bounds);
        Picture::check_size(bounds, 1.0)?;
        let whole = GeometryQuery::ask(&self.server, id)?.area()?;
        let whole = whole.filter(|whole| whole.intersection(bounds) == Some(bounds));
        let whole = whole.ok_or_else(|| no_picture("The window has just moved or closed"))?;
        let area = Rect { x: bounds.x - whole.x, y: bounds.y - whole.y, ..bounds };
        let redirect = self.redirect(id, area)?;
        self.await_repaint(window, &redirect, &stop.within(X11_REPAINT_LIMIT))?;
        Ok(area)
    }

    pub fn capture_display(&self, display: &Display) -> Result<Picture> {
        self.read_pixels(self.server.root, display.bounds)
    }

    fn await_repaint(
        &self,
        window: &platform::Window,
        redirect: &Redirect,
        stop: &StopToken,
    ) -> Result<()> {
        let unpainted = || no_picture("The app has not repainted the covered part of its window");
        let mut verified =
            redirect.verified.try_lock_until(stop.deadline()).ok_or_else(unpainted)?;
        if *verified {
            return Ok(());
        }
        let damage = redirect.damage;
        let paints = self.events.track(stop.notifier(), false, move |painted, event| {
            *painted |= matches!(event, Event::DamageNotify(paint) if paint.damage == damage);
            *painted
        });
        let painted =
            |stop: &StopToken| stop.wait_for(|| std::mem::take(&mut *paints.state()).then_some(()));
        let paints_all = self.toolkit(window)?.x11.paints_every_pixel;
        let mut repaint = redirect.repaint()?;
        if repaint == Repaint::Unconfirmed {
            // A frozen app's picture is what the person sees of it.
            let _ = self.ping(window, &stop.within(X11_REPAINT_CONFIRMATION_LIMIT));
        } else if repaint != Repaint::Complete {
            // Apps paint in several passes, and the first may only clear.
            self.ping(window, stop).map_err(|_| unpainted())?;
        }
        let confirmation = stop.within(X11_REPAINT_CONFIRMATION_LIMIT);
        while repaint != Repaint::Complete {
            if repaint == Repaint::Unconfirmed {
                if painted(&confirmation.within(X11_REPAINT_QUIET_TIME))
                    .and_then(|()| confirmation.check())
                    .is_err()
                {
                    break;
                }
            } else if repaint == Repaint::Background && !paints_all {
                if painted(&stop.within(X11_REPAINT_QUIET_TIME)).is_err() || stop.check().is_err() {
                    break;
                }
            } else {
                stop.check().and_then(|()| painted(stop)).map_err(|_| unpainted())?;
            }
            repaint = redirect.repaint()?;
        }
        *verified = true;
        Ok(())
    }

    /// Reads an area's pixels, on the connection that watches nothing. The server lifts a software
    /// cursor once it has begun its reply, and would write the event for that damage into the
    /// middle of the pixels.
    pub(super) fn read_pixels(&self, source: Drawable, area: Rect) -> Result<Picture> {
        Picture::check_size(area, 1.0)?;
        self.server.conn.sync()?;
        let quiet = self.exclusive.lock();
        let (conn, at) = (&quiet.conn, to_rectangle(area));
        let image =
            conn.get_image(ImageFormat::Z_PIXMAP, source, at.x, at.y, at.width, at.height, !0)?;
        let image =
            unless_gone(image.reply())?.ok_or_else(|| no_picture("The size has just changed"))?;
        let (width, height) = (u32::from(at.width), u32::from(at.height));
        let is_bgrx = matches!(image.depth, 24 | 32)
            && conn.setup().image_byte_order == ImageOrder::LSB_FIRST
            && image.data.len() == width as usize * height as usize * 4;
        if !is_bgrx {
            let message =
                format!("Only 24-bit colour can be captured, and this has {}.", image.depth);
            return Err(fault(Code::NoPicture, message));
        }
        Ok(Picture { width, height, bgrx: image.data })
    }
}

fn no_picture(reason: &str) -> Fault {
    fault(Code::NoPicture, format!("{reason}, so there is no picture."))
}
