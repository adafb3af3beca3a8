//! The overlay on macOS: a borderless window for each sprite, at a level of its own.

use std::cell::RefCell;

use objc2::rc::Retained;
use objc2::{AnyThread, MainThreadMarker, MainThreadOnly};
use objc2_app_kit::{
    NSApplication, NSBackingStoreType, NSColor, NSImage, NSImageScaling, NSImageView, NSPanel,
    NSWindowAnimationBehavior, NSWindowCollectionBehavior, NSWindowSharingType, NSWindowStyleMask,
};
use objc2_core_foundation::{CGPoint, CGRect, CGSize};
use objc2_core_graphics::{
    CGBitmapContextCreate, CGBitmapContextCreateImage, CGDisplayBounds, CGImageAlphaInfo,
    CGImageByteOrderInfo, CGMainDisplayID,
};
use platform::{Canvas, Picture, Result, Sprite, reconcile};

use super::capture::srgb;
use super::main_thread::post_to_main;
use crate::OVERLAY_LAYER;

thread_local! {
    /// Used only on the main thread.
    static SHOWN: RefCell<Vec<(Sprite, Retained<NSPanel>)>> = RefCell::default();
}

/// It does not wait for the main thread, since a picture of the screen waits for the panels to go.
pub struct PanelCanvas;

impl Canvas for PanelCanvas {
    fn draw(&mut self, sprites: &[Sprite]) -> Result<()> {
        let sprites = sprites.to_vec();
        post_to_main(move |main| {
            SHOWN.with_borrow_mut(|shown| {
                let Ok(gone) = reconcile(shown, &sprites, |it| {
                    Ok::<_, std::convert::Infallible>(show(it, main))
                });
                gone.iter().for_each(|panel| panel.close());
            });
        });
        Ok(())
    }
}

fn show(Sprite { area, picture }: &Sprite, main: MainThreadMarker) -> Retained<NSPanel> {
    NSApplication::sharedApplication(main);
    let bottom = CGDisplayBounds(CGMainDisplayID()).size.height - f64::from(area.bottom());
    let size = CGSize::new(area.width.into(), area.height.into());
    let panel = NSPanel::initWithContentRect_styleMask_backing_defer(
        NSPanel::alloc(main),
        CGRect::new(CGPoint::new(area.x.into(), bottom), size),
        NSWindowStyleMask::Borderless | NSWindowStyleMask::NonactivatingPanel,
        NSBackingStoreType::Buffered,
        false,
    );
    // SAFETY: the `Retained` owns the panel, so closing must not release it too.
    unsafe { panel.setReleasedWhenClosed(false) };
    panel.setLevel(OVERLAY_LAYER as isize);
    panel.setIgnoresMouseEvents(true);
    panel.setHidesOnDeactivate(false);
    panel.setHasShadow(false);
    panel.setOpaque(false);
    panel.setBackgroundColor(Some(&NSColor::clearColor()));
    panel.setSharingType(NSWindowSharingType::None);
    panel.setAnimationBehavior(NSWindowAnimationBehavior::None);
    panel.setCollectionBehavior(
        NSWindowCollectionBehavior::CanJoinAllSpaces
            | NSWindowCollectionBehavior::FullScreenAuxiliary
            | NSWindowCollectionBehavior::Transient
            | NSWindowCollectionBehavior::IgnoresCycle,
    );
    if let Some(image) = image_of(picture, size) {
        let view = NSImageView::imageViewWithImage(&image, main);
        view.setImageScaling(NSImageScaling::ScaleAxesIndependently);
        panel.setContentView(Some(&view));
    }
    panel.orderFrontRegardless();
    panel
}

fn image_of(picture: &Picture, size: CGSize) -> Option<Retained<NSImage>> {
    let (width, height, mut pixels) =
        (picture.width as usize, picture.height as usize, picture.bgrx.clone());
    let layout = CGImageAlphaInfo::PremultipliedFirst.0 | CGImageByteOrderInfo::Order32Little.0;
    if pixels.len() != 4 * width * height {
        return None;
    }
    // SAFETY: the buffer holds that many rows of that length, and outlives the context. The image
    // is a copy.
    let context = unsafe {
        CGBitmapContextCreate(
            pixels.as_mut_ptr().cast(),
            width,
            height,
            8,
            4 * width,
            srgb().as_deref(),
            layout,
        )
    }?;
    let image = CGBitmapContextCreateImage(Some(&context))?;
    Some(NSImage::initWithCGImage_size(NSImage::alloc(), &image, size))
}
