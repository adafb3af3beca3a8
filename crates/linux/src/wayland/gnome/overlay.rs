//! The overlay under GNOME, which has no layer shell. The extension draws it.

use base64::prelude::{BASE64_STANDARD, Engine};
use platform::{Canvas, Result, Sprite};
use serde_json::json;

use super::ask;
use crate::wayland::bus::KeptBus;

/// It has a connection of its own, for as long as anything is shown.
#[derive(Default)]
pub struct ShellCanvas(Option<(KeptBus, Vec<Sprite>)>);

impl Canvas for ShellCanvas {
    fn draw(&mut self, sprites: &[Sprite]) -> Result<()> {
        let (bus, shown) = self.0.take().unwrap_or_default();
        if shown != sprites {
            let describe = |Sprite { area, picture }: &Sprite| {
                let pixels = BASE64_STANDARD.encode(&picture.bgrx);
                json!({"area": area, "width": picture.width, "height": picture.height, "pixels": pixels})
            };
            let all = Vec::from_iter(sprites.iter().map(describe));
            ask::<()>(&bus.get()?, &json!({"do": "drawOverlay", "to": all}))?;
        }
        self.0 = (!sprites.is_empty()).then(|| (bus, sprites.to_vec()));
        Ok(())
    }
}
