//! The checks that the sending layer runs while a gesture is on its way.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use platform::{
    Checks, Choice, Chord, Code, Error, Gesture, InputSession, Key, NamedKey, Node, Recheck,
    Result, Role, Window,
};
use protocol::timing::{APP_ANSWER_LIMIT, TAB_FOCUS_WAIT};

use super::Plan;
use super::checks::Checked;
use super::secrets::{enters_text, refuse_key_in_password_field, refuse_secure};
use crate::Call;
use crate::context::{Waited, has_other_words};
use crate::guard::Permission;
use crate::inventory::same_window;
use crate::polling::poll;

/// What the gesture's own keys may have changed so far. Any other change is the app's doing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum OwnEffect {
    Focus,
    /// A field's text, and with it what a dialog says about that.
    Text,
    Anything,
}

impl OwnEffect {
    fn of_typing(control: Option<&Node>) -> Self {
        let only_edits = control.is_some_and(|it| it.editable && it.role != Role::Terminal);
        if only_edits { Self::Text } else { Self::Anything }
    }

    fn of(key: &Chord, focused: Option<&Node>) -> Self {
        let has_lines = focused.is_some_and(|it| it.role == Role::TextArea);
        match key.key {
            _ if key.is_shortcut() => Self::Anything,
            Key::Named(NamedKey::Tab) => Self::Focus,
            Key::Named(NamedKey::Enter) if has_lines => Self::of_typing(focused),
            _ if key.types_text() => Self::of_typing(focused),
            _ => Self::Anything,
        }
    }
}

/// One action's [`Checks`], which the sending layer runs before each write and between keys.
pub struct Rechecks<'a> {
    call: &'a Call<'a>,
    session: &'a InputSession,
    checked: &'a Checked<'a>,
    plan: &'a Plan,
    /// Runs all of the action's checks anew.
    draw_up: &'a dyn Fn(Recheck) -> Result<Plan>,
    /// The focused control, when it was last asked for.
    focused: RefCell<Option<Node>>,
    /// In a sheet, the cell that the text's latest part skips with a tab alone.
    skipped_cell: RefCell<Option<Node>>,
    own_effect: Cell<OwnEffect>,
    since: Instant,
}

