//! Receipts. An app answers a ping only after the events before it.
//!
//! Qt 5 acts on a change of focus only after a round trip to the compositor, so a ping waits for the
//! round trips that are under way.

use std::collections::VecDeque;

use super::{Connection, Mode, Named, Verdict};
use crate::control::{Answer, Refusal, WindowNumber};
use crate::objects::Id;
use crate::relay::{Caller, Notice};
use crate::wire::Argument;

/// A frozen app is sent no more pings than this.
const MOST_UNANSWERED: usize = 256;

#[derive(Default)]
pub struct Pings {
    unanswered: VecDeque<(u32, Caller)>,
    sent: u32,
    /// The callback of each round trip, with the `xdg_wm_base` and serial of the pings that follow it.
    round_trips: Vec<(Id, Vec<(Id, u32)>)>,
}

impl Connection {
    /// Pings the app. Gives the reply only if that cannot be done.
    pub fn ping(&mut self, window: WindowNumber, caller: Caller) -> Option<Notice> {
        let shell = self.windows.numbered(window).and_then(|it| self.windows.shells.get(&it.shell));
        let Some(base) = shell.map(|it| it.base) else {
            return Some(caller.reply(Err(Refusal::Gone)));
        };
        if self.pings.unanswered.len() >= MOST_UNANSWERED {
            return Some(caller.reply(Err(Refusal::Behind)));
        }
        self.pings.sent = self.pings.sent.wrapping_add(1);
        // Compositors count their serials up from 0, and we count down.
        let serial = self.pings.sent.wrapping_neg();
        self.pings.unanswered.push_back((serial, caller));
        match self.pings.round_trips.last_mut() {
            Some((_, following)) => following.push((base, serial)),
            None => self.emit(base, "ping", vec![Argument::Word(serial)]),
        }
        None
    }

    /// A callback's id is deleted right after its answer.
    pub(super) fn on_receipt_event(&mut self, event: &Named, _: Mode) -> Verdict {
        if event.names() == ("wl_display", "delete_id") {
            let ended = self.pings.round_trips.extract_if(.., |it| it.0 == event.word(0));
            for (base, serial) in Vec::from_iter(ended.flat_map(|it| it.1)) {
                self.emit(base, "ping", vec![Argument::Word(serial)]);
            }
        }
        Verdict::Pass
    }

    pub(super) fn on_receipt_request(&mut self, request: &Named, _: Mode) -> Verdict {
        if request.names() == ("wl_display", "sync") {
            self.pings.round_trips.push((request.word(0), Vec::new()));
        }
        if request.names() != ("xdg_wm_base", "pong") {
            return Verdict::Pass;
        }
        let index = self.pings.unanswered.iter().position(|it| it.0 == request.word(0));
        let ping = index.and_then(|index| self.pings.unanswered.remove(index));
        self.notices.extend(ping.map(|(_, caller)| caller.reply(Ok(Answer::Done))));
        Verdict::keep_if(ping.is_some())
    }

    pub(super) fn abandon_pings(&mut self) {
        let callers = self.pings.unanswered.drain(..).map(|it| it.1);
        self.notices.extend(callers.map(|caller| caller.reply(Err(Refusal::Gone))));
    }
}
