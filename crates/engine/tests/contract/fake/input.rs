//! The fake back end's sending: each gesture becomes writes to a window.

use std::cell::Cell;

use platform::*;

use super::receiving::{Aim, Effect};
use super::{FakeDesktop, ms};

/// What becomes of a gesture at its first write.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fate {
    #[default]
    Acknowledged,
    /// All of it arrives, by a route that offers no receipt.
    NoReceipt,
    NotSent,
    /// The first write arrives, and is reported as failed.
    CutShort,
    KillsTheApp,
    FreezesTheApp,
}

/// A way in which a back end loses time before its first write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stall {
    /// 2 ms in [`Permit::pause`].
    Pause,
    /// 10 ms in [`Permit::wait_until`].
    WaitUntil,
    /// 150 ms, of which the permit is not told.
    Unannounced,
}

struct NothingBorrowed;

impl Borrowed for NothingBorrowed {}

impl Input for FakeDesktop {
    fn ping(&self, window: &Window, stop: &StopToken) -> Result<()> {
        self.await_app(window, stop)?;
        self.asked().find(window).map(drop).ok_or(Code::WindowNotFound.into())
    }

    fn check_route(&self, _: &Window, gesture: &Gesture, _: Mode) -> Result<()> {
        let lacks_route =
            !self.asked().runs_closed_menus && matches!(gesture, Gesture::RunMenuCommand(_));
        if lacks_route { Err(Code::Unsupported.into()) } else { Ok(()) }
    }

    fn bring_forward(&self, window: &Window, _: &StopToken) -> Result<Box<dyn Borrowed>> {
        self.asked().front = Some(window.id);
        Ok(Box::new(NothingBorrowed))
    }

    fn send(&self, window: &Window, gesture: &Gesture, permit: &Permit) -> Result<Receipt> {
        if *gesture == Gesture::CloseMenus && !self.has_open_menu(window) {
            return Ok(Receipt::default());
        }
        if permit.mode() == Mode::Foreground {
            permit.bring_forward(window)?;
        }
        let stall = self.world.lock().stall.take();
        match stall {
            Some(Stall::Pause) => permit.pause(ms(2))?,
            Some(Stall::WaitUntil) => {
                let start = self.now();
                permit.wait_until(ms(1000), || Ok(self.now() > start))?;
            }
            Some(Stall::Unannounced) => self.pass(ms(150)),
            None => {}
        }
        let sending = Sending { desktop: self, window, permit, fate: Cell::new(None) };
        Ok(Receipt { acknowledged: sending.send(gesture)? })
    }
}

impl FakeDesktop {
    fn has_open_menu(&self, window: &Window) -> bool {
        self.world.lock().find(window).is_some_and(|window| window.has_open_menu())
    }
}

/// One gesture on its way. Each method says whether the app acknowledged all that it wrote.
struct Sending<'a> {
    desktop: &'a FakeDesktop,
    window: &'a Window,
    permit: &'a Permit<'a>,
    /// Taken from the world at the first write.
    fate: Cell<Option<Fate>>,
}

