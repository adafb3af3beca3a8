//! Vision's text recognition.

use std::sync::mpsc;

use objc2::AnyThread;
use objc2::rc::autoreleasepool;
use objc2_core_foundation::CFData;
use objc2_core_graphics::{
    CGBitmapInfo, CGColorRenderingIntent, CGDataProvider, CGImage, CGImageAlphaInfo,
    CGImageByteOrderInfo,
};
use objc2_foundation::{NSArray, NSDictionary};
use objc2_vision::{
    VNImageRequestHandler, VNRecognizeTextRequest, VNRecognizedTextObservation, VNRequest,
    VNRequestTextRecognitionLevel,
};
use platform::{Code, Error, Picture, Result, StopToken};

use super::capture::srgb;
use super::convert::area;
use crate::system::VisionLine;

/// Recognises text on a thread of its own, since the first request loads a model and the caller may
/// give up.
pub fn recognize(picture: &Picture, stop: &StopToken) -> Result<Vec<VisionLine>> {
    let ((sender, receiver), notifier, picture) =
        (mpsc::channel(), stop.notifier().clone(), picture.clone());
    let work = move || {
        let _ = sender.send(autoreleasepool(|_| lines(&picture)));
        notifier.notify();
    };
    std::thread::Builder::new().name("vision".to_owned()).spawn(work).map_err(failure)?;
    stop.wait_for(|| receiver.try_recv().ok())?
}

fn lines(Picture { width, height, bgrx }: &Picture) -> Result<Vec<VisionLine>> {
    let (width, height) = (*width as usize, *height as usize);
    let data = CGDataProvider::with_cf_data(Some(&CFData::from_bytes(bgrx)));
    let layout =
        CGBitmapInfo(CGImageAlphaInfo::NoneSkipFirst.0 | CGImageByteOrderInfo::Order32Little.0);
    let intent = CGColorRenderingIntent::RenderingIntentDefault;
    // SAFETY: a picture holds that many rows of that length, and there is no table for decoding.
    let image = unsafe {
        CGImage::new(
            width,
            height,
            8,
            32,
            width * 4,
            srgb().as_deref(),
            layout,
            data.as_deref(),
            std::ptr::null(),
            false,
            intent,
        )
    };
    let image = image.ok_or_else(|| failure("the picture is empty"))?;
    let request = VNRecognizeTextRequest::new();
    request.setRecognitionLevel(VNRequestTextRecognitionLevel::Accurate);
    request.setAutomaticallyDetectsLanguage(true);
    // Names and code are to be read as they stand.
    request.setUsesLanguageCorrection(false);
    // SAFETY: no option is given.
    let handler = unsafe {
        VNImageRequestHandler::initWithCGImage_options(
            VNImageRequestHandler::alloc(),
            &image,
            &NSDictionary::new(),
        )
    };
    let requests = NSArray::<VNRequest>::from_slice(&[&request]);
    handler.performRequests_error(&requests).map_err(|it| failure(it.localizedDescription()))?;
    Ok(request.results().iter().flatten().filter_map(|it| line(&it)).collect())
}

fn line(found: &VNRecognizedTextObservation) -> Option<VisionLine> {
    let best = found.topCandidates(1).firstObject()?;
    // SAFETY: a plain getter.
    let area = area(unsafe { found.boundingBox() });
    Some(VisionLine { text: best.string().to_string(), confidence: best.confidence().into(), area })
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::OcrUnavailable, format!("Vision failed: {cause}."))
        .with_hint("Run `desktop-tools doctor`.")
}
