//! `desktop_insert` through the clipboard, which is borrowed and given back.

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;
use std::path::PathBuf;

use platform::{Clip, Code, Error, Gesture, Mode, Node, Pause, Result, Role, Window};
use protocol::args::{Afterwards, Insert};
use protocol::results::{
    ClipboardCleanup, ClipboardOwnership, Consumption, PasteDetails, WaitStatus,
};
use protocol::{Evidence, Outcome};

use super::clipboard::write;
use super::keyboard::{insertion, is_field, receiver, refuse_textless};
use crate::Call;
use crate::action::secrets::refuse_secure;
use crate::action::{Acted, Findings, Performed, Plan, Proof, Verification, perform, verify};
use crate::reservation::Reservation;

pub fn paste(call: &Call, arguments: &Insert, clip: &Clip) -> Result<Acted<PasteDetails>> {
    let (reservations, restores) =
        (&call.engine.reservations, arguments.clipboard == Afterwards::Restore);
    let mode = if arguments.act.foreground { Mode::Foreground } else { Mode::Background };
    let (held, sees_fetches) = (OnceCell::new(), call.desktop.counts_clipboard_reads());
    let (cleanup, is_unprovable) = (Findings::default(), Cell::new(false));
    let performed = perform(call, &arguments.act, |checked| {
        let focused = checked.focused()?;
        let is_text = matches!(clip, Clip::Text(_));
        focused.as_ref().map_or(Ok(()), if is_text { refuse_textless } else { refuse_secure })?;
        let gesture = Gesture::Paste(focused.clone().map(Box::new));
        call.desktop.check_route(&checked.window, &gesture, mode)?;
        let field = showing_control(focused.as_ref(), is_text, sees_fetches);
        let field = field.as_ref();
        let copies =
            if field.is_none() { copies(call, &checked.window, clip)? } else { Vec::new() };
        is_unprovable.set(field.is_none() && copies.is_empty() && !sees_fetches);
        if is_unprovable.get() && restores && arguments.act.expect.is_none() {
            return Err(Code::PasteUnverifiableReceiver.into());
        }

        if held.get().is_none() {
            if checked.window.focused {
                // Their clipboard is not kept from them while we wait.
                checked.session.await_pause(Pause::Keyboard, call.stop)?;
            }
            let lane = reservations.claim(call.stop)?;
            // Contents that are to be replaced are kept too, for the case of a refusal.
            let (id, is_kept) = match write(call, clip, true) {
                Err(error) if error.code == Code::ClipboardUnreadable && !restores => {
                    (write(call, clip, false)?, false)
                }
                written => (written?, true),
            };
            // An app that fetches whatever is copied does so now, and that must not count.
            call.desktop.settle(&checked.window, call.stop);
            let reservation = Reservation::new(call.desktop, id, &checked.window, field, restores);
            reservations.reserve(&held.get_or_init(|| (lane, reservation, is_kept)).1)?;
            checked.session.note_wait();
        }
        let reservation = held.get().ok_or(Code::ClipboardWriteFailed)?.1.clone();
        let mut plan = Plan {
            proof: Some(proof(clip, field, copies, reservation, cleanup.clone())),
            ..Plan::new(gesture)
        };
        plan.details.receiver = Some(receiver(focused.as_ref()));
        Ok(plan)
    })?;
    let details = held.into_inner().map(|(_lane, reservation, is_kept)| {
        conclude(call, &performed, reservation, (is_kept, is_unprovable.get()), cleanup.take())
    });
    Ok(performed.render(call.rendering, details))
}

/// Gives the clipboard back, unless the app may still fetch from it. `cleanup` is set if the proof
/// has done so, and `is_kept` says whether the earlier contents could be set aside.
/// `is_unprovable` means that nothing will ever show the fetch.
fn conclude(
    call: &Call,
    performed: &Performed,
    mut reservation: Reservation,
    (is_kept, is_unprovable): (bool, bool),
    mut cleanup: Option<ClipboardCleanup>,
) -> PasteDetails {
    let was_expected =
        performed.expectation.as_ref().is_some_and(|it| it.status == WaitStatus::Matched);
    if was_expected && !call.desktop.counts_clipboard_reads() {
        cleanup.get_or_insert_with(|| give_back(call, &reservation));
    }
    let consumption =
        if cleanup.is_some() { Consumption::Observed } else { Consumption::Unverified };
    if performed.is_refused() {
        reservation.restores = is_kept;
        cleanup = Some(give_back(call, &reservation));
    } else if is_unprovable && !reservation.restores {
        cleanup.get_or_insert_with(|| give_back(call, &reservation));
    }
    let (clipboard_cleanup, clipboard_ownership) = match cleanup {
        Some(cleanup) => (cleanup, ClipboardOwnership::Released),
        None => {
            call.engine.reservations.watch();
            (ClipboardCleanup::RetainedUnverified, ClipboardOwnership::Reserved)
        }
    };
    PasteDetails { clipboard_cleanup, consumption, clipboard_changed: true, clipboard_ownership }
}

