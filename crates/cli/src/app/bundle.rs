//! The app bundle that this program is part of, and having LaunchServices open it.
//!
//! A host that we ran as our own child would have the permissions of the agent or the terminal.

use std::ffi::OsString;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use host::diagnostics::LEVEL_VARIABLE;
use protocol::timing::{CHILD_START_LIMIT, READINESS_LINE_WAIT};
use protocol::{Code, Error, wire};

const HOST: &str = "desktop-tools-app";
/// How often to look for the app's readiness line, since LaunchServices gives no pipe to wait on.
const POLL_INTERVAL: Duration = Duration::from_millis(25);

#[derive(Debug, PartialEq)]
pub struct Bundle(PathBuf);

impl Bundle {
    #[cfg(target_os = "macos")]
    pub fn own() -> Option<Self> {
        Self::around(&std::env::current_exe().ok()?)
    }

    #[cfg(target_os = "macos")]
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The bundle of ours that `program` is in. An app that embeds the host may hold our client
    /// too, and is not ours to open.
    fn around(program: &Path) -> Option<Self> {
        let program = program.canonicalize().ok()?;
        let folder = program.parent().filter(|folder| folder.ends_with("Contents/MacOS"))?;
        let root = folder.parent()?.parent()?;
        folder.join(HOST).is_file().then(|| Self(root.to_owned()))
    }

    /// Opens the app, and returns once it serves `state` or has said why it cannot.
    #[cfg(target_os = "macos")]
    pub fn open(&self, state: &Path) -> Result<(), Error> {
        self.open_with(Command::new("/usr/bin/open"), state)
    }

    fn open_with(&self, mut open: Command, state: &Path) -> Result<(), Error> {
        let socket = wire::socket_path(state)?;
        let scratch = || tempfile::NamedTempFile::new().map_err(|cause| self.failure(cause));
        let (output, errors) = (scratch()?, scratch()?);
        let mut variable = OsString::from(format!("{}=", wire::STATE_VARIABLE));
        variable.push(state);
        // A new instance, since one that runs may serve another folder, or only show a prompt.
        open.args(["-g", "-n", "-a"]).arg(&self.0).arg("--env").arg(variable);
        open.arg("--stdout").arg(output.path()).arg("--stderr").arg(errors.path());
        if let Ok(level) = std::env::var(LEVEL_VARIABLE) {
            open.arg("--env").arg(format!("{LEVEL_VARIABLE}={level}"));
        }
        open.args(["--args", "--background"]);
        let opened = open.stdin(Stdio::null()).output().map_err(|cause| self.failure(cause))?;
        if !opened.status.success() {
            let said = String::from_utf8_lossy(&opened.stderr);
            return Err(self.failure(format_args!("open said {:.600?}", said.trim())));
        }
        let started = Instant::now();
        while started.elapsed() < CHILD_START_LIMIT {
            let said = std::fs::read_to_string(output.path()).unwrap_or_default();
            if let Some(readiness) = said.lines().find_map(|line| serde_json::from_str(line).ok()) {
                return readiness;
            }
            if started.elapsed() > READINESS_LINE_WAIT && UnixStream::connect(&socket).is_ok() {
                return Ok(());
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        let said = std::fs::read_to_string(errors.path()).unwrap_or_default();
        let error = self.failure(format_args!("it ended or hung, and said {:.600?}", said.trim()));
        // Under this code the caller does not start it again.
        Err(Error { code: Code::HostNotServing, ..error })
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(Code::HostNotRunning, format!("{} cannot be opened: {cause}.", self.0.display()))
            .with_hint("Ask the person to log in on the Mac's screen, and open that app.")
    }
}

/// Whether this process is the app's host, judged by the file that runs and not by the name it was
/// started under.
#[cfg(target_os = "macos")]
pub fn is_the_app() -> bool {
    std::env::current_exe().and_then(|it| it.canonicalize()).is_ok_and(|it| it.ends_with(HOST))
}

pub fn missing() -> Error {
    let message = "No host runs, and this copy of the program has no app around it to open.";
    Error::new(Code::HostNotRunning, message).with_hint(
        "Run `desktop-tools host` in a terminal, which then needs the permissions. Or install the \
         app with `scripts/package-macos --install`, and use the program inside it.",
    )
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn lay_out(root: &Path, programs: &[&str]) -> PathBuf {
        let folder = root.join("Contents/MacOS");
        fs::create_dir_all(&folder).unwrap();
        programs.iter().for_each(|program| fs::write(folder.join(program), "").unwrap());
        folder.join("desktop-tools")
    }

    /// Opens the app with a shell script in place of `open`. Its `$8` is the file for the readiness
    /// line.
    fn open(script: &str) -> Result<(), Error> {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, "open"]);
        Bundle("/Apps/Desktop Tools.app".into()).open_with(shell, Path::new("/my state"))
    }

    #[test]
    fn the_bundle_is_found_through_a_link_and_only_with_our_host_in_it() {
        let scratch = tempfile::tempdir().unwrap();
        let scratch = scratch.path().canonicalize().unwrap();
        let (ours, link) = (scratch.join("Desktop Tools.app"), scratch.join("link"));
        std::os::unix::fs::symlink(lay_out(&ours, &["desktop-tools", HOST]), &link).unwrap();
        assert_eq!(Bundle::around(&link), Some(Bundle(ours)));
        let embedded = lay_out(&scratch.join("Editor.app"), &["desktop-tools", "Editor"]);
        assert_eq!(Bundle::around(&embedded), None);
        assert_eq!(Bundle::around(&std::env::current_exe().unwrap()), None);
        assert!(missing().hint.contains("`desktop-tools host`"));
    }

    #[test]
    fn the_app_is_opened_in_the_background_with_our_state_folder() {
        let error = open(r#"printf '%s|' "$@" >&2; exit 1"#).unwrap_err();
        let start =
            "-g|-n|-a|/Apps/Desktop Tools.app|--env|DESKTOP_TOOLS_STATE=/my state|--stdout|";
        assert!(error.message.contains(start), "{error}");
        assert!(error.message.contains("|--args|--background|"), "{error}");
    }

    #[test]
    fn the_apps_readiness_line_is_the_result() {
        assert_eq!(open(r#"printf 'noise\n{"Ok":null}\n' >"$8""#), Ok(()));
        let refusal = r#"{"Err":{"code":"HOST_ALREADY_RUNNING","message":"m","hint":"h"}}"#;
        let error = open(&format!(r#"echo '{refusal}' >"$8""#)).unwrap_err();
        assert_eq!(error.code, Code::HostAlreadyRunning);
    }
}
