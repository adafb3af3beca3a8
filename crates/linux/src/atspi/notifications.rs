//! The buttons of a notification. Only its service may tell the app that one was chosen.

use atspi_common::Role as AtspiRole;
use platform::{Code, Error, Permit, Result};

use super::Atspi;
use super::actions::perform;
use super::bus::BusClient;
use super::frames::top_levels;
use super::object::Object;

const MOST_PARTS: usize = 200;

impl Atspi {
    /// Presses the button in the one window of that process which shows both `title` and it.
    pub fn press_in_notification(
        &self,
        pid: u32,
        title: &str,
        button: &str,
        permit: &Permit,
    ) -> Result<()> {
        let client = self.client(permit.stop())?;
        let find = || {
            top_levels(&client, pid)?
                .into_iter()
                .map(|window| buttons_in(&client, window, title, button))
                .collect::<Result<Vec<_>>>()
        };
        let found: Vec<_> = find()?.concat();
        let ([only], false) = (&found[..], button.is_empty()) else {
            let error = Error::new(
                Code::Unsupported,
                "The notification service shows no single such button.",
            );
            return Err(error.with_hint("Ask the person to choose it; `close` works."));
        };
        perform(permit, || client.call(only, "Action.DoAction", &0))
    }
}

fn buttons_in(
    client: &BusClient,
    window: Object,
    title: &str,
    button: &str,
) -> Result<Vec<Object>> {
    let (mut parts, mut has_title, mut found) = (vec![window], false, Vec::new());
    for _ in 0..MOST_PARTS {
        let Some(part) = parts.pop() else { break };
        let Some(facts) = client.facts([&part])?.pop().flatten() else { continue };
        has_title |= facts.kind == AtspiRole::Label && facts.name.trim() == title.trim();
        if facts.kind != AtspiRole::Button {
            parts.extend(client.children(&part).objects()?);
        } else if facts.name == button
            || client
                .facts(&client.children(&part).objects()?)?
                .iter()
                .flatten()
                .any(|it| it.name == button)
        {
            found.push(part);
        }
    }
    Ok(if has_title { found } else { Vec::new() })
}