/// The control that should show the paste. Where fetches cannot be seen, more must do so.
fn showing_control(focused: Option<&Node>, is_text: bool, sees_fetches: bool) -> Option<Node> {
    let control = focused.filter(|it| it.value.is_some())?.clone();
    match control.role {
        // It shows the text somewhere among its own output.
        Role::Terminal if is_text && !sees_fetches => {
            Some(Node { role: Role::TextArea, selection: None, ..control })
        }
        _ => Some(control).filter(|it| is_field(it) && (is_text || !sees_fetches)),
    }
}

/// The files that the paste will make, in a window that shows a folder. Fails if one exists or comes
/// twice, since the app would then ask whether to replace it.
fn copies(call: &Call, window: &Window, clip: &Clip) -> Result<Vec<PathBuf>> {
    let Clip::Files(files) = clip else { return Ok(Vec::new()) };
    let Some(folder) = call.desktop.paste_folder(window, call.stop) else { return Ok(Vec::new()) };
    let copies = Vec::from_iter(files.iter().filter_map(|it| Some(folder.join(it.file_name()?))));
    let mut seen = HashSet::new();
    for copy in &copies {
        if copy.symlink_metadata().is_ok() {
            return Err(Error::new(Code::PasteNameExists, format!("{copy:?} exists.")));
        }
        if !seen.insert(copy.to_string_lossy().to_lowercase()) {
            let message = format!("Two of the files would become {copy:?}.");
            return Err(Error::new(Code::PasteNameExists, message));
        }
    }
    Ok(copies)
}

/// Ends the reservation, and says what became of the earlier contents.
fn give_back(call: &Call, reservation: &Reservation) -> ClipboardCleanup {
    match call.engine.reservations.end(reservation) {
        Err(_) => ClipboardCleanup::Failed,
        Ok(false) => ClipboardCleanup::PreservedNewerContents,
        Ok(true) if reservation.restores => ClipboardCleanup::Restored,
        Ok(true) => ClipboardCleanup::LeftReplaced,
    }
}

/// The app must fetch the contents, and a field must also show them. Then they are given back at once.
fn proof(
    clip: &Clip,
    field: Option<&Node>,
    copies: Vec<PathBuf>,
    reservation: Reservation,
    cleanup: Findings<ClipboardCleanup>,
) -> Proof {
    let read_back = match (clip, field) {
        // What a one-line field makes of a line break is its own affair.
        (Clip::Text(text), Some(field)) if field.role == Role::TextArea || !text.contains('\n') => {
            Some(insertion(field, text))
        }
        _ => None,
    };
    let field = field.cloned();
    Box::new(move |call, window, action| {
        let unverified =
            |message| Verification::failing_with(Error::new(Code::InsertionUnverified, message));
        if call.desktop.counts_clipboard_reads() {
            // Once something else is copied, only the field can tell.
            let was_fetched =
                || reservation.was_fetched(call.desktop).unwrap_or(read_back.is_some());
            let doubt = unverified("The app has not fetched what was pasted.");
            verify(call, Some(window), action, doubt, was_fetched);
        } else if !copies.is_empty() {
            let are_there = || copies.iter().all(|it| it.symlink_metadata().is_ok());
            verify(
                call,
                Some(window),
                action,
                unverified("The folder lacks the files."),
                are_there,
            );
        } else {
            let has_changed = |was: &Node| {
                let now = call.desktop.probe(window, &was.id, call.stop);
                now.is_ok_and(|now| (&now.value, &now.selection) != (&was.value, &was.selection))
            };
            let doubt = unverified("No field shows what was pasted.");
            verify(call, Some(window), action, doubt, || field.as_ref().is_some_and(has_changed));
        }
        match read_back.filter(|_| action.outcome() == Outcome::Completed) {
            Some(read_back) => read_back.judge(call, window, action),
            // It may go on to ask for other formats.
            None => call.desktop.settle(window, call.stop),
        }
        if action.evidence() == Some(Evidence::ReadBack) {
            cleanup.set(give_back(call, &reservation));
        }
    })
}
