//! The person's keyboard layouts, which XKB calls groups.

use platform::InputSourceKind;
use platform::Layout;
use x11rb::connection::RequestConnection as _;
use x11rb::protocol::xkb::{self, NameDetail};

use super::X11;
use super::server::{CORE_KEYBOARD, Result};

impl X11 {
    pub fn layouts(&self) -> Result<Vec<Layout>> {
        let (server, conn) = (&self.server, &self.server.conn);
        let rules = server.property(server.root, server.atoms._XKB_RULES_NAMES)?;
        let names = xkb::get_names(conn, CORE_KEYBOARD, NameDetail::GROUP_NAMES)?;
        let current = usize::from(u8::from(xkb::get_state(conn, CORE_KEYBOARD)?.reply()?.group));
        // The property holds the rules, model, layouts, variants and options.
        let rules = rules.text()?;
        let part = |field, group| {
            rules.split('\0').nth(field)?.split(',').nth(group).filter(|it| !it.is_empty())
        };
        let layout = |(group, name)| {
            let name = server.atom_name(name)?;
            let id = match (part(2, group), part(3, group)) {
                (Some(layout), Some(variant)) => format!("{layout}({variant})"),
                (layout, _) => layout.unwrap_or(&name).to_owned(),
            };
            Ok(Layout {
                id,
                name,
                kind: InputSourceKind::KeyboardLayout,
                is_current: group == current,
            })
        };
        names.reply()?.value_list.groups.into_iter().flatten().enumerate().map(layout).collect()
    }

    pub fn select_layout(&self, index: usize) -> Result<()> {
        let request = xkb::LatchLockStateRequest {
            device_spec: CORE_KEYBOARD,
            lock_group: true,
            group_lock: (index as u8).into(),
            ..Default::default()
        };
        Ok(self.server.conn.send_trait_request_without_reply(request)?.check()?)
    }
}
