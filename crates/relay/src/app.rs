//! One process behind the relay: whether an agent or the person has it, and for how long.

use std::time::{Duration, Instant};

use crate::connection::{Connection, Mode, Side, Step};
use crate::control::{
    Answer, Event, HOLD_LIMIT, LINGER, MOST_ITEMS, Message, Refusal, Window, WindowNumber,
    WindowRequest,
};
use crate::relay::{Caller, Notice};

#[derive(Default)]
pub struct App {
    /// Chromium, for one, has a second for its file dialogs.
    pub connections: Vec<Connection>,
    takeover: Option<Takeover>,
    /// Since when and until when the relay answers the app's frames.
    drawing: Option<(Instant, Instant)>,
    turn: u64,
    /// The person has come to the app of their own accord since the latest action.
    is_chosen: bool,
    notices: Vec<Notice>,
}

/// A time in which the app believes the relay's input, and not the compositor's.
struct Takeover {
    host: u64,
    window: WindowNumber,
    /// When that window was told that it has the keyboard.
    focused_at: Instant,
    last_word: Instant,
    /// An action is under way.
    is_acting: bool,
    /// There has been an action, and not only reads.
    has_acted: bool,
    /// The windows that showed as it began. Only the person can give them the focus meanwhile.
    shown: Vec<WindowNumber>,
}

impl App {
    pub fn has_window(&self, number: WindowNumber) -> bool {
        self.connections.iter().any(|it| it.has_window(number))
    }

    pub fn windows(&self, pid: u32) -> impl Iterator<Item = Window> {
        let (turn, has_person) = (self.turn, self.has_person());
        // The compositor may tell a host of a new focus before it tells the app.
        let is_chosen = move |number| {
            (self.is_chosen && has_person)
                || self.takeover.as_ref().is_some_and(|it| it.shown.contains(&number))
        };
        let windows = self.connections.iter().flat_map(Connection::windows);
        windows.map(move |window| Window {
            pid,
            turn,
            has_person,
            is_chosen: is_chosen(window.number),
            ..window
        })
    }

    fn has_person(&self) -> bool {
        self.connections.iter().any(Connection::has_real_focus)
    }

    fn mode(&self) -> Mode {
        let takeover = self.takeover.as_ref();
        // The person needs a window to turn to, before they can be shown a held one.
        let may_hold =
            !self.has_person() && self.connections.iter().any(Connection::shows_a_window);
        Mode {
            is_taken_over: takeover.is_some(),
            is_acting: takeover.is_some_and(|it| it.is_acting),
            holds_windows: takeover.is_some_and(|it| it.has_acted) && may_hold,
            answers_frames: self.drawing.is_some(),
        }
    }

    /// Reads from one side of a connection, if it is this app's, and passes on what has come.
    pub fn read(&mut self, number: u64, side: Side) {
        let Some(index) = self.connections.iter().position(|it| it.number == number) else {
            return;
        };
        let mut is_open = self.connections.get_mut(index).is_some_and(|it| it.read(side));
        loop {
            let mode = if self.drawing.is_some() { self.mode() } else { Mode::default() };
            match self.connections.get_mut(index).map(|it| it.step(side, mode)) {
                Some(Ok(Step::Passed)) => {}
                Some(Ok(Step::Person(event))) => {
                    let takeover = self.takeover.as_ref().filter(|_| !self.has_person());
                    let shown = takeover.map(|it| it.shown.clone()).unwrap_or_default();
                    self.return_to_person();
                    if let Some(connection) = self.connections.get_mut(index) {
                        connection.pass_event(event, Mode::default());
                        // A click may come before the focus that it brings.
                        self.is_chosen |= match connection.has_real_focus() {
                            true => shown.iter().any(|it| connection.has_real_focus_in(*it)),
                            false => !shown.is_empty(),
                        };
                    }
                }
                Some(Ok(Step::Idle)) => break,
                Some(Err(_)) | None => {
                    self.connections
                        .get_mut(index)
                        .into_iter()
                        .for_each(|it| it.report_malformed(side));
                    is_open = false;
                    break;
                }
            }
        }
        if !is_open {
            self.notices.extend(self.connections.remove(index).close());
        }
    }

    /// Makes the app wholly the person's, before their input reaches it.
    fn return_to_person(&mut self) {
        self.end_takeover();
        self.turn += 1;
        for connection in &mut self.connections {
            connection.restore_selections();
            connection.show_held_windows();
        }
    }

    fn end_takeover(&mut self) {
        if let Some(takeover) = self.takeover.take() {
            self.turn += u64::from(self.connections.iter().any(Connection::holds_input));
            self.turn += u64::from(takeover.is_acting && self.has_person());
            self.connections.iter_mut().for_each(Connection::end_takeover);
        }
    }

    pub fn end_action(&mut self, host: u64) {
        let has_person = self.has_person();
        if let Some(takeover) = self.takeover.as_mut().filter(|it| it.host == host) {
            takeover.is_acting = false;
            self.connections.iter_mut().for_each(|it| it.end_action(has_person));
        }
    }

    pub fn lose_host(&mut self, host: u64) {
        if self.takeover.as_ref().is_some_and(|it| it.host == host) {
            self.end_takeover();
        }
    }

