//! A display's pixels through wlr-screencopy.

use std::path::Path;

use platform::timing::COMPOSITOR_ANSWER_LIMIT;
use platform::{Code, Picture, Rect, Result};
use wayland_client::WEnum;
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_frame_v1::{Event, Flags};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1;

use super::link::{Inbox, Link};
use super::pixels::{SharedBuffer, upright};
use super::{failed, silent};

/// A display's pixels, upright and without the pointer.
pub fn capture(socket: &Path, display: Rect) -> Result<Picture> {
    let mut link = Link::open(socket)?;
    let manager: ZwlrScreencopyManagerV1 = link.bind(1)?;
    let output = link.outputs()?.into_iter().find(|output| output.bounds == display);
    let (output, inbox) = (output.ok_or(Code::DisplayNotFound)?, Inbox::new());
    let frame = manager.capture_output(0, &output.proxy, &link.handle, inbox.clone());
    let offer =
        link.wait_for(Some(COMPOSITOR_ANSWER_LIMIT), || inbox.take().pop())?.ok_or_else(silent)?;
    let Event::Buffer { format: WEnum::Value(format), width, height, stride } = offer else {
        return Err(failed("it would not copy the display"));
    };
    let buffer = SharedBuffer::new(&link, format, (width, height, stride))?;
    frame.copy(&buffer.proxy);
    let mut is_inverted = false;
    let mut outcome = |event| match event {
        Event::Flags { flags } => {
            is_inverted = flags == WEnum::Value(Flags::YInvert);
            None
        }
        other => Some(matches!(other, Event::Ready { .. })),
    };
    let ready = link.wait_for(Some(COMPOSITOR_ANSWER_LIMIT), || {
        inbox.take().into_iter().find_map(&mut outcome)
    })?;
    if ready != Some(true) {
        return Err(failed("it did not copy the display, which may be off"));
    }
    Ok(upright(buffer.picture()?, is_inverted, output.transform))
}
