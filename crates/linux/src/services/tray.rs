//! Status items: StatusNotifierItem, with menus by dbusmenu.

use std::collections::HashMap;

use platform::{Code, Error, Node, NodeId, Result, Role, StatusItem, StatusItemSource, WriteError};
use zbus::zvariant::{OwnedObjectPath, OwnedValue, Value};

use super::{ServiceObject, Services, failed, missing};
use crate::apps;

const WATCHER: ServiceObject = ServiceObject {
    service: "org.kde.StatusNotifierWatcher",
    path: "/StatusNotifierWatcher",
    interface: "org.kde.StatusNotifierWatcher",
};
const MENU: &str = "com.canonical.dbusmenu";
const OUR_ID: &str = "desktop-tools";
const DEEPEST: usize = 8;

/// A dbusmenu item: its id, properties and children.
type MenuLayout = (i32, HashMap<String, OwnedValue>, Vec<OwnedValue>);

/// The item at a tray address, which is a service and then perhaps a path. GNOME puts an `@`
/// between them.
fn item_at(address: &str) -> ServiceObject<'_> {
    let (service, path) =
        address.find('/').map_or((address, "/StatusNotifierItem"), |at| address.split_at(at));
    ServiceObject {
        service: service.trim_end_matches('@'),
        path,
        interface: "org.kde.StatusNotifierItem",
    }
}

impl Services {
    pub fn status_items(&self) -> Result<Vec<StatusItem>> {
        let addresses = self
            .pid_of(WATCHER.service)
            .and_then(|_| self.property(WATCHER, "RegisteredStatusNotifierItems"));
        let addresses: Vec<String> = addresses.map_err(|cause| missing("tray", &cause))?;
        let mut items: Vec<_> =
            addresses.into_iter().filter_map(|it| self.status_item(it)).collect();
        // A tray gives them in no steady order.
        items.sort_by_cached_key(|item| (item.owner.process.started, item.address.clone()));
        Ok(items)
    }

    fn status_item(&self, address: String) -> Option<StatusItem> {
        let item = item_at(&address);
        let owner = apps::app(self.pid_of(item.service).ok()?, "", "")?;
        // One that does not answer is asked nothing more, and counts as hidden.
        let identifier = self.property::<String>(item, "Id").ok();
        let text =
            |name| identifier.as_ref().and_then(|_| self.property::<String>(item, name).ok());
        Some(StatusItem {
            owner,
            source: StatusItemSource::StatusNotifier,
            bounds: None,
            title: text("Title")
                .filter(|title| !title.is_empty())
                .or(identifier.clone())
                .unwrap_or_default(),
            is_visible: text("Status").is_some_and(|status| status != "Passive"),
            makes_menu_on_press: false,
            is_menu: identifier.is_some() && self.property(item, "ItemIsMenu").unwrap_or(false),
            is_ours: identifier.as_deref() == Some(OUR_ID),
            identifier: identifier.unwrap_or_default(),
            address,
        })
    }

    pub fn status_menu(&self, item: &StatusItem) -> Result<Vec<Node>> {
        let layout = self.on_menu(item, |menu| {
            // Some apps fill the menu only now. Others lack the method.
            let _ = self.send(menu, "AboutToShow", &0);
            self.call::<(u32, MenuLayout)>(menu, "GetLayout", &(0, -1, Vec::<String>::new()))
        });
        let (_, (_, _, children)) =
            layout.map_err(|_| Error::new(Code::MenuItemNotFound, "The item gives no menu."))?;
        let mut nodes = Vec::new();
        flatten(children, 0, &mut nodes);
        Ok(nodes)
    }

    pub fn activate_item(&self, item: &StatusItem) -> Result<(), WriteError> {
        self.send(item_at(&item.address), "Activate", &(0, 0)).map(drop).map_err(failed)
    }

    pub fn pick_from_item(&self, item: &StatusItem, picked: &Node) -> Result<(), WriteError> {
        let id: i32 =
            picked.id.0.parse().map_err(|_| WriteError::Rejected(Code::MenuItemNotFound.into()))?;
        self.on_menu(item, |menu| self.send(menu, "Event", &(id, "clicked", Value::from(0), 0u32)))
            .map(drop)
            .map_err(failed)
    }

    fn on_menu<T>(
        &self,
        item: &StatusItem,
        work: impl FnOnce(ServiceObject) -> zbus::Result<T>,
    ) -> zbus::Result<T> {
        let item = item_at(&item.address);
        let path: OwnedObjectPath = self.property(item, "Menu")?;
        work(ServiceObject { path: &path, interface: MENU, ..item })
    }
}

fn flatten(entries: Vec<OwnedValue>, depth: usize, nodes: &mut Vec<Node>) {
    for (id, properties, children) in
        entries.into_iter().filter_map(|entry| MenuLayout::try_from(entry).ok())
    {
        let text = |name: &str| {
            properties.get(name).and_then(|it| it.downcast_ref::<&str>().ok()).unwrap_or_default()
        };
        let is_off =
            |name: &str| properties.get(name).is_some_and(|it| it.downcast_ref() == Ok(false));
        if is_off("visible") || depth == DEEPEST {
            continue;
        }
        let role = match text("type") {
            "separator" => Role::Separator,
            _ if text("children-display") == "submenu" || !children.is_empty() => Role::Menu,
            _ => Role::MenuItem,
        };
        // One underscore marks the access key, and two stand for one.
        let label = text("label")
            .split("__")
            .map(|part| part.replace('_', ""))
            .collect::<Vec<_>>()
            .join("_");
        let is_on = properties.get("toggle-state").is_some_and(|it| it.downcast_ref() == Ok(1));
        let checked = (!text("toggle-type").is_empty()).then_some(is_on);
        let id = NodeId(id.to_string().into());
        nodes.push(Node {
            id,
            depth,
            role,
            label,
            checked,
            disabled: is_off("enabled"),
            ..Node::default()
        });
        flatten(children, depth + 1, nodes);
    }
}
