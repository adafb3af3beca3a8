//! `desktop_dialog_answer`: fields or a path, and then a button. Each is an action of its own.

use std::path::Path;

use platform::{Code, Error, Gesture, NodeId, Result};
use protocol::Rendering;
use protocol::args::{Act, Condition, DialogAnswer, Expect, Observe, Until};
use protocol::results::{ActionResult, DialogAnswerDetails};
use protocol::timing::{DIALOG_BUTTON_ENABLE_LIMIT, DIALOG_CLOSE_LIMIT_MS};

use super::dialogs::{buttons, fields, find};
use super::keyboard::{plain_text, replacement};
use super::pointer::click_on;
use crate::action::{Performed, Plan, Verification, perform, verify};
use crate::guard::Access;
use crate::observe::Seen;
use crate::polling::poll;
use crate::row::Row;
use crate::text::{excerpt, listed, quoted, titled};
use crate::{Call, guard, target};

/// One part of an answer, with its control found.
enum Part<'a> {
    Field { index: usize, id: NodeId, text: String },
    Path(&'a str),
    Button(&'a str),
}

impl Part<'_> {
    fn name(&self) -> String {
        match self {
            Self::Field { index, .. } => format!("field {index}"),
            Self::Path(_) => "the path".to_owned(),
            Self::Button(title) => format!("the button {}", quoted(&excerpt(title, 100))),
        }
    }
}

/// Checks that the arguments fit together.
pub fn validate(arguments: &DialogAnswer) -> Result<()> {
    let DialogAnswer { button, field, text, fields, path, .. } = arguments;
    let entries = [field.is_some(), !fields.is_empty(), path.is_some()];
    let entries = entries.into_iter().filter(|given| *given).count();
    if field.is_some() != text.is_some() || entries > 1 || (entries == 0 && button.is_none()) {
        return Err(Error::invalid(
            "Give `button`, or one of `path`, `fields` and `field` with `text`, or both.",
        ));
    }
    let is_usable =
        |path: &String| Path::new(path).is_absolute() && !path.contains(char::is_control);
    if !path.iter().all(is_usable) {
        return Err(Error::invalid("`path` must be absolute, without control characters."));
    }
    let mut texts = text.iter().chain(fields.iter().map(|it| &it.text));
    texts.try_for_each(|text| plain_text(text).map(drop))
}

pub fn answer(call: &Call, arguments: &DialogAnswer) -> Result<ActionResult<DialogAnswerDetails>> {
    validate(arguments)?;
    let seen = look(call, arguments)?;
    let parts = parts(&seen, arguments)?;
    let mut performed = send_all(call, seen, &parts, arguments.foreground)?;
    // The wait for the dialog's end was ours, and `target_availability` says what came of it.
    performed.expectation.take_if(|_| call.rendering == Rendering::Outline);
    let indices = parts.iter().filter_map(|part| match part {
        Part::Field { index, .. } => Some(*index),
        _ => None,
    });
    let details = performed.unless_refused(Some(DialogAnswerDetails {
        button: arguments.button.clone(),
        field: arguments.field,
        fields: (!arguments.fields.is_empty()).then(|| indices.collect()),
        path: arguments.path.clone(),
    }));
    Ok(performed.into_result(details))
}

fn look(call: &Call, arguments: &DialogAnswer) -> Result<Seen> {
    let named = target::windows(call, &arguments.dialog.target)?;
    for window in &named {
        guard::authorize(call, window, Access::Unchecked)?;
    }
    let window = find(call, &named)?;
    guard::authorize(call, &window, Access::Input)?;
    let meant = call.engine.told.meant_dialog(call, &window, &named)?;
    let seen = target::look_for(call, &window, meant)?;
    // Only a path can be entered without the controls.
    let needs_controls = arguments.path.is_none() || arguments.button.is_some();
    seen.facts.accessibility_error.clone().filter(|_| needs_controls).map_or(Ok(seen), Err)
}

/// Finds every control, so that a mistake in a later part sends nothing.
fn parts<'a>(seen: &Seen, arguments: &'a DialogAnswer) -> Result<Vec<Part<'a>>> {
    let single = arguments.field.zip(arguments.text.as_ref()).map(Ok);
    let several = arguments
        .fields
        .iter()
        .map(|it| field_index(seen, &it.field).map(|index| (index, &it.text)));
    let mut parts = Vec::new();
    for entry in single.into_iter().chain(several) {
        let (index, text) = entry?;
        let row = fields(seen).nth(index).ok_or_else(|| {
            let count = fields(seen).count();
            let message = format!("The dialog has {count} text field(s), counted from 0.");
            Error::new(Code::ElementNotFound, message)
                .with_hint("Give an `index` of desktop_dialog's `text_fields` as `field`.")
        })?;
        if parts.iter().any(|it| matches!(it, Part::Field { id, .. } if *id == row.node.id)) {
            return Err(Error::invalid(format!("`fields` names field {index} twice.")));
        }
        let text = plain_text(text)?;
        // An earlier part may enable a field that is disabled now.
        if !row.node.disabled {
            replacement(row.node.clone(), text.clone())?;
        }
        parts.push(Part::Field { index, id: row.node.id.clone(), text });
    }
    parts.extend(arguments.path.as_deref().map(Part::Path));
    if let Some(title) = &arguments.button {
        button(seen, title)?;
        parts.push(Part::Button(title));
    }
    Ok(parts)
}

