//! Where `do` and `run` put a result's picture, since a shell shows only text.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use protocol::{Code, Error, Image, wire};

/// How many of the latest are kept.
const MOST_PICTURES: usize = 50;

/// The folder is the user's own, and outlasts a private desktop.
pub fn save(image: &Image) -> Result<PathBuf, Error> {
    let folder = wire::usual_state_folder()?.join("pictures");
    let save = || {
        host::prepare_private_folder(&folder)?;
        let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f-").to_string();
        let mut file =
            tempfile::Builder::new().prefix(&time).suffix(".jpg").tempfile_in(&folder)?;
        file.write_all(&BASE64_STANDARD.decode(&image.data).map_err(io::Error::other)?)?;
        let (_, path) = file.keep()?;
        let mut all = Vec::from_iter(fs::read_dir(&folder)?.flatten().map(|it| it.path()));
        all.sort();
        all.iter().rev().skip(MOST_PICTURES).for_each(|old| drop(fs::remove_file(old)));
        io::Result::Ok(path)
    };
    save().map_err(|cause| {
        let message = format!("The picture cannot be saved in {}: {cause}.", folder.display());
        Error::new(Code::StateUnavailable, message).with_hint("Set HOME to a folder of your own.")
    })
}
