//! The faults of a request that show without a look at the desktop.

use platform::{Chord, Error, Result};
use protocol::Request;
use protocol::args::{Act, Aim};

use super::{
    cells, clipboard, controls, dialog_answer, inspect, keyboard, launch, password, ranges, read,
};
use crate::condition::Watcher;
use crate::{Call, picture};

/// `has_window` says whether a condition that names no window will be given one.
pub fn request(call: &Call, request: &Request, has_window: bool) -> Result<()> {
    let act = |act: &Act| {
        let condition = act.expect.as_ref().map(|it| &it.condition);
        condition.map_or(Ok(()), |it| Watcher::validate(call, it, true))
    };
    let aimed = |own: &Act, aim: &Aim| match aim.element.is_some() == aim.point.is_some() {
        true => Err(Error::invalid("Give exactly one of `element` and `point`.")),
        false => act(own),
    };
    match request {
        Request::Wait(it) => Watcher::validate(call, &it.condition, has_window),
        Request::Inspect(it) => {
            inspect::validate(it).and(picture::validate_destination(&it.picture))
        }
        Request::Screen(it) => picture::validate_destination(&it.picture),
        Request::SystemKey(it) => Chord::parse(&it.key, &it.modifiers).map(drop),
        Request::ClipboardWrite(it) => clipboard::validate(it),
        Request::Launch(it) => launch::validate(it),
        Request::Open(it) => {
            let application = it.application.as_ref().map_or(Ok(()), launch::validate_application);
            launch::validate_item(&it.item).and(application)
        }
        Request::Click(it) => aimed(&it.act, &it.aim),
        Request::Scroll(it) => aimed(&it.act, &it.aim),
        Request::Hover(it) => aimed(&it.act, &it.aim),
        Request::Press(it) => aimed(&it.act, &it.aim),
        Request::Drag(it) => act(&it.act),
        Request::Type(it) => keyboard::plain_text(&it.text).and(act(&it.act)),
        Request::Insert(it) => keyboard::validate_insert(it).and(act(&it.act)),
        Request::Key(it) => keyboard::chords(it).and(act(&it.act)),
        Request::Select(it) => controls::to_select(it).and(act(&it.act)),
        Request::SetCells(it) => ranges::parse_block(it).and(act(&it.act)),
        Request::Read(it) => read::range_to_read(it).map(drop),
        Request::SetValue(it) => act(&it.act),
        Request::SetCell(it) => cells::text_of(it).and(act(&it.act)),
        Request::ElementAction(it) => act(&it.act),
        Request::FillPassword(it) => password::realm_of(it).and(act(&it.act)),
        Request::DialogAnswer(it) => dialog_answer::validate(it),
        _ => Ok(()),
    }
}
