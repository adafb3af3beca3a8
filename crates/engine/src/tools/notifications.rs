//! `desktop_notifications` and `desktop_notification_action`.

use platform::{Code, Error, Mode, Notification, Response, Result, ShellCommand};
use protocol::Outcome;
use protocol::args::NotificationAction;
use protocol::results::{
    ActionResult, NotificationDetails, NotificationList, NotificationRow, WindowRow,
};

use crate::action::{Verification, desktop_lane, send_shell_command, verify};
use crate::inventory::Survey;
use crate::text::{excerpt, listed, quoted, titled};
use crate::{Call, rules};

const MOST_LISTED: usize = 40;

pub fn list(call: &Call) -> Result<NotificationList> {
    let all = shown(call)?;
    let omitted = all.len().saturating_sub(MOST_LISTED);
    Ok(NotificationList {
        notifications: describe(&all),
        omitted,
        system_alerts: system_alerts(call)?,
    })
}

/// The rows of the system's alerts. None without any.
fn system_alerts(call: &Call) -> Result<Option<Vec<WindowRow>>> {
    let ids = call.desktop.system_alerts();
    if ids.is_empty() {
        return Ok(None);
    }
    let survey = Survey::take(call)?;
    let alerts = survey.windows.iter().filter(|window| ids.contains(&window.id));
    let rows = Vec::from_iter(alerts.map(|window| survey.window_row(window)));
    Ok(Some(rows).filter(|it| !it.is_empty()))
}

fn shown(call: &Call) -> Result<Vec<Notification>> {
    Ok(rules::notifications(call)?.into_iter().map(|(notification, _)| notification).collect())
}

/// The rows of the latest notifications, newest first.
fn describe(all: &[Notification]) -> Vec<NotificationRow> {
    let row = |it: &Notification| NotificationRow {
        id: it.id.clone(),
        app: excerpt(&it.app, 200),
        title: excerpt(&it.title, 500),
        subtitle: it.subtitle.as_ref().map(|it| excerpt(it, 500)),
        body: excerpt(&it.body, 2000),
        time: it.time.as_ref().map(|it| excerpt(it, 100)),
        actions: responses(it).into_iter().map(|(name, _)| name.to_owned()).collect(),
    };
    all.iter().rev().take(MOST_LISTED).map(row).collect()
}

fn responses(notification: &Notification) -> Vec<(&str, Response)> {
    let buttons =
        notification.buttons.iter().map(|title| (title.as_str(), Response::Button(title.clone())));
    let open = notification.opens.then_some(("open", Response::Open));
    open.into_iter().chain(buttons).chain([("close", Response::Close)]).collect()
}

pub fn respond(
    call: &Call,
    NotificationAction { id, action: name }: &NotificationAction,
) -> Result<ActionResult<NotificationDetails>> {
    // So that of two agents with one id, the second finds it gone.
    let _lane = desktop_lane(call)?;
    let all = rules::notifications(call)?;
    let gone =
        || Error::new(Code::ItemNotFound, "That notification has gone, or changed its words.");
    let (notification, sender) = all.iter().find(|(it, _)| it.id == id.trim()).ok_or_else(gone)?;
    call.caller.concerns(&notification.app);
    rules::admit(call, std::slice::from_ref(sender), rules::Rule::Allow)?;
    let offered = responses(notification);
    let [(_, response)] = titled(&offered, name, |(name, _)| name)[..] else {
        let hint = format!("Its actions are {}.", listed(offered.iter().map(|(name, _)| *name)));
        return Err(Error::new(
            Code::ItemNotFound,
            format!("It has no single action {}.", quoted(name)),
        )
        .with_hint(hint));
    };
    let mut action = send_shell_command(
        call,
        Mode::Background,
        &ShellCommand::Respond(notification, response.clone()),
    )?;
    let (mut left, mut is_gone) = (Vec::from_iter(all.iter().map(|it| it.0.clone())), false);
    // Without a receipt its going proves nothing, since it may just have run out.
    if action.outcome() == Outcome::Completed {
        verify(
            call,
            None,
            &mut action,
            Verification::new("The notification is still there."),
            || {
                let now = call.desktop.notifications();
                is_gone =
                    now.as_ref().is_ok_and(|now| now.iter().all(|it| it.id != notification.id));
                left = shown(call).unwrap_or_default();
                is_gone
            },
        );
    }
    let details =
        NotificationDetails { notification_gone: is_gone, notifications: describe(&left) };
    Ok(ActionResult::new(action, Some(details), None))
}
