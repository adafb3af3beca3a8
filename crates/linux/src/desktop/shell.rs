//! The clipboard, and the desktop around the apps.

use platform::{
    Clip, ClipFormat, ClipId, Clipboard, Code, Errand, Error, Layout, Node, Notification, Process,
    Realm, Response, Result, SendError, Shell, Space, StatusItem, Stop, StoredPassword,
};
use rustix::process::{Pid, Signal};

use super::LinuxDesktop;
use crate::apps;

impl Clipboard for LinuxDesktop {
    fn read_clipboard(&self, format: ClipFormat, stop: &Stop) -> Result<Option<Clip>> {
        self.server.clipboard().read_clipboard(format, stop)
    }

    fn clipboard_changes(&self) -> u64 {
        self.server.clipboard().clipboard_changes()
    }

    fn write_clipboard(
        &self,
        clip: &Clip,
        keep_earlier: bool,
        stop: &Stop,
    ) -> Result<ClipId, SendError> {
        self.server.clipboard().write_clipboard(clip, keep_earlier, stop)
    }

    fn clipboard_reads(&self, clip: ClipId, pid: u32) -> Result<Option<usize>> {
        self.server.clipboard().clipboard_reads(clip, pid)
    }

    fn counts_clipboard_reads(&self) -> bool {
        self.server.clipboard().counts_clipboard_reads()
    }

    fn restore_clipboard(&self, clip: ClipId) -> Result<bool> {
        self.server.clipboard().restore_clipboard(clip)
    }
}

impl Shell for LinuxDesktop {
    fn spaces(&self) -> Result<Vec<Space>> {
        self.server.spaces()
    }

    fn layouts(&self) -> Result<Vec<Layout>> {
        self.server.layouts()
    }

    fn status_items(&self) -> Result<Vec<StatusItem>> {
        self.services.status_items()
    }

    fn status_menu(&self, item: &StatusItem) -> Result<Vec<Node>> {
        self.services.status_menu(item)
    }

    fn notifications(&self) -> Result<Vec<Notification>> {
        Ok(self.notifications.shown()?.into_iter().map(|shown| shown.notification).collect())
    }

    fn find_passwords(&self, realm: Realm, account: Option<&str>) -> Result<Vec<StoredPassword>> {
        self.services.find_passwords(realm, account)
    }

    fn reveal_password(&self, password: &StoredPassword) -> Result<String> {
        self.services.reveal_password(password)
    }

    fn run_errand(&self, errand: &Errand, stop: &Stop) -> Result<(), SendError> {
        match errand {
            Errand::SwitchSpace(id) => self.server.show_space(*id),
            Errand::SelectLayout(index) => self.server.select_layout(*index),
            Errand::SystemKey(chord) => self.server.press_for_desktop(chord),
            Errand::ActivateItem(item) => {
                self.guarded(item.owner.process.pid, || self.services.activate_item(item))
            }
            Errand::PickFromItem(item, picked) => {
                self.guarded(item.owner.process.pid, || self.services.pick_from_item(item, picked))
            }
            Errand::Respond(notification, response) => self.respond(notification, response, stop),
            Errand::Kill(process) => kill(*process).map_err(SendError::NotSent),
        }
    }
}

impl LinuxDesktop {
    fn respond(
        &self,
        notification: &Notification,
        response: &Response,
        stop: &Stop,
    ) -> Result<(), SendError> {
        let shown = self.notifications.find(notification).map_err(SendError::NotSent)?;
        let button = match response {
            Response::Close => return self.services.close_notification(&shown),
            Response::Open => shown.default_title.as_deref().unwrap_or_default(),
            Response::Button(title) => title,
        };
        let pid = self.services.notification_service().map_err(SendError::NotSent)?;
        self.guarded(pid, || self.atspi.press_in_notice(pid, &notification.title, button, stop))
    }

    /// Such requests often bring a window forward, and the person gets their focus back.
    fn guarded(
        &self,
        pid: u32,
        request: impl FnOnce() -> Result<(), SendError>,
    ) -> Result<(), SendError> {
        let guard = self.server.guard_against_all(pid).map_err(SendError::NotSent)?;
        let result = request();
        guard();
        result
    }
}

fn kill(process: Process) -> Result<()> {
    let pid = Pid::from_raw(process.pid.cast_signed())
        .filter(|_| apps::process(process.pid) == Some(process));
    rustix::process::kill_process(pid.ok_or(Code::AppNotFound)?, Signal::KILL).map_err(|cause| {
        Error::new(Code::Unsupported, format!("The process cannot be killed: {cause}."))
    })
}
