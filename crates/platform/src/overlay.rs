//! What is drawn over the desktop to show the person where agents act.

use std::time::Instant;

use parking_lot::Mutex;

use crate::timing::{OVERLAY_PICTURE_GAP, OVERLAY_VACATED_TIME};
use crate::{Picture, Rect, Result};

/// One part of the overlay.
#[derive(Clone, PartialEq, Eq)]
pub struct Sprite {
    pub area: Rect,
    /// It is stretched over the area. The fourth byte of a pixel is 255, or all four are 0 where the
    /// desktop shows through.
    pub picture: Picture,
}

/// A back end's way to draw above all windows. What it draws takes no input and no focus, and is in
/// no list of windows or menus.
pub trait Canvas: Send {
    /// Shows these sprites in place of the earlier ones, the last in front. It returns once the
    /// display server has taken the change. With none, it keeps no resource.
    fn draw(&mut self, sprites: &[Sprite]) -> Result<()>;
}

/// A [`Canvas`] that is cleared while a picture is taken of the screen.
pub struct Overlay(Mutex<State>);

struct State {
    canvas: Box<dyn Canvas>,
    shown: Vec<Sprite>,
    /// The sprites that have just gone, and when. The screen may still show them.
    vacated: Vec<(Sprite, Instant)>,
    pictures_under_way: usize,
    last_picture: Option<Instant>,
}

impl Overlay {
    pub fn new(canvas: Box<dyn Canvas>) -> Self {
        let (shown, vacated) = Default::default();
        Self(Mutex::new(State {
            canvas,
            shown,
            vacated,
            pictures_under_way: 0,
            last_picture: None,
        }))
    }

    /// Shows these sprites, unless pictures are being taken. The caller repeats this for as long as
    /// it wants any.
    pub fn show(&self, sprites: Vec<Sprite>) -> Result<()> {
        let mut state = self.0.lock();
        // Pictures come in series, between which the overlay must not flicker.
        let is_early = state.last_picture.is_some_and(|it| it.elapsed() < OVERLAY_PICTURE_GAP);
        let must_wait = state.shown.is_empty() && (is_early || state.pictures_under_way > 0);
        if must_wait { Ok(()) } else { state.draw(sprites) }
    }

    /// Runs `capture` while nothing is drawn. It gets the sprites that the screen may still show.
    pub fn cleared<T>(&self, capture: impl FnOnce(&[Sprite]) -> Result<T>) -> Result<T> {
        let mut state = self.0.lock();
        state.draw(Vec::new())?;
        state.pictures_under_way += 1;
        let vacated = Vec::from_iter(state.vacated.iter().map(|(sprite, _)| sprite.clone()));
        drop(state);
        let captured = capture(&vacated);
        let mut state = self.0.lock();
        state.pictures_under_way -= 1;
        state.last_picture = Some(Instant::now());
        captured
    }
}

impl State {
    fn draw(&mut self, sprites: Vec<Sprite>) -> Result<()> {
        self.vacated.retain(|(_, since)| since.elapsed() < OVERLAY_VACATED_TIME);
        if sprites.is_empty() && self.shown.is_empty() {
            return Ok(());
        }
        let drawn = self.canvas.draw(&sprites);
        let earlier = std::mem::replace(&mut self.shown, sprites);
        let gone = earlier.into_iter().filter(|sprite| !self.shown.contains(sprite));
        self.vacated.extend(gone.map(|sprite| (sprite, Instant::now())));
        drawn
    }
}

/// Makes `shown` hold exactly the `wanted` sprites, each with what `make` gives for it, and returns
/// what stood for the others. A sprite that stays is not made anew.
pub fn reconcile<T, E>(
    shown: &mut Vec<(Sprite, T)>,
    wanted: &[Sprite],
    mut make: impl FnMut(&Sprite) -> Result<T, E>,
) -> Result<Vec<T>, E> {
    for sprite in wanted {
        if shown.iter().all(|(known, _)| known != sprite) {
            shown.push((sprite.clone(), make(sprite)?));
        }
    }
    Ok(shown.extract_if(.., |(known, _)| !wanted.contains(known)).map(|(_, it)| it).collect())
}
