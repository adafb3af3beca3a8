//! The person's mouse and keys on a private desktop, with agents shut out meanwhile.
//!
//! It lasts until they hand back or `watch` ends. A closed page does not end it, since a login may
//! be half done.

use client::Client;
use host::remote::Devices;
use parking_lot::Mutex;
use protocol::{Chord, Error, Key, Modifier};
use serde::Deserialize;

/// What a page sends.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Input {
    TakeOver,
    HandBack,
    Move { x: i16, y: i16 },
    Button { button: u8, down: bool, modifiers: Vec<Modifier> },
    Key { key: String, modifiers: Vec<Modifier> },
    Text { text: String },
}

pub struct Takeover {
    host: Client,
    held: Mutex<Option<Devices>>,
}

impl Takeover {
    pub fn new(host: Client) -> Self {
        Self { host, held: Mutex::default() }
    }

    pub fn is_held(&self) -> bool {
        self.held.lock().is_some()
    }

    /// Input is ignored unless the person has taken over.
    pub fn handle(&self, input: Input) -> Result<(), Error> {
        let mut held = self.held.lock();
        match (input, held.as_mut()) {
            (Input::TakeOver, None) => {
                let devices = Devices::connect()?;
                self.host.set_takeover(true)?;
                *held = Some(devices);
            }
            (Input::HandBack, _) => {
                // The devices are given up before agents are let in again.
                *held = None;
                self.host.set_takeover(false)?;
            }
            (Input::Move { x, y }, Some(devices)) => devices.move_to(x, y)?,
            (Input::Button { button: button @ 1..=7, down, modifiers }, Some(devices)) => {
                devices.set_button(button, down, &modifiers)?;
            }
            (Input::Key { key, modifiers }, Some(devices)) => {
                devices.tap(&Chord::parse(&key, &modifiers)?)?
            }
            (Input::Text { text }, Some(devices)) => {
                for character in text.chars().filter(|it| !it.is_control() || "\n\t".contains(*it))
                {
                    devices
                        .tap(&Chord { key: Key::Character(character), modifiers: Vec::new() })?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
