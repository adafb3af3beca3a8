//! One function for each row of the tool table.

mod apps;
mod arrival;
mod cells;
mod clipboard;
mod controls;
mod dialogs;
mod dock;
mod inspect;
mod keyboard;
mod launch;
mod listing;
mod menu_bar;
mod notifications;
mod password;
mod paste;
mod pointer;
mod read;
mod screen;
mod sheet_entry;
mod spaces;
mod system_keyboard;
mod toggle;
mod tray;
mod wait;
mod windows;

use platform::{Arrangement, Result};
use protocol::{Reply, Request};

use crate::{Call, guard};

/// An error from an action means that nothing was sent.
pub fn run(call: &Call, request: Request) -> Result<Reply> {
    call.stop.check()?;
    if !matches!(request, Request::Apps(_) | Request::Windows(_)) {
        guard::may_look(call)?;
    }
    match request {
        Request::Apps(arguments) => listing::apps(call, &arguments),
        Request::Windows(arguments) => listing::windows(call, &arguments),
        Request::Screen(arguments) => screen::screen(call, &arguments),
        Request::Inspect(arguments) => inspect::inspect(call, &arguments),
        Request::Wait(arguments) => wait::wait(call, &arguments),
        Request::Launch(arguments) => launch::launch(call, &arguments),
        Request::Click(arguments) => pointer::click(call, &arguments),
        Request::Scroll(arguments) => pointer::scroll(call, &arguments),
        Request::Drag(arguments) => pointer::drag(call, &arguments),
        Request::Type(arguments) => keyboard::replace(call, &arguments),
        Request::Insert(arguments) => keyboard::insert(call, &arguments),
        Request::Key(arguments) => keyboard::key(call, &arguments),
        Request::Read(arguments) => read::read(call, &arguments),
        Request::Hover(arguments) => pointer::hover(call, &arguments),
        Request::Press(arguments) => pointer::press(call, &arguments),
        Request::Select(arguments) => controls::select(call, &arguments),
        Request::SetValue(arguments) => controls::set_value(call, &arguments),
        Request::ElementAction(arguments) => controls::element_action(call, &arguments),
        Request::SetCell(arguments) => cells::set_cell(call, &arguments),
        Request::FillPassword(arguments) => password::fill_password(call, &arguments),
        Request::Menus(arguments) => menu_bar::menus(call, &arguments),
        Request::Menu(arguments) => menu_bar::menu(call, &arguments),
        Request::Dialog(arguments) => dialogs::dialog(call, &arguments),
        Request::DialogAnswer(arguments) => dialogs::answer(call, &arguments),
        Request::Open(arguments) => launch::open(call, &arguments),
        Request::Activate(on) => apps::activate(call, &on.target),
        Request::Hide(on) => apps::hide(call, &on.target),
        Request::Unhide(on) => apps::unhide(call, &on.target),
        Request::Quit(arguments) => apps::quit(call, &arguments),
        Request::Focus(on) => windows::arrange(call, &on, Arrangement::Focus),
        Request::Minimize(on) => windows::arrange(call, &on, Arrangement::Minimize),
        Request::Restore(on) => windows::arrange(call, &on, Arrangement::Restore),
        Request::Maximize(on) => windows::arrange(call, &on, Arrangement::Maximize),
        Request::Fullscreen(arguments) => windows::fullscreen(call, &arguments),
        Request::Move(arguments) => windows::move_to(call, &arguments),
        Request::Resize(arguments) => windows::resize(call, &arguments),
        Request::Close(on) => windows::close(call, &on),
        Request::Spaces(_) => spaces::spaces(call),
        Request::SwitchSpace(arguments) => spaces::switch(call, &arguments),
        Request::ClipboardRead(arguments) => clipboard::read(call, &arguments),
        Request::ClipboardWrite(content) => clipboard::replace(call, &content),
        Request::MenubarItems(_) => tray::items(call),
        Request::MenubarClick(arguments) => tray::click(call, &arguments),
        Request::Dock(arguments) => dock::dock(call, &arguments),
        Request::Notifications(_) => notifications::list(call),
        Request::NotificationAction(arguments) => notifications::respond(call, &arguments),
        Request::SystemKey(arguments) => system_keyboard::system_key(call, &arguments),
        Request::InputSource(arguments) => system_keyboard::input_source(call, &arguments),
    }
}
