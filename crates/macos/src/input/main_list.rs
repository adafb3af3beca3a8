//! Giving keys a receiver in a window where no control has the focus.
//!
//! A row that an app or an accessibility request selects does not give its list the focus, so an
//! arrow key would go nowhere.

use platform::{Chord, Key, NamedKey, Node, Result, Role};

use super::sending::GestureSender;
use crate::ax::{AxElement, Reader};

impl GestureSender<'_> {
    /// Focuses the window's main list if no control has the focus. Tab finds a control by itself,
    /// and an open menu takes any key.
    pub(super) fn focus_main_list(self, first: Option<&Chord>) -> Result<()> {
        let Some(reader) = self.reader_if_any()? else { return Ok(()) };
        if first.is_none_or(|it| it.key == Key::Named(NamedKey::Tab))
            || reader.app_element.element("AXFocusedUIElement")?.as_ref() != Some(&reader.root)
            || reader.focused()?.is_some()
            || !self.mac.menus_of(self.pid())?.is_empty()
        {
            return Ok(());
        }
        if let Some(list) = main_list(&reader)? {
            self.move_focus_to(&list)?;
            self.permit.session().note_focused_list();
        }
        Ok(())
    }
}

/// The list with a selection that fills most of the window. A smaller one may lie beside a view that
/// has the focus without being described, such as a canvas, whose keys it must not take.
fn main_list(reader: &Reader) -> Result<Option<AxElement>> {
    let is_large_list = |node: &Node| {
        matches!(node.role, Role::List | Role::Table | Role::Tree)
            && node.visible.is_some_and(|it| 2 * it.area() > reader.window.bounds.area())
    };
    for node in reader.in_view()?.iter().filter(|it| is_large_list(it)) {
        let list = reader.control(&node.id)?;
        let selected = list.element.values(["AXSelectedRows", "AXSelectedChildren"])?;
        if selected.iter().any(|it| !it.list().is_empty())
            && !list.is_in_page()
            && list.element.is_settable("AXFocused")?
        {
            return Ok(Some(list.element));
        }
    }
    Ok(None)
}