impl<'a> Rechecks<'a> {
    pub fn new(
        call: &'a Call<'a>,
        session: &'a InputSession,
        (checked, plan): (&'a Checked<'a>, &'a Plan),
        draw_up: &'a dyn Fn(Recheck) -> Result<Plan>,
    ) -> Self {
        let own_effect = Cell::new(match &plan.gesture {
            Gesture::Keys(_) => OwnEffect::Focus,
            other => OwnEffect::of_typing(plan.focused.as_ref().or(other.control())),
        });
        let focused = RefCell::new(plan.focused.as_ref().or(plan.gesture.control()).cloned());
        let skips_first =
            matches!(&plan.gesture, Gesture::InsertText { text, .. } if text.starts_with('\t'));
        let skipped_cell =
            RefCell::new(plan.focused.clone().filter(|it| skips_first && is_in_sheet(it)));
        let since = call.stop.now();
        Self { call, session, checked, plan, draw_up, focused, skipped_cell, own_effect, since }
    }

    /// None also where the app does not tell.
    fn focused_now(&self) -> Result<Option<Node>> {
        let (Call { desktop, stop, .. }, window) = (self.call, &self.checked.window);
        let probe = |id| desktop.probe(window, &id, stop);
        let found = desktop.reveal_focus(window, self.session, stop);
        match found.and_then(|()| desktop.focus(window, stop)?.map(probe).transpose()) {
            Err(error)
                if matches!(error.code, Code::NoAccessibilityTree | Code::ElementNotFound) =>
            {
                Ok(None)
            }
            other => other,
        }
    }

    /// A tab moves the focus, or changes the text of the control that has it.
    fn focused_after_tab(&self, before: &Node) -> Result<Option<Node>> {
        let has_changed = |now: &Result<Option<Node>>| !matches!(now, Ok(Some(now)) if (&now.id, &now.value) == (&before.id, &before.value));
        let ask = || Some(self.focused_now()).filter(has_changed);
        poll(self.call, Some(&self.checked.window), TAB_FOCUS_WAIT, ask)?
            .unwrap_or_else(|| Ok(Some(before.clone())))
    }

    /// Waits until a tab that skips a cell has moved on. Calc runs such a tab only after it has
    /// answered, and would put text that comes earlier into the skipped cell.
    fn await_skip(&self, next: &Chord) -> Result<()> {
        let moved =
            self.skipped_cell.take().map(|cell| self.focused_after_tab(&cell)).transpose()?;
        if next.key == Key::Named(NamedKey::Tab) {
            self.skipped_cell.replace(moved.map_or_else(|| self.focused_now(), Ok)?);
        }
        Ok(())
    }

    /// Enter or a space presses the focused control, so it must be what the agent saw, in that row.
    fn refuse_changed(&self, control: &Node) -> Result<()> {
        let rows = &self.checked.snapshot.rows;
        let seen = rows.iter().find(|row| row.node.id == control.id && control.role.is_pressable());
        seen.map_or(Ok(()), |row| self.checked.element_even_if_disabled(&row.element.id).map(drop))
    }

    /// Fails unless keys still go to the window, and to no dialog.
    fn window(&self) -> Result<()> {
        let (desktop, Checked { window, windows: earlier, .. }) = (self.call.desktop, self.checked);
        desktop.await_new_windows(window, &self.call.stop.within(APP_ANSWER_LIMIT));
        let windows = desktop.windows()?;
        let is_new = |one: &Window| {
            (one.app.process == window.app.process || one.parent == Some(window.id))
                && !earlier.iter().any(|known| same_window(known, one))
        };
        match windows.iter().find(|now| same_window(now, window)) {
            None => Err(Error::new(Code::WindowNotFound, "The window closed.")),
            Some(now) if now.blocked_by.is_some() => {
                Err(Error::new(Code::BlockedByDialog, "A modal dialog opened."))
            }
            Some(_) if windows.iter().any(is_new) => {
                Err(Error::new(Code::FocusChanged, "The app opened another window."))
            }
            Some(now) if self.has_person_entered(now)? => {
                Err(Error::new(Code::PersonActive, "The person turned to this window."))
            }
            Some(now) => self.refuse_other_context(now),
        }
    }

    /// Whether the person has picked the window meanwhile, so that our keys would mix with theirs.
    fn has_person_entered(&self, now: &Window) -> Result<bool> {
        if !now.focused || self.checked.window.focused || self.session.is_in_front(now) {
            return Ok(false);
        }
        let choice = self.call.desktop.person_input()?.last_choice;
        Ok(matches!(choice, Choice::At(at) | Choice::Perhaps(at) if at > self.since))
    }

    /// Fails if the window shows another document or question, and no key of ours can be the cause.
    fn refuse_other_context(&self, now: &Window) -> Result<()> {
        let was = &self.checked.window.title;
        match self.own_effect.get() {
            OwnEffect::Focus
                if self.checked.snapshot.context.check(self.call, now)? == Waited(true) =>
            {
                self.window()
            }
            OwnEffect::Text
                if has_other_words(was, &now.title) && !self.is_named_after_text(now)? =>
            {
                Err(Error::new(Code::ContextChanged, "The window's title names another document."))
            }
            _ => Ok(()),
        }
    }

    /// An editor may name a new document after its first words, and a search after its query.
    fn is_named_after_text(&self, now: &Window) -> Result<bool> {
        let typed = self.focused_now()?.and_then(|field| field.value);
        let earlier = &self.checked.window.title;
        let mut words = now.title.split(|it: char| !it.is_alphanumeric());
        Ok(typed.is_none_or(|typed| words.all(|it| typed.contains(it) || earlier.contains(it))))
    }
}

fn is_in_sheet(control: &Node) -> bool {
    control.role == Role::Cell && control.value.is_some()
}

impl Checks for Rechecks<'_> {
    fn permission(&self) -> Result<()> {
        Permission::new(self.call, self.session.mode()).permission()
    }

