//! One function for each row of the tool table.

mod apps;
mod arrival;
mod cells;
mod clipboard;
mod controls;
mod dialog_answer;
mod dialogs;
mod dock;
mod drop_down;
mod inspect;
mod installed;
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
use protocol::results::Output;
use protocol::{Reply, Request, returns};

use crate::{Call, guard};

/// Runs the arm of a request. Each must give the type that the tool table names for its tool.
macro_rules! dispatch {
    ($request:expr; $($tool:ident($arguments:pat) => $run:expr,)*) => {
        match $request {
            $(Request::$tool($arguments) => Ok(Output::<returns::$tool>::from($run?).into_reply()),)*
        }
    };
}

/// Runs one request. An error from an action means that nothing was sent.
pub fn run(call: &Call, request: Request) -> Result<Reply> {
    call.stop.check()?;
    if !matches!(request, Request::Apps(_) | Request::Windows(_)) {
        guard::may_look(call)?;
    }
    dispatch! { request;
        Apps(arguments) => listing::apps(call, &arguments),
        Windows(arguments) => listing::windows(call, &arguments),
        Screen(arguments) => screen::screen(call, &arguments),
        Inspect(arguments) => inspect::inspect(call, &arguments),
        Wait(arguments) => wait::wait(call, &arguments),
        Launch(arguments) => launch::launch(call, &arguments),
        Click(arguments) => pointer::click(call, &arguments),
        Scroll(arguments) => pointer::scroll(call, &arguments),
        Drag(arguments) => pointer::drag(call, &arguments),
        Type(arguments) => keyboard::replace(call, &arguments),
        Insert(arguments) => keyboard::insert(call, &arguments),
        Key(arguments) => keyboard::key(call, &arguments),
        Read(arguments) => read::read(call, &arguments),
        Hover(arguments) => pointer::hover(call, &arguments),
        Press(arguments) => pointer::press(call, &arguments),
        Select(arguments) => controls::select(call, &arguments),
        SetValue(arguments) => controls::set_value(call, &arguments),
        ElementAction(arguments) => controls::element_action(call, &arguments),
        SetCell(arguments) => cells::set_cell(call, &arguments),
        FillPassword(arguments) => password::fill_password(call, &arguments),
        Menus(arguments) => menu_bar::menus(call, &arguments),
        Menu(arguments) => menu_bar::menu(call, &arguments),
        Dialog(arguments) => dialogs::dialog(call, &arguments),
        DialogAnswer(arguments) => dialog_answer::answer(call, &arguments),
        Open(arguments) => launch::open(call, &arguments),
        Activate(on) => apps::activate(call, &on.target),
        Hide(on) => apps::hide(call, &on.target),
        Unhide(on) => apps::unhide(call, &on.target),
        Quit(arguments) => apps::quit(call, &arguments),
        Focus(on) => windows::arrange(call, &on, Arrangement::Focus),
        Minimize(on) => windows::arrange(call, &on, Arrangement::Minimize),
        Restore(on) => windows::arrange(call, &on, Arrangement::Restore),
        Maximize(on) => windows::arrange(call, &on, Arrangement::Maximize),
        Fullscreen(arguments) => windows::fullscreen(call, &arguments),
        Move(arguments) => windows::move_to(call, &arguments),
        Resize(arguments) => windows::resize(call, &arguments),
        Close(on) => windows::close(call, &on),
        Spaces(_) => spaces::spaces(call),
        SwitchSpace(arguments) => spaces::switch(call, &arguments),
        ClipboardRead(arguments) => clipboard::read(call, &arguments),
        ClipboardWrite(content) => clipboard::replace(call, &content),
        MenubarItems(_) => tray::items(call),
        MenubarClick(arguments) => tray::click(call, &arguments),
        Dock(arguments) => dock::dock(call, &arguments),
        Notifications(_) => notifications::list(call),
        NotificationAction(arguments) => notifications::respond(call, &arguments),
        SystemKey(arguments) => system_keyboard::system_key(call, &arguments),
        InputSource(arguments) => system_keyboard::input_source(call, &arguments),
    }
}
