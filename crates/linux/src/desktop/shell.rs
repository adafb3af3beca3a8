//! The clipboard, and the desktop around the apps.

use platform::{
    Clip, ClipFormat, ClipId, Clipboard, Code, Error, Layout, Node, Notification, Permit, Process,
    Realm, Response, Result, Shell, ShellCommand, Space, StatusItem, StopToken, StoredPassword,
    WriteError,
};
use rustix::process::{Pid, Signal};

use super::LinuxDesktop;
use crate::apps;

impl Clipboard for LinuxDesktop {
    fn read_clipboard(&self, format: ClipFormat, stop: &StopToken) -> Result<Option<Clip>> {
        self.server.clipboard().read_clipboard(format, stop)
    }

    fn clipboard_changes(&self) -> u64 {
        self.server.clipboard().clipboard_changes()
    }

    fn clipboard_owners(&self) -> Vec<Process> {
        self.server.clipboard().clipboard_owners()
    }

    fn write_clipboard(&self, clip: &Clip, keep_earlier: bool, permit: &Permit) -> Result<ClipId> {
        self.server.clipboard().write_clipboard(clip, keep_earlier, permit)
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

    fn notification_sender(&self, notification: &Notification) -> Option<Process> {
        apps::process(self.services.sender_of(&self.notifications.find(notification).ok()?)?)
    }

    fn find_passwords(&self, realm: Realm, account: Option<&str>) -> Result<Vec<StoredPassword>> {
        self.services.find_passwords(realm, account)
    }

    fn reveal_password(&self, password: &StoredPassword) -> Result<String> {
        self.services.reveal_password(password)
    }

    fn run_shell_command(&self, command: &ShellCommand, permit: &Permit) -> Result<()> {
        match command {
            ShellCommand::SwitchSpace(id) => self.server.show_space(*id, permit),
            ShellCommand::SelectLayout(index) => self.server.select_layout(*index, permit),
            ShellCommand::SystemKey(chord) => self.server.press_for_desktop(chord, permit),
            ShellCommand::ActivateItem(item) => permit.write(|| self.services.activate_item(item)),
            ShellCommand::PickFromItem(item, picked) => {
                permit.write(|| self.services.pick_from_item(item, picked))
            }
            ShellCommand::Respond(notification, response) => {
                self.respond(notification, response, permit)
            }
            ShellCommand::Kill(process) => {
                permit.write(|| kill(*process).map_err(WriteError::Rejected))
            }
        }
    }
}

impl LinuxDesktop {
    fn respond(
        &self,
        notification: &Notification,
        response: &Response,
        permit: &Permit,
    ) -> Result<()> {
        let shown = self.notifications.find(notification)?;
        let button = match response {
            Response::Close => return permit.write(|| self.services.close_notification(&shown)),
            Response::Open => shown.default_title.as_deref().unwrap_or_default(),
            Response::Button(title) => title,
        };
        let pid = self.services.notification_service()?;
        self.atspi.press_in_notification(pid, &notification.title, button, permit)
    }
}

fn kill(process: Process) -> Result<()> {
    let pid = Pid::from_raw(process.pid.cast_signed())
        .filter(|_| apps::process(process.pid) == Some(process));
    rustix::process::kill_process(pid.ok_or(Code::AppNotFound)?, Signal::KILL).map_err(|cause| {
        Error::new(Code::Unsupported, format!("The process cannot be killed: {cause}."))
    })
}
