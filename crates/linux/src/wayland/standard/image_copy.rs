//! Pictures of a window or a display through ext-image-copy-capture.

use std::path::Path;

use platform::timing::COMPOSITOR_ANSWER_LIMIT;
use platform::{Code, Error, Picture, Rect, Result};
use wayland_client::WEnum;
use wayland_client::protocol::wl_output::Transform;
use wayland_client::protocol::wl_shm::Format;
use wayland_protocols::ext::image_capture_source::v1::client::ext_foreign_toplevel_image_capture_source_manager_v1::ExtForeignToplevelImageCaptureSourceManagerV1 as WindowSources;
use wayland_protocols::ext::image_capture_source::v1::client::ext_image_capture_source_v1::ExtImageCaptureSourceV1 as Source;
use wayland_protocols::ext::image_capture_source::v1::client::ext_output_image_capture_source_manager_v1::ExtOutputImageCaptureSourceManagerV1 as DisplaySources;
use wayland_protocols::ext::image_copy_capture::v1::client::ext_image_copy_capture_frame_v1::Event as FrameEvent;
use wayland_protocols::ext::image_copy_capture::v1::client::ext_image_copy_capture_manager_v1::{
    ExtImageCopyCaptureManagerV1 as Manager, Options,
};
use wayland_protocols::ext::image_copy_capture::v1::client::ext_image_copy_capture_session_v1::Event as SessionEvent;

use super::toplevels::Toplevels;
use crate::wayland::capture::crop;
use crate::wayland::compositor::lacks;
use crate::wayland::link::{Inbox, Link};
use crate::wayland::pixels::{SharedBuffer, bytes_per_pixel, upright};
use crate::wayland::scene::Surface;

/// How many pixels a scaled size may be off by rounding.
const ROUNDING: f64 = 2.0;

pub fn offers_windows(link: &Link) -> bool {
    link.offers("ext_foreign_toplevel_image_capture_source_manager_v1")
        && link.offers("ext_image_copy_capture_manager_v1")
}

/// A window's own pixels, however it is covered.
pub fn window(socket: &Path, surface: &Surface) -> Result<Picture> {
    let mut toplevels = Toplevels::open(socket)?;
    toplevels.read()?;
    let handle = toplevels.capture_handle(&surface.handle).ok_or_else(super::not_identified)?;
    let link = &mut toplevels.link;
    let source = link.bind::<WindowSources>(1)?.create_source(&handle, &link.handle, ());
    let picture = copy(link, &source)?;
    let scales = link.outputs()?.into_iter().map(|it| it.screen().scale);
    let scales = Vec::from_iter(scales.flat_map(|it| [it, it.ceil()]).chain([1.0]));
    cut_to_size(picture, surface.bounds, &scales)
}

/// A display's pixels, upright and without the pointer.
pub fn display(socket: &Path, bounds: Rect) -> Result<Picture> {
    let mut link = Link::open(socket)?;
    let sources: DisplaySources = link.bind(1)?;
    let output = link.outputs()?.into_iter().find(|output| output.bounds == bounds);
    let source =
        sources.create_source(&output.ok_or(Code::DisplayNotFound)?.proxy, &link.handle, ());
    copy(&mut link, &source)
}

