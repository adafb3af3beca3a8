//! The session, its displays, Spaces and windows.

use objc2_app_kit::{NSApplication, NSScreen, NSWindow};
use objc2_core_foundation::{CFArray, CFNumber, CFUUID, CGPoint};
use objc2_core_graphics::{
    CGDisplayIsAsleep, CGDisplayRotation, CGMainDisplayID, CGSessionCopyCurrentDictionary,
    CGWindowListCopyWindowInfo, CGWindowListOption, kCGNullWindowID,
};
use objc2_foundation::{NSNumber, ns_string};
use platform::timing::MACOS_MAIN_THREAD_LIMIT;
use platform::{Picture, Rect, Result, StopToken};

use super::convert::{area, owned, plain_or_absent, string};
use super::main_thread::on_main;
use super::private::{CONNECTION, MANAGED_SPACES, SPACES_OF_WINDOWS, UUID_OF_DISPLAY};
use super::{Native, capture, capture_command, vision};
use crate::system::{CaptureRoute, CaptureTarget, ScreenInfo, VisionLine, WindowServer};
use crate::value::Value;

/// The mask for all Spaces: the current ones, the others, and the user's.
const ALL_SPACES: i32 = 7;

impl WindowServer for Native {
    fn session(&self) -> Value {
        plain_or_absent(CGSessionCopyCurrentDictionary())
    }

    fn boot_id(&self) -> String {
        let mut id = [0_u8; 64];
        let (name, mut length) = (c"kern.bootsessionuuid".as_ptr(), id.len());
        // SAFETY: the buffer has that length, and nothing is written to the kernel. A failure
        // leaves it empty.
        unsafe {
            libc::sysctlbyname(
                name,
                id.as_mut_ptr().cast(),
                &raw mut length,
                std::ptr::null_mut(),
                0,
            )
        };
        String::from_utf8_lossy(&id).trim_end_matches('\0').to_owned()
    }

    fn window_list(&self, only_on_screen: bool) -> Value {
        let which = match only_on_screen {
            true => CGWindowListOption::OptionOnScreenOnly,
            false => CGWindowListOption::OptionAll,
        };
        let options = which | CGWindowListOption::ExcludeDesktopElements;
        plain_or_absent(CGWindowListCopyWindowInfo(options, kCGNullWindowID))
    }

    fn window_at(&self, x: f64, y: f64) -> Result<u32> {
        let number = on_main(MACOS_MAIN_THREAD_LIMIT, move |main| {
            // It answers only in a process that has its application object.
            NSApplication::sharedApplication(main);
            NSWindow::windowNumberAtPoint_belowWindowWithWindowNumber(CGPoint::new(x, y), 0, main)
        });
        Ok(number?.try_into().unwrap_or(0))
    }

    fn screens(&self) -> Result<Vec<ScreenInfo>> {
        Ok(on_main(MACOS_MAIN_THREAD_LIMIT, |main| {
            NSScreen::screens(main).iter().filter_map(|it| describe(&it)).collect()
        })?)
    }

    fn managed_spaces(&self) -> Result<Value> {
        let (connection, copy) = (CONNECTION.get()?, MANAGED_SPACES.get()?);
        // SAFETY: a Copy function, on this process's own connection.
        Ok(plain_or_absent(unsafe { owned(copy(connection())) }))
    }

    fn spaces_of(&self, window: u32) -> Value {
        let (Ok(connection), Ok(copy)) = (CONNECTION.get(), SPACES_OF_WINDOWS.get()) else {
            return Value::Absent;
        };
        let windows = CFArray::from_retained_objects(&[CFNumber::new_i64(window.into())]);
        // SAFETY: a Copy function, on this process's own connection, with a list of numbers.
        plain_or_absent(unsafe { owned(copy(connection(), ALL_SPACES, windows.as_opaque())) })
    }

    fn are_displays_asleep(&self) -> bool {
        CGDisplayIsAsleep(CGMainDisplayID())
    }

    fn capture(
        &self,
        route: CaptureRoute,
        target: CaptureTarget,
        bounds: Rect,
        stop: &StopToken,
    ) -> Result<Picture> {
        let size = (bounds.width.unsigned_abs(), bounds.height.unsigned_abs());
        match route {
            CaptureRoute::Framework => capture::capture(target, size, stop),
            CaptureRoute::Command => capture_command::capture(target, bounds, stop),
        }
    }

    fn recognize(&self, picture: &Picture, stop: &StopToken) -> Result<Vec<VisionLine>> {
        vision::recognize(picture, stop)
    }
}

fn describe(screen: &NSScreen) -> Option<ScreenInfo> {
    let number = screen.deviceDescription().objectForKey(ns_string!("NSScreenNumber"))?;
    let id = number.downcast_ref::<NSNumber>()?.as_u32();
    // SAFETY: a Create function, which gives null for a display that has gone.
    let uuid = UUID_OF_DISPLAY.function.and_then(|create| unsafe { owned(create(id)) });
    Some(ScreenInfo {
        id,
        uuid: uuid.and_then(|uuid| CFUUID::new_string(None, Some(&uuid))).map(|it| string(&it)),
        name: screen.localizedName().to_string(),
        frame: area(screen.frame()),
        visible_frame: area(screen.visibleFrame()),
        scale: screen.backingScaleFactor(),
        rotation: CGDisplayRotation(id),
    })
}
