//! One function for each row of the tool table.

mod apps;
mod arrival;
mod cell_value;
mod cells;
mod clipboard;
mod controls;
mod date_time;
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
mod menu_outline;
mod next;
mod notifications;
mod output;
mod password;
mod paste;
mod pointer;
mod ran;
mod ranges;
mod read;
mod resolve;
mod scopes;
mod screen;
mod sheet_entry;
mod spaces;
mod steps;
mod system_keyboard;
mod toggle;
mod tray;
mod validate;
mod wait;
mod windows;

use platform::{Arrangement, Mode, Result};
use protocol::args::Steps;
use protocol::results::Output;
use protocol::{Arguments, Reply, Request, Tool, returns};
use serde_json::Value;

use self::next::Before;
use self::ran::Ran;
use crate::{Call, guard};

/// Runs a call as the client sent it.
pub fn call(call: &Call, tool: &'static Tool, arguments: Value) -> Reply {
    let effect = tool.effect(&arguments);
    let ran = ran::recorded(call, tool, &arguments, |call| {
        if !effect.only_reads() {
            call.caller.may_send(Mode::Background)?;
        }
        match call.caller.progress() {
            Some(_) if tool.takes("steps") => {
                steps::steps(call, &Steps::of_any_length(arguments.clone())?)
            }
            _ => run(call, tool.check(arguments.clone())?),
        }
        .map(Some)
    });
    ran.map_or_else(|| effect.rejection(platform::Code::HostFault.into()), |ran| ran.reply)
}

/// Runs one call. An error from an action means that nothing was sent.
fn run(call: &Call, mut arguments: Arguments) -> Result<Ran> {
    // A fault in the arguments is a better reason than a name that fits nothing.
    arguments.trial()?;
    if arguments.reads_output() {
        return output::read(call, &arguments);
    }
    let written = arguments.clone();
    resolve::window(call, &mut arguments)?;
    let snapshot = arguments.snapshot().map(|id| {
        guard::may_look(call).and_then(|()| call.engine.snapshots.get(call.caller.key(), id))
    });
    // An unknown snapshot is the tool's to refuse, after the faults of its own arguments.
    let snapshot = snapshot.and_then(Result::ok);
    let Some(snapshot) = snapshot else {
        call.trace.inspect(|trace| trace.aims(call, (&written, &arguments), None));
        let before = Before::take(call, &arguments, None);
        let request = if arguments.snapshot().is_some() {
            arguments.trial()
        } else {
            arguments.into_request()
        };
        return dispatch(call, request?, before);
    };
    guard::authorize(call, &snapshot.window, guard::Access::Look)?;
    if let Err(error) = resolve::controls(&snapshot, &mut arguments) {
        return Ok(resolve::refusal(call, &snapshot, error));
    }
    call.trace.inspect(|trace| trace.aims(call, (&written, &arguments), Some(&snapshot)));
    let before = Before::take(call, &arguments, Some(&snapshot.window));
    dispatch(call, arguments.into_request()?, before)
}

/// Runs the arm of a request. Each must give the type that the tool table names for its tool.
macro_rules! dispatch {
    ($call:expr, $request:expr, $before:expr; $($tool:ident($arguments:pat) => $run:expr,)*) => {
        match $request {
            $(Request::$tool($arguments) => {
                let output = Output::<returns::$tool>::from($run?);
                Ok(Ran::of($call, match $before {
                    Some(before) => before.follow($call, output),
                    None => output,
                }))
            })*
            Request::Steps(arguments) => steps::steps($call, &arguments),
        }
    };
}

/// Runs a request whose names are resolved. With `before`, its result may get `next`.
fn dispatch(call: &Call, request: Request, before: Option<Before>) -> Result<Ran> {
    call.stop.check()?;
    if !matches!(request, Request::Apps(_) | Request::Windows(_)) {
        guard::may_look(call)?;
    }
    scopes::admit_to_desktop(call, &request)?;
    dispatch! { call, request, before;
        Apps(arguments) => listing::apps(call, &arguments),
        Windows(arguments) => listing::windows(call, &arguments),
        Screen(arguments) => screen::screen(call, &arguments),
        Inspect(arguments) => inspect::inspect(call, &arguments),
        Wait(arguments) => wait::wait(call, &arguments, None),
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
        SetCells(arguments) => ranges::set_cells(call, &arguments),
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