    /// Carries out a request for one of its windows. None if the reply comes later.
    pub fn serve(
        &mut self,
        caller: Caller,
        window: WindowNumber,
        request: WindowRequest,
        now: Instant,
    ) -> Option<Notice> {
        let connection = self.connections.iter_mut().find(|it| it.has_window(window))?;
        let answer = match request {
            WindowRequest::Ping => return connection.ping(window, caller),
            WindowRequest::Picture => match connection.layers(window) {
                Ok((layers, files)) => {
                    let message = Message::Reply(caller.id, Ok(Answer::Layers(layers)));
                    return Some(Notice { host: Some(caller.host), message, files });
                }
                Err(refusal) => Err(refusal),
            },
            WindowRequest::Close => connection.ask_to_close(window),
            WindowRequest::Offer { .. } if self.takeover.is_none() => Err(Refusal::PersonActive),
            WindowRequest::Offer { token, formats } => {
                connection.offer(caller.host, token, formats)
            }
            WindowRequest::Show => {
                self.end_takeover();
                self.connections.iter_mut().for_each(Connection::show_held_windows);
                Ok(Answer::Done)
            }
            WindowRequest::Draw => Ok(Answer::Since(self.draw(now))),
            WindowRequest::Focus => self.focus_for_read(caller.host, window, now),
            WindowRequest::Input { turn, events } => {
                self.input(caller.host, (window, turn), &events, now)
            }
        };
        Some(caller.reply(answer))
    }

    fn draw(&mut self, now: Instant) -> Duration {
        if self.drawing.is_none() {
            self.connections.iter_mut().for_each(|it| it.set_drawing(true));
        }
        let since = self.drawing.map_or(now, |it| it.0);
        self.drawing = Some((since, now + LINGER));
        now.saturating_duration_since(since)
    }

    fn focus_for_read(
        &mut self,
        host: u64,
        window: WindowNumber,
        now: Instant,
    ) -> Result<Answer, Refusal> {
        let focused_at = match self.takeover.as_ref().filter(|it| it.is_acting) {
            Some(action) if action.window == window => action.focused_at,
            _ if self.has_person() => return Err(Refusal::PersonActive),
            Some(_) => return Err(Refusal::Busy),
            None => self.take_over(host, window, now).focused_at,
        };
        Ok(Answer::Since(now.saturating_duration_since(focused_at)))
    }

    fn input(
        &mut self,
        host: u64,
        (window, turn): (WindowNumber, u64),
        events: &[Event],
        now: Instant,
    ) -> Result<Answer, Refusal> {
        if events.len() > MOST_ITEMS {
            return Err(Refusal::Invalid);
        } else if turn != self.turn {
            return Err(Refusal::PersonActive);
        }
        let mut connections = self.connections.iter();
        connections.find(|it| it.has_window(window)).ok_or(Refusal::Gone)?.ensure_takes(events)?;
        let takeover = self.take_over(host, window, now);
        (takeover.is_acting, takeover.has_acted) = (true, true);
        self.is_chosen = false;
        for connection in self.connections.iter_mut().filter(|it| it.has_window(window)) {
            events.iter().for_each(|event| connection.send(window, event));
        }
        Ok(Answer::Done)
    }

    /// Begins or prolongs a takeover, with the keyboard in that window.
    fn take_over(&mut self, host: u64, window: WindowNumber, now: Instant) -> &mut Takeover {
        self.draw(now);
        // The window that loses the keyboard is told first.
        self.connections.sort_by_key(|it| it.has_window(window));
        let mut has_moved = false;
        for connection in &mut self.connections {
            has_moved |= connection.focus(window);
        }
        let shown = self.connections.iter().flat_map(Connection::windows).filter(|it| !it.is_held);
        let takeover = self.takeover.get_or_insert_with(|| Takeover {
            host,
            window,
            focused_at: now,
            last_word: now,
            is_acting: false,
            has_acted: false,
            shown: shown.map(|it| it.number).collect(),
        });
        (takeover.host, takeover.window, takeover.last_word) = (host, window, now);
        if has_moved {
            takeover.focused_at = now;
        }
        takeover
    }

    fn takeover_due(&self) -> Option<Instant> {
        let last_word = self.takeover.as_ref()?.last_word;
        let holds = self.connections.iter().any(Connection::holds_input);
        Some(last_word + if holds { HOLD_LIMIT } else { LINGER })
    }

    pub fn next_due(&self) -> Option<Instant> {
        let frames = self.connections.iter().filter_map(Connection::next_due);
        frames.chain(self.takeover_due()).chain(self.drawing.map(|it| it.1)).min()
    }

    /// Does what is due, writes what waits, and gives what hosts are to be told.
    pub fn finish_round(&mut self, now: Instant) -> Vec<Notice> {
        if self.takeover_due().is_some_and(|due| due <= now) {
            self.end_takeover();
        }
        if self.drawing.take_if(|it| it.1 <= now).is_some() {
            self.connections.iter_mut().for_each(|it| it.set_drawing(false));
        }
        let has_way_in = self.connections.iter().any(Connection::shows_a_window);
        for connection in &mut self.connections {
            if !has_way_in {
                connection.show_held_windows();
            }
            self.notices.extend(connection.finish_round(now));
        }
        std::mem::take(&mut self.notices)
    }
}