fn copy(link: &mut Link, source: &Source) -> Result<Picture> {
    let (manager, offers, events) = (link.bind::<Manager>(1)?, Inbox::new(), Inbox::new());
    let session = manager.create_session(source, Options::empty(), &link.handle, offers.clone());
    link.sync()?;
    let (mut size, mut formats) = ((0, 0), Vec::new());
    let mut note_offer = |event| {
        match event {
            SessionEvent::BufferSize { width, height } => size = (width, height),
            SessionEvent::ShmFormat { format: WEnum::Value(format) } => formats.push(format),
            SessionEvent::Done => return Some(true),
            SessionEvent::Stopped => return Some(false),
            _ => {}
        }
        None
    };
    let is_offered = link.wait_for(Some(COMPOSITOR_ANSWER_LIMIT), || {
        offers.take().into_iter().find_map(&mut note_offer)
    })?;
    if is_offered != Some(true) || size.0 == 0 || size.1 == 0 {
        return Err(not_copied());
    }
    // Transparency shows where a window's shadow ends.
    formats.sort_by_key(|it| !matches!(it, Format::Argb8888 | Format::Abgr8888));
    let known = formats.iter().find_map(|it| Some((*it, bytes_per_pixel(*it)?)));
    let (format, bytes) = known.ok_or_else(|| lacks(&format!("pixel format but {formats:?}")))?;
    let buffer = SharedBuffer::new(link, format, (size.0, size.1, size.0.saturating_mul(bytes)))?;
    let frame = session.create_frame(&link.handle, events.clone());
    frame.attach_buffer(&buffer.proxy);
    frame.damage_buffer(0, 0, size.0.cast_signed(), size.1.cast_signed());
    frame.capture();
    let mut turned = Transform::Normal;
    let mut outcome = |event| {
        match event {
            FrameEvent::Transform { transform: WEnum::Value(transform) } => turned = transform,
            FrameEvent::Ready => return Some(true),
            FrameEvent::Failed { .. } => return Some(false),
            _ => {}
        }
        None
    };
    let is_ready = link.wait_for(Some(COMPOSITOR_ANSWER_LIMIT), || {
        events.take().into_iter().find_map(&mut outcome)
    })?;
    if is_ready != Some(true) {
        return Err(not_copied());
    }
    Ok(upright(buffer.picture()?, false, turned))
}

fn not_copied() -> Error {
    Error::new(Code::NoPicture, "The compositor gave no picture.")
}

/// The part of the picture that has the window's size at one of the scales. A compositor may
/// include the app's shadows and menus, and does not tell where in the picture the window lies.
fn cut_to_size(picture: Picture, size: Rect, scales: &[f64]) -> Result<Picture> {
    let whole = Rect::new(0, 0, picture.width.cast_signed(), picture.height.cast_signed());
    let fits = |area: &Rect| {
        let is_near = |pixels: i32, points: i32, scale: f64| {
            (f64::from(points) * scale - f64::from(pixels)).abs() <= ROUNDING
        };
        scales.iter().any(|scale| {
            is_near(area.width, size.width, *scale) && is_near(area.height, size.height, *scale)
        })
    };
    if fits(&whole) {
        return Ok(picture);
    }
    // A shadow is translucent, or black in a picture without transparency.
    let opaque = || area_of(&picture, |pixel| pixel[3] == u8::MAX).filter(fits);
    let lit = || area_of(&picture, |pixel| pixel[..3] != [0; 3]).filter(fits);
    let area = opaque().or_else(lit).ok_or_else(|| {
        Error::new(Code::NoPicture, "The compositor's picture has another size than the window.")
    })?;
    crop(&picture, whole, area)
}

/// The smallest area that holds every such pixel.
fn area_of(picture: &Picture, counts: fn(&[u8; 4]) -> bool) -> Option<Rect> {
    let rows = picture.bgrx.as_chunks::<4>().0.chunks_exact(picture.width as usize);
    let span = |(y, row): (i32, &[[u8; 4]])| {
        let (left, right) = (row.iter().position(counts)?, row.iter().rposition(counts)?);
        Some(Rect::new(left as i32, y, (right - left + 1) as i32, 1))
    };
    (0..).zip(rows).filter_map(span).reduce(Rect::union)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shadow_is_cut_off_and_a_picture_of_another_size_is_refused() {
        let is_window =
            |place: u32| (4..24).contains(&(place % 30)) && (6..16).contains(&(place / 30));
        for shadow in [[40; 4], [0, 0, 0, 255]] {
            let pixels =
                (0..900).flat_map(|place| if is_window(place) { [255; 4] } else { shadow });
            let picture = Picture { width: 30, height: 30, bgrx: pixels.collect() };
            let cut = cut_to_size(picture.clone(), Rect::new(0, 0, 10, 5), &[1.0, 2.0]).unwrap();
            assert_eq!((cut.width, cut.height, cut.bgrx), (20, 10, vec![255; 800]));
            assert!(cut_to_size(picture, Rect::new(0, 0, 10, 5), &[1.0]).is_err());
        }
    }
}
