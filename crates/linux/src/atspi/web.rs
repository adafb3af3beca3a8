//! Getting a browser to describe its pages.

use std::collections::HashMap;
use std::time::Duration;

use atspi_common::State;
use platform::{NodeId, Result, Role};

use super::bus::{Pending, pipelined};
use super::control::Control;
use super::object::Object;
use super::reader::Reader;
use super::walk::WalkOptions;

const POLL: Duration = Duration::from_millis(30);

/// Whether a browser's page among these controls is loading. A frame within a page does not count.
pub fn is_loading(controls: &[&Control]) -> bool {
    let pages = controls.iter().filter(|it| it.role == Role::WebArea && !it.inherited.in_page);
    let pages = Vec::from_iter(pages);
    // Until its text has arrived, Chromium describes a page as one without a size.
    let is_stand_in = |page: &&&Control| page.bounds.is_none() && page.facts.child_count == 0;
    pages.iter().any(|page| page.facts.has(State::Busy))
        || (!pages.is_empty() && pages.iter().all(is_stand_in))
}

impl Reader<'_> {
    /// Asks a browser to describe its page. Browsers describe a page, and each kind of fact about
    /// it, only after someone has asked, and answer that first question with nothing. Says whether
    /// a page was described in time.
    pub fn wake_browser(&self, patience: Duration) -> Result<bool> {
        let (client, patience) = (&self.client, self.client.stop.within(patience));
        let attributes = |object: &Object| {
            client.call::<HashMap<String, String>>(object, "Accessible.GetAttributes", &()).get()
        };
        attributes(&self.frame.object)?;
        loop {
            let centre = self.window.bounds.center();
            let only_at = Some(platform::Rect::new(centre.x, centre.y, 1, 1));
            let walked =
                self.walk(self.root()?, &WalkOptions { only_at, ..WalkOptions::IN_VIEW })?;
            let page = walked.controls.into_iter().find(|(_, it)| it.role == Role::WebArea);
            if let Some((_, page)) = page {
                let object = &page.handle.object;
                attributes(object)?;
                client.property::<i32>(object, "Text.CharacterCount").get()?;
                client.property::<i32>(object, "Action.NActions").get()?;
                self.labeller(object)?;
                let hit = self.child_at(object, centre)?;
                if page.bounds.is_some() && hit.is_some() && !page.facts.has(State::Busy) {
                    self.forget();
                    return Ok(true);
                }
            }
            self.forget();
            if patience.pause(POLL).is_err() {
                return client.stop.check().map(|()| false);
            }
        }
    }

    /// The URL of the innermost page around a control. None if it is in no page.
    pub fn page_address(&self, id: &NodeId) -> Result<Option<String>> {
        let path = self.path_to(id)?;
        let Some(page) = path.iter().rfind(|it| it.role == Role::WebArea) else { return Ok(None) };
        let ask = |name| {
            self.client.call::<String>(&page.handle.object, "Document.GetAttributeValue", &name)
        };
        // Chromium's name for it, and Firefox's.
        Ok(Some(
            pipelined(["URI", "DocURL"], ask, Pending::or_default)?
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or_default(),
        ))
    }
}
