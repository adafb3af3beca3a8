//! `desktop_dialog` and `desktop_dialog_answer`.

use std::path::Path;

use platform::{Code, Error, Gesture, Result, Role, Window, WindowKind};
use protocol::Rendering;
use protocol::args::{self, Condition, DialogAnswer, Expect, Until};
use protocol::results::ControlValue::{Text, Toggle};
use protocol::results::{
    ActionResult, DialogAnswerDetails, DialogButton, DialogContent, DialogElement, DialogFacts,
    DialogField, Output,
};
use protocol::timing::{DIALOG_BUTTON_ENABLE_LIMIT, DIALOG_CLOSE_LIMIT_MS};

use super::keyboard::{is_field, plain_text, replacement};
use super::pointer::click_on;
use crate::action::{Performed, Plan, Verification, perform, verify};
use crate::condition::poll;
use crate::guard::Access;
use crate::inventory::{is_over, window_target};
use crate::observe::{self, Seen, View, description};
use crate::row::Row;
use crate::text::{listed, quoted, titled};
use crate::{Call, guard, target};

const MOST_OTHERS: usize = 60;

pub fn dialog(call: &Call, arguments: &args::Dialog) -> Result<Output<DialogContent>> {
    let window = find(call, &target::windows(call, &arguments.target)?)?;
    let seen = observe::inspect(call, window.app.process.pid, window.id, &View::default())?;
    let is_file_dialog = call.desktop.chosen_file(&window, call.stop)?.is_some();
    // A model is spared usual states, and facts that stand twice.
    let is_full = call.rendering == Rendering::Json;
    let state = |state: bool, usual: bool| (is_full || state != usual).then_some(state);
    let text = |text: &Option<String>| (is_full || text.is_some()).then(|| text.clone());
    let button = |Row { node, element }: &Row| DialogButton {
        title: element.label.clone(),
        is_enabled: state(!node.disabled, true),
        is_default: state(node.is_default, false),
    };
    let field = |(index, Row { node, element }): (usize, &Row)| DialogField {
        index,
        title: element.label.clone(),
        value: text(&element.value),
        placeholder: text(&element.placeholder),
        is_enabled: state(!node.disabled, true),
    };
    let other = |Row { element, .. }: &Row| DialogElement {
        role: element.role,
        title: element.label.clone(),
        value: element.checked.map(Toggle).or(element.value.clone().map(Text)),
    };
    let named = seen.snapshot.rows.iter().filter(|row| !row.element.label.is_empty());
    let (texts, mut others): (Vec<_>, Vec<_>) = named
        .filter(|row| !is_button(row) && !is_field(&row.node) && row.node.role != Role::Group)
        .partition(|row| matches!(row.node.role, Role::StaticText | Role::Heading));
    // GTK's cells hold a cell with the same text.
    others.dedup_by(|Row { element: inner, .. }, Row { element: outer, .. }| {
        (inner.role, &inner.label) == (outer.role, &outer.label) && inner.depth > outer.depth
    });
    let listed = || others.iter().copied().take(MOST_OTHERS);
    let lines: Vec<_> = listed().map(|row| description(&row.element)).collect();
    let accessibility_error = seen.facts.accessibility_error.clone();
    let is_cut = others.len() > MOST_OTHERS || seen.facts.truncated.is_some();
    let result = DialogContent {
        target: window_target(&window),
        application_name: window.app.name.clone(),
        window_title: window.title.clone(),
        dialog: DialogFacts {
            title: is_full.then(|| window.title.clone()),
            role: is_full.then_some(Role::Dialog),
            is_file_dialog,
            bounds: is_full.then_some(window.bounds),
        },
        buttons: buttons(&seen).map(button).collect(),
        text_fields: fields(&seen).enumerate().map(field).collect(),
        static_texts: texts.iter().map(|row| row.element.label.clone()).collect(),
        other_elements: is_full.then(|| listed().map(other).collect()),
        note: (is_cut && accessibility_error.is_none())
            .then_some("Some elements are left out; desktop_inspect reaches them."),
        accessibility_error,
    };
    let outline = (!is_full && !lines.is_empty()).then(|| lines.join("\n"));
    Ok(Output { result, outline, image: None })
}

pub fn answer(call: &Call, arguments: &DialogAnswer) -> Result<ActionResult<DialogAnswerDetails>> {
    let DialogAnswer { button, field, text, path, foreground, .. } = arguments;
    let look = || {
        let named = target::windows(call, &arguments.dialog.target)?;
        for window in &named {
            guard::authorize(call, &window.app, Access::Unchecked)?;
        }
        let window = find(call, &named)?;
        guard::authorize(call, &window.app, Access::Input)?;
        let meant = call.engine.told.meant_dialog(call, &window, &named)?;
        let seen = target::look_for(call, &window, meant)?;
        // Only a path can be entered without the controls.
        seen.facts.accessibility_error.clone().filter(|_| path.is_none()).map_or(Ok(seen), Err)
    };
    let (mut performed, details) = match (button, field, text, path) {
        (Some(title), None, None, None) => (
            press(call, &look()?, title, *foreground)?,
            DialogAnswerDetails::Button { button: title.clone() },
        ),
        (None, Some(index), Some(text), None) => {
            let text = plain_text(text)?;
            (
                fill(call, &look()?, *index, text, *foreground)?,
                DialogAnswerDetails::Field { field: *index },
            )
        }
        (None, None, None, Some(path)) => {
            if !Path::new(path).is_absolute() || path.contains(char::is_control) {
                return Err(Error::invalid("`path` must be absolute, without control characters."));
            }
            (
                choose(call, &look()?, path, *foreground)?,
                DialogAnswerDetails::Path { path: path.clone() },
            )
        }
        _ => return Err(Error::invalid("Give `button`, or `field` with `text`, or `path`.")),
    };
    // The wait for the dialog's end was ours, and `target_availability` says what came of it.
    performed.expectation.take_if(|_| call.rendering == Rendering::Outline);
    let details = performed.unless_refused(Some(details));
    Ok(performed.into_result(details))
}

