//! Writing a picture to the file that the caller named.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use platform::{Code, Error, Mode, Picture, Rect, Result};
use protocol::args::{PictureOptions, Region};
use protocol::results::{Saved, Size};

use super::{extent, map_rect, rows};
use crate::Call;

/// Finds what would make saving fail, before any work is done.
pub fn check_destination(options: &PictureOptions) -> Result<()> {
    validate_destination(options)?;
    options.save_path.iter().try_for_each(|path| check_free(Path::new(path), options.overwrite))
}

/// Checks the form of `save_path`, and that `region` has one.
pub fn validate_destination(options: &PictureOptions) -> Result<()> {
    let Some(path) = options.save_path.as_deref().map(Path::new) else {
        let cropped = options.region.is_some();
        return if cropped { Err(Error::invalid("`region` needs `save_path`.")) } else { Ok(()) };
    };
    if !path.is_absolute() || !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("png")) {
        return Err(Error::invalid("`save_path` must be an absolute path that ends in .png."));
    }
    Ok(())
}

/// Fails unless the path is unused, or is a plain writable file and `overwrite` is set.
pub fn check_free(path: &Path, overwrite: bool) -> Result<()> {
    match path.symlink_metadata() {
        Ok(existing) if !existing.is_file() => {
            let message = "`save_path` is a link, a folder or a device, which is never replaced.";
            Err(Error::new(Code::FileExists, message).with_hint("Choose another path."))
        }
        Ok(existing) if existing.permissions().readonly() => {
            let message = "`save_path` is a write-protected file, which is never replaced.";
            Err(Error::new(Code::FileExists, message).with_hint("Choose another path."))
        }
        Ok(_) if !overwrite => Err(Code::FileExists.into()),
        _ => Ok(()),
    }
}

/// Saves the picture, which spans `area`, if the options ask for that.
pub fn png(
    call: &Call,
    picture: &Picture,
    area: Rect,
    options: &PictureOptions,
) -> Result<Option<Saved>> {
    let Some(path) = &options.save_path else { return Ok(None) };
    let part = match options.region {
        Some(region) => crop(region, area, picture)?,
        None => extent(picture),
    };
    write(call, Path::new(path), options.overwrite, |file| encode(picture, part, file))?;
    let size = Size { width: part.width as u32, height: part.height as u32 };
    Ok(Some(Saved { path: path.clone(), size }))
}

fn crop(region: Region, area: Rect, picture: &Picture) -> Result<Rect> {
    let [x, y, width, height] =
        [region.x, region.y, region.width, region.height].map(|value| value.round() as i32);
    let shared = Rect::new(x, y, width, height).intersection(area);
    let whole = extent(picture);
    shared.and_then(|shared| map_rect(shared, area, whole).intersection(whole)).ok_or_else(|| {
        let Rect { x, y, width, height } = area;
        Error::invalid(format!(
            "`region` holds no part of the picture, which is {width}x{height} at ({x}, {y}) on the desktop."
        ))
    })
}

fn encode(picture: &Picture, part: Rect, output: &mut dyn Write) -> io::Result<()> {
    let pixels = rows(picture, part).flat_map(|row| row.chunks_exact(4));
    let rgb: Vec<u8> = pixels.flat_map(|bgrx| [bgrx[2], bgrx[1], bgrx[0]]).collect();
    let mut encoder = png::Encoder::new(output, part.width as u32, part.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    Ok(writer.finish()?)
}

/// The file appears whole or not at all, readable by its owner alone, and only while the agent may act.
pub fn write(
    call: &Call,
    path: &Path,
    overwrite: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let failed = |error: io::Error| match error.kind() {
        ErrorKind::AlreadyExists => Code::FileExists.into(),
        cause => Error::new(Code::SaveFailed, format!("{path:?} could not be written: {cause}.")),
    };
    let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path)).map_err(failed)?;
    let mut output = BufWriter::new(draft.as_file());
    fill(&mut output).and_then(|()| output.flush()).map_err(failed)?;
    drop(output);
    call.stop.check()?;
    call.caller.may_send(Mode::Background)?;
    let _acting = call.caller.begin_input()?;
    let placed = if overwrite { draft.persist(path) } else { draft.persist_noclobber(path) };
    placed.map(drop).map_err(|refusal| failed(refusal.error))
}