impl Sending<'_> {
    fn send(&self, gesture: &Gesture) -> Result<bool> {
        let on = |control: &Node| Aim::Control(control.id.clone());
        match gesture {
            Gesture::Click { target, button, .. } => {
                let input = if *button == Button::Right { "right click" } else { "click" };
                self.write(input, place_of(target)?, Effect::Click(*button))
            }
            Gesture::Scroll { target, .. } => self.write("scroll", place_of(target)?, Effect::None),
            Gesture::Drag { path, duration, .. } => {
                let is_answered = self.write("drag", Aim::Place(path[0]), Effect::None)?;
                self.permit.pause(*duration).map(|()| is_answered)
            }
            Gesture::Hold { target, duration, .. } => {
                let is_answered = self.write("hold", place_of(target)?, Effect::None)?;
                self.permit.pause(*duration).map(|()| is_answered)
            }
            Gesture::Keys(chords) => self.permit.press_each(chords, |chord| self.press(chord)),
            Gesture::InsertText { text, .. } => self.type_text(text),
            Gesture::ReplaceText { text, field, .. } => {
                self.permit.check()?;
                self.focus_on(field, |length| 0..length);
                if text.is_empty() { self.type_batch("") } else { self.type_text(text) }
            }
            Gesture::SelectText { control, range } => {
                let is_answered = self.write("select", on(control), Effect::None)?;
                self.focus_on(control, |_| range.clone());
                Ok(is_answered)
            }
            Gesture::Paste(_) => self.write("paste", Aim::Focus, Effect::Paste),
            &Gesture::SetNumber { ref control, number } => {
                let edit = Effect::Edit(Box::new(move |slider| {
                    slider.scale.iter_mut().for_each(|scale| scale.now = number.round());
                }));
                self.write(&format!("set {number}"), on(control), edit)
            }
            Gesture::SetCell { cell, text } => {
                let (input, text) = (format!("set {}", &**text), text.to_string());
                self.write(&input, on(cell), Effect::Edit(Box::new(move |it| it.relabel(&text))))
            }
            Gesture::ChooseFile(path) => {
                let input = format!("choose {}", &**path);
                self.write(&input, Aim::Window, Effect::ChooseFile(path.to_string()))
            }
            Gesture::PickMenuItem(item) => self.write("pick", on(item), Effect::Pick),
            Gesture::RunMenuCommand(item) => self.write("run", on(item), Effect::Pick),
            Gesture::CloseMenus => self.write("close menus", Aim::Window, Effect::CloseMenus),
            _ => Err(Code::Unsupported.into()),
        }
    }

    /// Gives a field the focus, and selects the range that `choose` makes of its length.
    fn focus_on(&self, field: &Node, choose: impl Fn(usize) -> std::ops::Range<usize>) {
        let mut world = self.desktop.world.lock();
        let Some(window) = world.find(self.window) else { return };
        window.focus = Some(field.id.clone());
        if let Some(field) = window.by_id(&field.id) {
            field.selection = choose(field.text.as_ref().map_or(0, |text| text.chars().count()));
        }
    }

    fn press(&self, chord: &Chord) -> Result<bool> {
        let (input, effect) = match chord.key {
            _ if chord.is_shortcut() => ("shortcut".to_owned(), Effect::None),
            Key::Character(character) => return self.type_batch(&character.to_string()),
            Key::Named(name) => {
                let effect = match name {
                    NamedKey::Tab => Effect::Type("\t".into()),
                    NamedKey::Enter => Effect::Type("\n".into()),
                    NamedKey::Escape => Effect::CloseMenus,
                    _ => Effect::None,
                };
                (format!("{name:?}").to_lowercase(), effect)
            }
            other => (format!("{other:?}").to_lowercase(), Effect::None),
        };
        self.write(&input, Aim::Focus, effect)
    }

    fn type_text(&self, text: &str) -> Result<bool> {
        let size = self.desktop.world.lock().batch;
        self.permit.type_in_parts(text, |part| {
            let mut is_answered = true;
            for (index, batch) in Vec::from_iter(part.chars()).chunks(size).enumerate() {
                if index > 0 {
                    self.permit.between_batches()?;
                }
                is_answered &= self.type_batch(&String::from_iter(batch))?;
            }
            Ok(is_answered)
        })
    }

    fn type_batch(&self, text: &str) -> Result<bool> {
        self.write(&format!("text {text}"), Aim::Focus, Effect::Type(text.to_owned()))
    }

    fn write(&self, input: &str, aim: Aim, effect: Effect) -> Result<bool> {
        let Self { desktop, window, permit, .. } = *self;
        let process = window.app.process;
        let fate = permit.write(|| {
            let mut world = desktop.asked();
            let fate = self.fate.get().unwrap_or_else(|| std::mem::take(&mut world.fate));
            self.fate.set(Some(fate));
            if fate == Fate::NotSent {
                return Err(WriteError::Rejected(Code::PersonActive.into()));
            }
            world.receive(window, input, aim, effect);
            match fate {
                Fate::KillsTheApp => world.kill(process.pid),
                Fate::FreezesTheApp => world.app(process.pid).is_frozen = true,
                _ => {}
            }
            world.count_write();
            if fate == Fate::CutShort {
                Err(WriteError::Failed(Code::Timeout.into()))
            } else {
                Ok(fate)
            }
        })?;
        if fate == Fate::NoReceipt {
            return Ok(false);
        }
        let answer = desktop.await_app(window, permit.stop()).and_then(|()| {
            let lives = desktop.world.lock().process(process.pid) == Some(process);
            if lives { Ok(()) } else { Err(Code::AppNotFound.into()) }
        });
        Ok(permit.receipt(answer))
    }
}

fn place_of(target: &Target) -> Result<Aim> {
    Ok(Aim::Place(match target {
        Target::Point(place) => *place,
        Target::Control(control) => control.visible.ok_or(Code::ElementOffScreen)?.center(),
    }))
}