pub fn validate(_: &DialogAnswer) -> Result<()> {
    Ok(())
}

fn press(call: &Call, seen: &Seen, title: &str, foreground: bool) -> Result<Performed> {
    let missing = |code, why: &str| {
        let titles = listed(buttons(seen).map(|row| row.node.label.as_str()));
        Error::new(code, format!("The dialog has {why} {}.", quoted(title)))
            .with_hint(format!("Its buttons are {titles}."))
    };
    let row = match titled(buttons(seen), title, |row| &row.node.label)[..] {
        [only] => only,
        [] => return Err(missing(Code::ItemNotFound, "no button")),
        _ => return Err(missing(Code::TargetAmbiguous, "several buttons")),
    };
    // GTK enables a file dialog's button a moment after the last change of the name.
    let window = &seen.snapshot.window;
    let is_enabled =
        || call.desktop.probe(window, &row.node.id, call.stop).is_ok_and(|it| !it.disabled);
    if row.node.disabled {
        poll(call, Some(window), DIALOG_BUTTON_ENABLE_LIMIT, || is_enabled().then_some(()))?;
    }
    // An app that ends with its dialog gives no receipt.
    let expect =
        Expect { condition: Condition::only(Until::WindowGone), timeout_ms: DIALOG_CLOSE_LIMIT_MS };
    let how = args::Act { expect: Some(expect), ..target::act_on(seen, foreground) };
    let performed =
        perform(call, &how, |checked| Ok(Plan::new(click_on(checked.element(&row.element.id)?))))?;
    if !performed.is_refused() {
        call.engine.told.answered(call, window);
    }
    Ok(performed)
}

fn fill(
    call: &Call,
    seen: &Seen,
    index: usize,
    text: String,
    foreground: bool,
) -> Result<Performed> {
    let count = fields(seen).count();
    let missing = || {
        Error::new(
            Code::ElementNotFound,
            format!("The dialog has {count} text field(s), counted from 0."),
        )
        .with_hint("Give an `index` of desktop_dialog's `text_fields` as `field`.")
    };
    let row = fields(seen).nth(index).ok_or_else(missing)?;
    perform(call, &target::act_on(seen, foreground), |checked| {
        replacement(checked.element(&row.element.id)?, text.clone())
    })
}

fn choose(call: &Call, seen: &Seen, path: &str, foreground: bool) -> Result<Performed> {
    let folder = Path::new(path).parent().unwrap_or(Path::new("/"));
    if !folder.is_dir() {
        return Err(Error::invalid(format!("`path` lies in {folder:?}, which is no folder.")));
    }
    perform(call, &target::act_on(seen, foreground), |checked| {
        if call.desktop.chosen_file(&checked.window, call.stop)?.is_none() {
            return Err(Error::new(Code::Unsupported, "It is no file dialog.")
                .with_hint("Use `field` and `text`."));
        }
        let (mut plan, wanted) =
            (Plan::new(Gesture::ChooseFile(path.to_owned().into())), Some(path.to_owned()));
        let is_blind = seen.facts.accessibility_error.is_some();
        plan.proof = Some(Box::new(move |call, window, action| {
            if is_blind {
                let error = Error::new(
                    Code::DesktopActionUnverified,
                    "The path was typed, and the dialog describes no controls.",
                );
                return action.mark_unknown(error.with_hint("Do not repeat it. Check the picture with desktop_inspect, then desktop_click its button there."));
            }
            verify(
                call,
                Some(window),
                action,
                Verification::new("The dialog's name field reads otherwise."),
                || call.desktop.chosen_file(window, call.stop).is_ok_and(|now| now == wanted),
            );
        }));
        Ok(plan)
    })
}

fn is_button(row: &Row) -> bool {
    row.node.role == Role::Button && !row.node.label.is_empty()
}

fn buttons(seen: &Seen) -> impl Iterator<Item = &Row> {
    seen.snapshot.rows.iter().filter(|row| is_button(row))
}

fn fields(seen: &Seen) -> impl Iterator<Item = &Row> {
    seen.snapshot.rows.iter().filter(|row| is_field(&row.node))
}

fn find(call: &Call, named: &[Window]) -> Result<Window> {
    innermost(&call.desktop.windows()?, named)
}

/// The innermost dialog. A portal's belongs to another process than the window that it serves.
pub fn innermost(all: &[Window], named: &[Window]) -> Result<Window> {
    let belongs = |dialog: &&Window| {
        let is_named =
            |window: &Window| window.id == dialog.id && dialog.kind == WindowKind::Dialog;
        named.iter().any(|window| is_named(window) || is_over(dialog, window))
    };
    let found: Vec<_> = all.iter().filter(belongs).collect();
    let innermost = found.iter().filter(|dialog| !found.iter().any(|other| is_over(other, dialog)));
    match innermost.collect::<Vec<_>>()[..] {
        [only] => Ok((*only).clone()),
        [] => Err(Code::DialogNotFound.into()),
        _ => Err(Error::new(Code::TargetAmbiguous, "Several dialogs are open.")),
    }
}
