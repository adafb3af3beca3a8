//! One function for each row of the tool table.

mod apps;
mod arrival;
mod cell_value;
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
mod menu_outline;
mod next;
mod notifications;
mod password;
mod paste;
mod pointer;
mod ranges;
mod read;
mod resolve;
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

use platform::{Arrangement, Error, Result};
use protocol::results::{Action, Output, ToolResult, WaitStatus};
use protocol::{Arguments, Effect, Reply, Request, returns};

use self::next::Before;
use crate::{Call, guard};

/// A tool's reply, with what a run of steps must know of it.
pub struct Ran {
    pub reply: Reply,
    /// None for a read.
    action: Option<Action>,
    /// Why a read failed, or an action is not `completed`.
    error: Option<Error>,
    /// It waited for a condition that did not come true.
    is_unmet: bool,
}

impl Ran {
    fn of<T: ToolResult>(call: &Call, output: Output<T>) -> Self {
        let action = output.result.action().cloned();
        let error = action.as_ref().and_then(Action::error).cloned();
        let is_unmet = output.result.waited().is_some_and(|it| it.status != WaitStatus::Matched);
        Self { reply: output.into_reply(call.rendering), action, error, is_unmet }
    }

    fn rejected(effect: Effect, error: Error) -> Self {
        let action = effect.has_outcome().then(|| Action::refused(error.clone()));
        Self { reply: effect.rejection(error.clone()), action, error: Some(error), is_unmet: false }
    }
}

/// Runs one call. An error from an action means that nothing was sent.
pub fn run(call: &Call, mut arguments: Arguments) -> Result<Ran> {
    // A fault in the arguments is a better reason than a name that fits nothing.
    arguments.trial()?;
    resolve::window(call, &mut arguments)?;
    let snapshot = arguments.snapshot().map(|id| {
        guard::may_look(call).and_then(|()| call.engine.snapshots.get(call.caller.key(), id))
    });
    // An unknown snapshot is the tool's to refuse, after the faults of its own arguments.
    let snapshot = snapshot.and_then(Result::ok);
    let Some(snapshot) = snapshot else {
        let before = Before::take(call, &arguments, None);
        let request = if arguments.snapshot().is_some() {
            arguments.trial()
        } else {
            arguments.into_request()
        };
        return dispatch(call, request?, before);
    };
    guard::authorize(call, &snapshot.window.app, guard::Access::Look)?;
    if let Err(error) = resolve::controls(&snapshot, &mut arguments) {
        return Ok(resolve::refusal(call, &snapshot, error));
    }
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
        }
    };
}

/// Runs a request whose names are resolved. With `before`, its result may get `next`.
fn dispatch(call: &Call, request: Request, before: Option<Before>) -> Result<Ran> {
    call.stop.check()?;
    if !matches!(request, Request::Apps(_) | Request::Windows(_)) {
        guard::may_look(call)?;
    }
    dispatch! { call, request, before;
        Apps(arguments) => listing::apps(call, &arguments),
        Windows(arguments) => listing::windows(call, &arguments),
        Screen(arguments) => screen::screen(call, &arguments),
        Inspect(arguments) => inspect::inspect(call, &arguments),
        Wait(arguments) => wait::wait(call, &arguments, None),
        Steps(arguments) => steps::steps(call, &arguments),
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