/// Digits are an index, and anything else is a label or a placeholder.
fn field_index(seen: &Seen, written: &str) -> Result<usize> {
    if let Ok(index) = written.trim().parse() {
        return Ok(index);
    }
    fn bare(label: &str) -> &str {
        label.trim().trim_end_matches(':')
    }
    fn name(row: &Row) -> &str {
        let label = Some(&row.element.label).filter(|it| !it.is_empty());
        bare(label.unwrap_or(&row.node.placeholder))
    }
    let all: Vec<_> = fields(seen).enumerate().filter(|(_, row)| !name(row).is_empty()).collect();
    let (code, why) = match titled(&all, bare(written), |(_, row)| name(row))[..] {
        [(index, _)] => return Ok(*index),
        [] => (Code::ElementNotFound, "no field"),
        _ => (Code::TargetAmbiguous, "several fields"),
    };
    let labels = listed(all.iter().map(|(_, row)| name(row)));
    Err(Error::new(code, format!("The dialog has {why} {}.", quoted(&excerpt(written, 100))))
        .with_hint(format!("Its labels are {labels}. An index from 0 names a field too.")))
}

fn button<'a>(seen: &'a Seen, title: &str) -> Result<&'a Row> {
    let (code, why) = match titled(buttons(seen), title, |row| &row.node.label)[..] {
        [only] => return Ok(only),
        [] => (Code::ItemNotFound, "no button"),
        _ => (Code::TargetAmbiguous, "several buttons"),
    };
    let titles = listed(buttons(seen).map(|row| row.node.label.as_str()));
    Err(Error::new(code, format!("The dialog has {why} {}.", quoted(title)))
        .with_hint(format!("Its buttons are {titles}.")))
}

/// Sends each part on the look that followed the one before, and stops at the first doubt.
fn send_all(call: &Call, seen: Seen, parts: &[Part], foreground: bool) -> Result<Performed> {
    let send = |seen: &Seen, index: usize| {
        let observe = if index + 1 < parts.len() { Observe::Full } else { Observe::None };
        let how = Act { observe: Some(observe), ..target::act_on(seen, foreground) };
        match &parts[index] {
            Part::Field { id, text, .. } => fill(call, seen, id, text, &how),
            Part::Path(path) => choose(call, seen, path, &how),
            Part::Button(title) => press(call, seen, title, how),
        }
    };
    let mut so_far = send(&seen, 0)?;
    for index in 1..parts.len() {
        if so_far.is_refused() {
            break;
        }
        let sent =
            look_after(call, &mut so_far, &seen, &parts[0]).and_then(|fresh| send(&fresh, index));
        let error = match sent {
            Ok(next) if !next.is_refused() => {
                so_far = joined(so_far, next);
                continue;
            }
            Ok(refused) => refused.action.error().cloned().unwrap_or(Code::Unsupported.into()),
            Err(error) => error,
        };
        let names = |parts: &[Part]| Vec::from_iter(parts.iter().map(Part::name)).join(", ");
        let (sent, unsent) = (names(&parts[..index]), names(&parts[index..]));
        let message = format!("{} Sent: {sent}. Not sent: {unsent}.", error.message);
        so_far.action.cut_short(Error { message, ..error });
        break;
    }
    Ok(so_far)
}

/// The look that followed a part, if the next may be sent on it. The dialog must still ask what it
/// did at the `first` look.
fn look_after(call: &Call, part: &mut Performed, first: &Seen, kind: &Part) -> Result<Seen> {
    let (details, fresh) = (&part.action.details, part.seen.take());
    if let Some(error) = part.action.error().or(details.observation_error.as_ref()) {
        return Err(error.clone());
    }
    if details.created_windows.is_some() {
        return Err(Error::new(Code::FocusChanged, "The app opened another window."));
    }
    let fresh = fresh.ok_or(Code::WindowNotFound)?;
    let (context, window) = (&first.snapshot.context, &fresh.snapshot.window);
    // A path may well change what a file dialog lists.
    let _the_action_checks_again = match kind {
        Part::Path(_) => context.check_title(call, window)?,
        _ => context.check(call, window)?,
    };
    Ok(fresh)
}

/// The later part's result, with what the earlier did to the person's devices.
fn joined(earlier: Performed, mut later: Performed) -> Performed {
    let (was, details) = (earlier.action.details, &mut later.action.details);
    details.focus_restoration = details.focus_restoration.or(was.focus_restoration);
    details.cursor_restoration = details.cursor_restoration.or(was.cursor_restoration);
    later
}

fn press(call: &Call, seen: &Seen, title: &str, how: Act) -> Result<Performed> {
    let row = button(seen, title)?;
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
    let how = Act { expect: Some(expect), ..how };
    let performed =
        perform(call, &how, |checked| Ok(Plan::new(click_on(checked.element(&row.element.id)?))))?;
    if !performed.is_refused() {
        call.engine.told.answered(call, window);
    }
    Ok(performed)
}

fn fill(call: &Call, seen: &Seen, field: &NodeId, text: &str, how: &Act) -> Result<Performed> {
    let gone = || Error::new(Code::ElementNotFound, "A field has gone.");
    let element = seen.snapshot.element_id(field).ok_or_else(gone)?;
    perform(call, how, |checked| replacement(checked.element(element)?, text.to_owned()))
}

fn choose(call: &Call, seen: &Seen, path: &str, how: &Act) -> Result<Performed> {
    let folder = Path::new(path).parent().unwrap_or(Path::new("/"));
    if !folder.is_dir() {
        return Err(Error::invalid(format!("`path` lies in {folder:?}, which is no folder.")));
    }
    perform(call, how, |checked| {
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