    fn target(&self, extent: Recheck) -> Result<()> {
        let now = (self.draw_up)(extent)?;
        let aim = |plan: &Plan| {
            let control = plan.gesture.control();
            (plan.is_needless, control.map(|it| (it.id.clone(), it.visible, it.checked)))
        };
        if aim(&now) != aim(self.plan) {
            return Err(Error::new(Code::ElementChanged, "The control changed during a wait."));
        }
        Ok(())
    }

    fn same_row(&self, control: &Node) -> Result<()> {
        self.refuse_changed(control)
    }

    fn between_batches(&self) -> Result<()> {
        self.window()?;
        let (Call { desktop, stop, .. }, window) = (self.call, &self.checked.window);
        let before = self.focused.borrow().clone();
        let fills_cells = matches!(self.plan.gesture, Gesture::FillCells { .. });
        if fills_cells || before.as_ref().is_some_and(|it| it.secure || is_in_sheet(it)) {
            return Ok(());
        }
        // A form may move on to its password field by itself.
        let focus = desktop.focus(window, stop).ok().flatten();
        let moved = focus.filter(|id| before.is_none_or(|it| it.id != *id));
        let control = moved.and_then(|id| desktop.probe(window, &id, stop).ok());
        control.as_ref().map_or(Ok(()), refuse_secure)
    }

    fn between_keys(&self, previous: &Chord, next: &Chord) -> Result<()> {
        let is_tab = previous.key == Key::Named(NamedKey::Tab) && !previous.is_shortcut();
        let acts_on_focus = enters_text(next) || next.key == Key::Named(NamedKey::Enter);
        let before = self.focused.borrow().clone();
        self.own_effect.update(|so_far| so_far.max(OwnEffect::of(previous, before.as_ref())));
        // Text may have thousands of lines and cells, each of which leaves the focus in its control.
        let has_lines = |it: &Node| matches!(it.role, Role::TextArea | Role::Terminal);
        let is_content = before.as_ref().is_some_and(is_in_sheet)
            || (!is_tab && before.as_ref().is_none_or(has_lines));
        if is_content && !matches!(self.plan.gesture, Gesture::Keys(_)) {
            if before.as_ref().is_some_and(is_in_sheet) {
                self.await_skip(next)?;
            }
            return self.between_batches();
        }
        let only_typed = previous.types_text() && before.as_ref().is_some_and(|it| it.editable);
        if acts_on_focus && !only_typed {
            self.call.desktop.settle(&self.checked.window, self.call.stop);
        }
        self.window()?;
        let now = match &before {
            Some(before) if is_tab => self.focused_after_tab(before)?,
            _ if is_tab || acts_on_focus => self.focused_now()?,
            _ => return Ok(()),
        };
        if let Some(control) = &now {
            // A form may move on to its next field, which the agent has seen.
            let is_unseen = || self.checked.snapshot.element_id(&control.id).is_none();
            if only_typed && before.as_ref().is_some_and(|it| it.id != control.id) && is_unseen() {
                return Err(Code::FocusChanged.into());
            }
            self.refuse_changed(control)?;
            if matches!(self.plan.gesture, Gesture::InsertText { .. }) {
                self.plan.text_check.map_or(Ok(()), |check| check(control))?;
            }
        }
        // A menu has the focus while it is open, and picks for the control that had it before.
        for control in now.iter().chain(before.iter().filter(|_| !is_tab && now.is_none())) {
            refuse_key_in_password_field(self.call, &self.checked.window, control, next)?;
        }
        if now.as_ref().is_some_and(|it| !matches!(it.role, Role::Menu | Role::MenuItem)) {
            self.focused.replace(now);
        } else if let Some(before) = before.filter(|_| now.is_some()) {
            refuse_key_in_password_field(self.call, &self.checked.window, &before, next)?;
        }
        Ok(())
    }
}
