//! Which control has a window's keyboard focus.

use atspi_common::State;
use platform::{NodeId, Result, Role};

use super::control::Handle;
use super::object::{Facts, Object};
use super::reader::Reader;
use super::roles::{is_field, is_menu, role_of};
use super::walk::{WalkOptions, Walked};

impl Reader<'_> {
    /// The focused control. `in_view` saves a walk, if one that cannot have missed it has just been made.
    pub fn focus(&self, in_view: Option<&Walked>) -> Result<Option<NodeId>> {
        let is_inactive = |frame: Facts| !frame.has(State::Active);
        if self.toolkit.focus.keeps_stale_mark
            && self.facts_of(&self.frame.object)?.is_some_and(is_inactive)
        {
            return Ok(None);
        }
        if let Some(announced) = self.announced_focus()? {
            return Ok(Some(announced));
        }
        let innermost = |walked: &Walked| {
            let focused = walked.controls.iter().rfind(|(_, it)| it.facts.has(State::Focused));
            focused.inspect(|(_, it)| self.client.bus.events.note_focus(&it.handle.object));
            focused.map(|(_, control)| control.handle.id.clone())
        };
        Ok(match in_view {
            Some(walked) => innermost(walked),
            None => innermost(&self.walk(self.root()?, &WalkOptions::IN_VIEW)?),
        })
    }

    /// Whether the focus is on a browser's page itself. Nothing in that page has it then.
    pub fn is_page_focused(&self, walked: &Walked) -> bool {
        let focused = walked.controls.iter().rfind(|(_, it)| it.facts.has(State::Focused));
        self.toolkit.is_browser
            && focused.is_some_and(|(_, it)| it.role == Role::WebArea && !it.away)
    }

    /// The control that had the focus when the window was last seen active, if it is still there.
    pub fn last_focus(&self) -> Result<Option<NodeId>> {
        for object in self.client.announced(&self.frame.object)?.once_focused {
            let is_item = self.facts_of(&object)?.is_none_or(|facts| is_menu(role_of(&facts)));
            if !is_item && object != self.frame.object && self.ancestry(&object)?.is_some() {
                let id = Handle::from(object).id;
                return Ok(self.control(&id).is_ok().then_some(id));
            }
        }
        Ok(None)
    }

    /// The control of this window that the app announces as focused while `trigger` runs.
    pub fn focus_announced_during(
        &self,
        trigger: impl Fn() -> Result<()>,
    ) -> Result<Option<NodeId>> {
        let (events, frame) = (&self.client.bus.events, &self.frame.object);
        let listen = || {
            events.forget_focus(&frame.app);
            trigger()?;
            let Some(object) = self.client.announced(frame)?.focused else { return Ok(None) };
            Ok(self.ancestry(&object)?.map(|_| Handle::from(object).id))
        };
        if let found @ (Ok(Some(_)) | Err(_)) = listen() {
            return found;
        }
        // A control announces nothing until someone has asked about it.
        self.walk(self.root()?, &WalkOptions::IN_VIEW)?;
        listen()
    }

    /// The focused editable field, even one that hangs in no tree, as a cell's editor does.
    pub fn focused_editor(&self) -> Result<Option<Object>> {
        let Some(object) = self.client.announced(&self.frame.object)?.focused else {
            return Ok(None);
        };
        let is_editor =
            |it: Facts| it.has(State::Focused) && it.has(State::Editable) && is_field(role_of(&it));
        Ok(self.facts_of(&object)?.is_some_and(is_editor).then_some(object))
    }

    /// Whether the table around a cell could have the focus, and has not.
    pub fn table_lacks_focus(&self, cell: &NodeId) -> Result<bool> {
        let path = self.path_to(cell)?;
        let table = path.iter().rfind(|it| it.facts.offers("Table"));
        Ok(table.is_some_and(|it| it.facts.has(State::Focusable) && !it.facts.has(State::Focused)))
    }

    /// The control that the app last announced as focused, if it still is. Only a field or a button
    /// counts: nothing inside it can be focused, so a walk would give the same answer.
    fn announced_focus(&self) -> Result<Option<NodeId>> {
        let Some(object) = self.client.announced(&self.frame.object)?.focused else {
            return Ok(None);
        };
        let holds = self.facts_of(&object)?.is_some_and(|facts| {
            let role = role_of(&facts);
            facts.has(State::Focused) && (is_field(role) || role.is_pressable())
        });
        Ok((holds && self.ancestry(&object)?.is_some()).then(|| Handle::from(object).id))
    }
}
