//! What the person's commands need done on the desktop.
//!
//! On Linux a command does that itself. macOS grants its permissions to the app, so there the
//! command asks the host.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::Reservations;
use platform::{Desktop, Diagnosis};
use protocol::wire::{self, AdminRequest, Finding};
use protocol::{Code, Error};
use serde_json::{Value, json};

use crate::dialog::Dialog;
use crate::folders::{DesktopFolder, prepare_state, shared_root};
use crate::grants::Grants;
use crate::server::Server;
use crate::settings::Settings;
use crate::stored::Stored;
use crate::{activity, backend, system};

type DesktopResult = Result<Arc<dyn Desktop>, Error>;

/// Runs the request in this process, as a host started from here would.
pub fn run_admin_request(request: &AdminRequest) -> Result<Value, Error> {
    perform(request, wire::state_folder, backend::connect)
}

impl Server {
    /// Runs the request for a client. No approval is needed: no such request shows a window's
    /// content or gives an agent more.
    pub fn run_admin_request(&self, request: &AdminRequest) -> Result<Value, Error> {
        if !cfg!(target_os = "macos") {
            return Err(Error::new(
                Code::Unsupported,
                "On this system a command does that itself.",
            ));
        }
        if self.embedder().is_some() {
            let message = "The app that embeds this host has the person's controls.";
            return Err(Error::new(Code::Unsupported, message));
        }
        perform(
            request,
            || Ok(self.config.state.clone()),
            || {
                self.backend.desktop()?;
                Ok(self.backend.attached().ok_or(Code::NoDisplay)?.desktop.clone())
            },
        )
    }
}

fn perform(
    request: &AdminRequest,
    state: impl FnOnce() -> Result<PathBuf, Error>,
    desktop: impl FnOnce() -> DesktopResult,
) -> Result<Value, Error> {
    Ok(match request {
        AdminRequest::Diagnose => json!(diagnose(&state()?, desktop())),
        AdminRequest::ReleaseClipboard => json!(release_clipboard(desktop()?)?),
        AdminRequest::TryStopKey { chord } => {
            let settings = Settings { stop_key: chord.clone(), ..Settings::default() };
            settings.stop_chord()?;
            // Where there is a desktop, its keyboard must have the key.
            desktop().map_or(Ok(()), |desktop| try_stop_key(&*desktop, &settings).map(drop))?;
            Value::Null
        }
        AdminRequest::RequestPermission { permission } => {
            json!(system::request_permission(permission)?)
        }
    })
}

fn release_clipboard(desktop: Arc<dyn Desktop>) -> Result<bool, Error> {
    let folder = DesktopFolder::join(&shared_root(), &desktop.identity())?;
    Reservations::new(desktop, Arc::new(folder)).release()
}

fn try_stop_key(desktop: &dyn Desktop, settings: &Settings) -> Result<String, Error> {
    settings.hold_stop_key(desktop, || ()).map(|(name, _)| name)
}

/// Tries everything that a host needs.
fn diagnose(state: &Path, desktop: DesktopResult) -> Vec<Finding> {
    let essential = |capability, finding| Diagnosis { capability, essential: true, finding };
    let usable = wire::socket_path(state).and_then(|_| prepare_state(state));
    let mut found = vec![essential("state folder", usable.map(|()| state.display().to_string()))];
    let optional = |capability, finding| Diagnosis { capability, essential: false, finding };
    let grants = Grants::read(state).map(|grants| format!("{} agent(s)", grants.listed().count()));
    let dialog = Dialog::installed(None).map(|dialog| dialog.name().to_owned()).ok_or_else(|| {
        Error::new(Code::Unsupported, "No program is installed to ask for consent with.")
            .with_hint("Install zenity or kdialog, or answer with `desktop-tools agents`.")
    });
    found.extend([
        essential("grants", grants),
        essential("activity log", activity::check_writable(state)),
        optional("consent dialog", dialog),
    ]);
    match desktop {
        Ok(desktop) => {
            let stop_key =
                Settings::read(state).and_then(|settings| try_stop_key(&*desktop, &settings));
            found.push(optional("stop key", stop_key));
            let folder = DesktopFolder::join(&shared_root(), &desktop.identity());
            let place = folder.map(|folder| folder.path().display().to_string());
            found.push(essential("lanes folder", place));
            found.extend(desktop.diagnose());
        }
        Err(error) => found.push(essential("display", Err(error))),
    }
    let portable = |Diagnosis { capability, essential, finding }| Finding {
        capability: capability.to_owned(),
        essential,
        finding,
    };
    found.into_iter().map(portable).collect()
}

#[cfg(test)]
mod tests {
    use client::Client;
    use platform::StopToken;
    use protocol::Reply;

    use super::*;
    use crate::backend::{AttachedDesktop, Backend, ToolCall};
    use crate::config::Config;
    use crate::host::Host;

    struct NoDesktop;

    impl Backend for NoDesktop {
        fn call(&self, _: Arc<dyn engine::Caller>, call: ToolCall, _: &StopToken) -> Reply {
            call.tool.effect(&call.arguments).rejection(Code::NoDisplay.into())
        }

        fn attached(&self) -> Option<Arc<AttachedDesktop>> {
            None
        }

        fn desktop(&self) -> Result<String, Error> {
            Err(Code::NoDisplay.into())
        }

        fn close(&self) {}
    }

    fn without_desktop(request: AdminRequest, state: &Path) -> Result<Value, Error> {
        match cfg!(target_os = "macos") {
            true => over_the_socket(request, state),
            false => perform(&request, || Ok(state.into()), || Err(Code::NoDisplay.into())),
        }
    }

    #[test]
    fn only_a_host_on_macos_runs_admin_requests() {
        let state = tempfile::tempdir().unwrap();
        let refusal = over_the_socket(AdminRequest::Diagnose, state.path()).err().map(|it| it.code);
        assert_eq!(refusal, (!cfg!(target_os = "macos")).then_some(Code::Unsupported));
    }

    /// Sends the request to a new host, as an agent that nobody has approved.
    fn over_the_socket(request: AdminRequest, state: &Path) -> Result<Value, Error> {
        let _host = Host::start_with(Config::new(state.into()), |_, _| Ok(Box::new(NoDesktop)))?;
        Client::connect(state)?.run_admin_request(request)
    }

    #[test]
    fn a_diagnosis_survives_the_wire_with_its_faults() {
        let state = tempfile::tempdir().unwrap();
        let sent = without_desktop(AdminRequest::Diagnose, state.path()).unwrap();
        let found: Vec<Finding> = serde_json::from_value(sent).unwrap();
        assert_eq!(found[0].finding, Ok(state.path().display().to_string()));
        let display = found.last().unwrap();
        assert_eq!((display.essential, &display.finding), (true, &Err(Code::NoDisplay.into())));
    }

    #[test]
    fn a_stop_key_is_judged_without_a_desktop_too() {
        let state = tempfile::tempdir().unwrap();
        let tried = |chord: &str| {
            let request = AdminRequest::TryStopKey { chord: chord.into() };
            without_desktop(request, state.path()).map_err(|error| error.code)
        };
        assert_eq!(tried("Ctrl+Alt+P"), Ok(Value::Null));
        assert_eq!(tried("P"), Err(Code::InvalidArguments));
    }
}
