//! The banners and alerts that Notification Center shows. Their layout is Apple's, and undocumented.

use std::hash::{DefaultHasher, Hash, Hasher};

use platform::{Code, Error, Notification, Permit, Response, Result, Role};

use super::Mac;
use crate::apps::NOTIFICATION_CENTER;
use crate::ax::attrs::ControlAttrs;
use crate::ax::{AxElement, AxError};
use crate::permissions::Permission;

const DEEPEST: usize = 10;
const MOST_VISITED: usize = 2000;
/// The titles of the actions that close a notification, in English only. In another language those
/// actions are listed among the buttons.
const CLOSING: [&str; 2] = ["Close", "Clear All"];

pub(super) struct Banner {
    pub notification: Notification,
    element: AxElement,
    actions: Vec<String>,
}

impl Mac {
    /// Notification Center's pid, and its banners, oldest first.
    pub(super) fn banners(&self) -> Result<(u32, Vec<Banner>)> {
        self.require(Permission::Accessibility)?;
        let pid = self.app_with_id(NOTIFICATION_CENTER)?.process.pid;
        let windows = self.system.app_element(pid).value("AXWindows")?.elements();
        let is_banner = |it: &ControlAttrs| it.subrole.starts_with("AXNotificationCenter");
        let mut banners = Vec::new();
        for (element, attrs) in descendants(windows, is_banner)? {
            match banner(&element, &attrs) {
                Err(AxError::InvalidElement) => {}
                banner => banners.push(banner?),
            }
        }
        banners.reverse();
        Ok((pid, banners))
    }

    pub(super) fn respond(
        &self,
        to: &Notification,
        response: &Response,
        permit: &Permit,
    ) -> Result<()> {
        let (pid, banners) = self.banners()?;
        let gone = || Error::new(Code::ItemNotFound, "That notification has gone.");
        let banner = banners.iter().find(|it| it.notification.id == to.id).ok_or_else(gone)?;
        let fits = |action: &&String| match (response, title_of(action)) {
            (Response::Open, _) => *action == "AXPress",
            (Response::Close, title) => title.is_some_and(|it| CLOSING.contains(&it)),
            (Response::Button(wanted), title) => title == Some(wanted),
        };
        let unnamed = Error::new(Code::ItemNotFound, "The notification has no such action.")
            .with_hint("Use the one of its actions that closes it, in the person's language.");
        let action = banner.actions.iter().find(fits).ok_or(unnamed)?;
        self.perform(pid, (&banner.element, action), false, permit).map(drop)
    }
}

/// The outermost elements at or below `roots` that fit, in order.
fn descendants(
    roots: Vec<AxElement>,
    fits: impl Fn(&ControlAttrs) -> bool,
) -> Result<Vec<(AxElement, ControlAttrs)>, AxError> {
    let mut waiting: Vec<_> = roots.into_iter().rev().map(|it| (it, 0)).collect();
    let mut found = Vec::new();
    for _ in 0..MOST_VISITED {
        let Some((element, depth)) = waiting.pop() else { break };
        let mut visit = || {
            let attrs = ControlAttrs::of(&element)?;
            if fits(&attrs) {
                found.push((element.clone(), attrs));
            } else if depth < DEEPEST {
                waiting.extend(element.children()?.into_iter().rev().map(|it| (it, depth + 1)));
            }
            Ok(())
        };
        visit()
            .or_else(|error| if error == AxError::InvalidElement { Ok(()) } else { Err(error) })?;
    }
    Ok(found)
}

fn banner(element: &AxElement, attrs: &ControlAttrs) -> Result<Banner, AxError> {
    let texts = descendants(element.children()?, |it| it.role == Role::StaticText)?;
    let texts: Vec<_> = texts.iter().map(|(_, it)| (&*it.identifier, it.own_text())).collect();
    let (app, title, body) = words(&attrs.description, &texts);
    let named = |name| texts.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
    let (subtitle, time, actions) = (named("subtitle"), named("date"), element.actions()?);
    let mut hasher = DefaultHasher::new();
    (element, &app, &title, &subtitle, &body).hash(&mut hasher);
    let titles = actions.iter().filter_map(|it| title_of(it));
    let notification = Notification {
        id: format!("{:016x}", hasher.finish()),
        opens: actions.iter().any(|it| it == "AXPress"),
        buttons: titles.filter(|it| !CLOSING.contains(it)).map(str::to_owned).collect(),
        app,
        title,
        subtitle,
        body,
        time,
    };
    Ok(Banner { notification, element: element.clone(), actions })
}

/// A banner's app, title and body. Its description begins with the app's name and a comma.
fn words(description: &str, texts: &[(&str, &str)]) -> (String, String, String) {
    let is_named = texts.iter().any(|(identifier, _)| *identifier == "title");
    let mut pieces = texts
        .iter()
        .filter(|(identifier, _)| !is_named || matches!(*identifier, "title" | "body"))
        .map(|(_, text)| *text);
    let (app, rest) = description.split_once(", ").unwrap_or((description, ""));
    let title = pieces.next().unwrap_or(rest).to_owned();
    (app.to_owned(), title, Vec::from_iter(pieces).join("\n"))
}

/// The title of a custom action, whose name has several lines.
fn title_of(action: &str) -> Option<&str> {
    action.strip_prefix("Name:")?.lines().next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_banners_words_are_found_with_or_without_identifiers() {
        let parsed = |texts: &[_]| <[_; 3]>::from(words("Mail, Ada, Lunch, at one?", texts));
        let named = [("date", "now"), ("title", "Ada"), ("subtitle", "Lunch"), ("body", "at one?")];
        assert_eq!(parsed(&named), ["Mail", "Ada", "at one?"]);
        assert_eq!(parsed(&[("", "Ada"), ("", "at one?")]), ["Mail", "Ada", "at one?"]);
        assert_eq!(parsed(&[]), ["Mail", "Ada, Lunch, at one?", ""]);
        assert_eq!(title_of("Name:Reply\nTarget:0x0\nSelector:(null)"), Some("Reply"));
    }
}
