//! ScreenCaptureKit, which answers on a queue of its own.

use std::sync::mpsc;

use block2::RcBlock;
use objc2::AnyThread;
use objc2::rc::{Retained, autoreleasepool};
use objc2_core_foundation::{CFRetained, CGPoint, CGRect, CGSize};
use objc2_core_graphics::{
    CGBitmapContextCreate, CGColorSpace, CGContext, CGImage, CGImageAlphaInfo,
    CGImageByteOrderInfo, CGMainDisplayID, kCGColorSpaceSRGB,
};
use objc2_foundation::{NSArray, NSError};
use objc2_screen_capture_kit::{
    SCContentFilter, SCScreenshotManager, SCShareableContent, SCStreamConfiguration,
};
use platform::{Code, Error, Picture, Result, StopToken};

use crate::permissions::Permission;
use crate::system::CaptureTarget;

/// `SCStreamErrorUserDeclined`.
const DECLINED: isize = -3801;

pub fn capture(target: CaptureTarget, size: (u32, u32), stop: &StopToken) -> Result<Picture> {
    // A filter aborts a process that has yet to connect to the window server.
    CGMainDisplayID();
    let ((sender, receiver), notifier) = (mpsc::channel(), stop.notifier().clone());
    let finish = move |picture: Result<Picture>| {
        let _ = sender.send(picture);
        notifier.notify();
    };
    let listed = RcBlock::new(move |content: *mut SCShareableContent, error: *mut NSError| {
        // SAFETY: each is null, or an object that lives through this call.
        let (content, error) = unsafe { (content.as_ref(), error.as_ref()) };
        match content.ok_or_else(|| failure(error)).and_then(|content| filter(content, target)) {
            Ok(filter) => capture_image(&filter, target, size, finish.clone()),
            Err(error) => finish(Err(error)),
        }
    });
    // SAFETY: the block is copied, and all that it holds may go to another thread.
    autoreleasepool(|_| unsafe {
        SCShareableContent::getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler(true, true, &listed);
    });
    stop.wait_for(|| receiver.try_recv().ok())?
}

fn filter(
    content: &SCShareableContent,
    target: CaptureTarget,
) -> Result<Retained<SCContentFilter>> {
    // SAFETY: these only read the list, and make a filter from one of its members.
    let filter = unsafe {
        match target {
            CaptureTarget::Window(id) => {
                content.windows().iter().find(|it| it.windowID() == id).map(|window| {
                    SCContentFilter::initWithDesktopIndependentWindow(
                        SCContentFilter::alloc(),
                        &window,
                    )
                })
            }
            CaptureTarget::Display(id) => {
                let mut overlays = content.windows().to_vec();
                overlays.retain(|it| it.windowLayer() == crate::OVERLAY_LAYER as isize);
                content.displays().iter().find(|it| it.displayID() == id).map(|display| {
                    SCContentFilter::initWithDisplay_excludingWindows(
                        SCContentFilter::alloc(),
                        &display,
                        &NSArray::from_retained_slice(&overlays),
                    )
                })
            }
        }
    };
    filter.ok_or_else(|| {
        Error::new(
            Code::NoPicture,
            "ScreenCaptureKit does not offer it, as when it is asleep or closed.",
        )
    })
}

fn capture_image(
    filter: &SCContentFilter,
    target: CaptureTarget,
    (width, height): (u32, u32),
    finish: impl Fn(Result<Picture>) + Send + 'static,
) {
    let taken = RcBlock::new(move |image: *mut CGImage, error: *mut NSError| {
        // SAFETY: each is null, or an object that lives through this call.
        let (image, error) = unsafe { (image.as_ref(), error.as_ref()) };
        finish(image.and_then(|it| pixels(it, size_of(it))).ok_or_else(|| failure(error)));
    });
    // SAFETY: plain setters, all there since macOS 14.2. The block is copied, and all that it holds
    // may go to another thread.
    unsafe {
        let configuration = SCStreamConfiguration::new();
        configuration.setWidth(width as usize);
        configuration.setHeight(height as usize);
        configuration.setScalesToFit(true);
        configuration.setShowsCursor(false);
        configuration.setIgnoreShadowsSingleWindow(true);
        configuration.setIgnoreGlobalClipSingleWindow(true);
        configuration.setIncludeChildWindows(matches!(target, CaptureTarget::Display(_)));
        SCScreenshotManager::captureImageWithFilter_configuration_completionHandler(
            filter,
            &configuration,
            Some(&taken),
        );
    }
}

pub fn size_of(image: &CGImage) -> (usize, usize) {
    (CGImage::width(Some(image)), CGImage::height(Some(image)))
}

/// Copies an image's pixels by drawing it at that size, which converts from whatever layout and
/// colour space it has.
pub fn pixels(image: &CGImage, (width, height): (usize, usize)) -> Option<Picture> {
    let mut bgrx = vec![0_u8; width.checked_mul(height)?.checked_mul(4)?];
    let layout = CGImageAlphaInfo::PremultipliedFirst.0 | CGImageByteOrderInfo::Order32Little.0;
    // SAFETY: the buffer holds that many rows of that length, and outlives the context.
    let context = unsafe {
        CGBitmapContextCreate(
            bgrx.as_mut_ptr().cast(),
            width,
            height,
            8,
            width * 4,
            srgb().as_deref(),
            layout,
        )
    }?;
    let whole = CGRect::new(CGPoint::ZERO, CGSize::new(width as f64, height as f64));
    CGContext::draw_image(Some(&context), whole, Some(image));
    drop(context);
    Some(Picture { width: width.try_into().ok()?, height: height.try_into().ok()?, bgrx })
}

pub fn srgb() -> Option<CFRetained<CGColorSpace>> {
    // SAFETY: the framework's own constant.
    CGColorSpace::with_name(Some(unsafe { kCGColorSpaceSRGB }))
}

fn failure(error: Option<&NSError>) -> Error {
    match error {
        Some(error) if error.code() == DECLINED => Permission::ScreenRecording.missing(),
        Some(error) => Error::new(
            Code::NoPicture,
            format!("ScreenCaptureKit failed: {}", error.localizedDescription()),
        ),
        None => Error::new(Code::NoPicture, "ScreenCaptureKit gave no picture."),
    }
}
