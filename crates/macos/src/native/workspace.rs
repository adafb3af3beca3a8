//! `NSWorkspace` and LaunchServices, which any thread may use.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use block2::RcBlock;
use objc2::rc::{Retained, autoreleasepool};
use objc2_app_kit::{
    NSApplicationActivationOptions, NSApplicationActivationPolicy, NSRunningApplication,
    NSWorkspace, NSWorkspaceOpenConfiguration,
};
use objc2_core_foundation::{
    CFBundle, CFPreferencesAppSynchronize, CFPreferencesCopyAppValue, CFString, CFURL,
};
use objc2_foundation::{NSArray, NSDictionary, NSError, NSFileManager, NSString, NSURL};
use platform::timing::MACOS_LAUNCH_LIMIT;
use platform::{Code, Document, Error, Invocation, Notifier, Process, Subscription, WriteError};
use rustix::process::{Pid, Signal, getsid, kill_process};

use super::convert::plain_or_absent;
use super::{Native, ax, observe, permissions, spawn};
use crate::ax::AxElement;
use crate::permissions::Permission;
use crate::process;
use crate::system::{AppPresence, AppRequest, EndOfProcess, RunningApp, Spawn, Workspace};
use crate::value::Value;

impl Workspace for Native {
    fn is_granted(&self, permission: Permission) -> bool {
        permissions::is_granted(permission)
    }

    fn running_apps(&self) -> Vec<RunningApp> {
        with_workspace(|it| {
            it.runningApplications().iter().filter_map(|app| describe(&app)).collect()
        })
    }

    fn running_app(&self, pid: u32) -> Option<RunningApp> {
        autoreleasepool(|_| describe(&*with_pid(pid)?))
    }

    fn front_pid(&self) -> Option<u32> {
        with_workspace(|it| it.frontmostApplication()?.processIdentifier().try_into().ok())
    }

    fn process(&self, pid: u32) -> Option<Process> {
        process::identity(pid)
    }

    fn is_stopped(&self, pid: u32) -> bool {
        process::is_stopped(pid)
    }

    fn has_variable(&self, pid: u32, name: &str) -> bool {
        process::variable(pid, name).is_some()
    }

    fn app_element(&self, pid: u32) -> AxElement {
        ax::application(pid)
    }

    fn request(&self, pid: u32, request: AppRequest) -> bool {
        let ask = |send: fn(&NSRunningApplication) -> bool| {
            autoreleasepool(|_| with_pid(pid).is_some_and(|it| send(&it)))
        };
        match request {
            AppRequest::Activate => {
                ask(|it| it.activateWithOptions(NSApplicationActivationOptions::empty()))
            }
            AppRequest::Hide => ask(NSRunningApplication::hide),
            AppRequest::Unhide => ask(NSRunningApplication::unhide),
            AppRequest::Terminate => ask(NSRunningApplication::terminate),
            AppRequest::Kill => {
                let pid = pid.try_into().ok().and_then(Pid::from_raw);
                pid.is_some_and(|pid| kill_process(pid, Signal::KILL).is_ok())
            }
        }
    }

    fn bundle_info(&self, bundle: &Path) -> Value {
        let url = CFURL::from_directory_path(bundle);
        plain_or_absent(url.and_then(|url| CFBundle::info_dictionary_in_directory(Some(&url))))
    }

    fn app_with_id(&self, bundle_id: &str) -> Option<PathBuf> {
        with_workspace(|it| {
            it.URLForApplicationWithBundleIdentifier(&NSString::from_str(bundle_id))?.to_file_path()
        })
    }

    fn app_for(&self, document: &Document) -> Option<PathBuf> {
        with_workspace(|it| it.URLForApplicationToOpenURL(&*url_of(document)?)?.to_file_path())
    }

    fn open(
        &self,
        app: &Path,
        document: Option<&Document>,
        invocation: &Invocation,
    ) -> Result<u32, WriteError> {
        let (sender, receiver) = mpsc::channel();
        let done = RcBlock::new(move |app: *mut NSRunningApplication, error: *mut NSError| {
            // SAFETY: each is null, or an object that lives through this call.
            let (app, error) = unsafe { (app.as_ref(), error.as_ref()) };
            let pid = app.and_then(|app| u32::try_from(app.processIdentifier()).ok());
            let _ = sender
                .send(pid.ok_or_else(|| error.map(|it| it.localizedDescription().to_string())));
        });
        let asked = with_workspace(|workspace| {
            let (app, configuration) =
                (NSURL::from_directory_path(app)?, NSWorkspaceOpenConfiguration::configuration());
            configuration.setActivates(false);
            // Otherwise an error becomes an alert on the person's screen.
            configuration.setPromptsUserIfNeeded(false);
            if *invocation != Invocation::default() {
                pass_on(invocation, &configuration);
            }
            match document {
                Some(document) => {
                    let urls = NSArray::from_retained_slice(&[url_of(document)?]);
                    workspace.openURLs_withApplicationAtURL_configuration_completionHandler(
                        &urls,
                        &app,
                        &configuration,
                        Some(&done),
                    );
                }
                None => workspace.openApplicationAtURL_configuration_completionHandler(
                    &app,
                    &configuration,
                    Some(&done),
                ),
            }
            Some(())
        });
        asked.ok_or_else(|| {
            WriteError::Rejected(Error::invalid("macOS does not take that for a URL."))
        })?;
        // The app may have started, and then failed to take the document.
        receiver.recv_timeout(MACOS_LAUNCH_LIMIT).unwrap_or(Err(None)).map_err(|reason| {
            let reason =
                reason.unwrap_or_else(|| "LaunchServices did not report the app.".to_owned());
            WriteError::Failed(Error::new(Code::LaunchFailed, reason))
        })
    }

    fn spawn(&self, command: &Spawn) -> Result<(u32, EndOfProcess), WriteError> {
        spawn::spawn(command)
    }

    fn watch_end(&self, pid: u32) -> Option<EndOfProcess> {
        spawn::watch_end(pid)
    }

    fn session_leader(&self, pid: u32) -> Option<u32> {
        let leader = getsid(Some(Pid::from_raw(pid.try_into().ok()?)?)).ok()?;
        Some(leader.as_raw_nonzero().get().cast_unsigned())
    }

    fn free_start(&self, file: &File, length: u64) {
        spawn::free_start(file, length);
    }

    fn file_path(&self, url: &str) -> Option<PathBuf> {
        autoreleasepool(|_| {
            NSURL::URLWithString(&NSString::from_str(url))?.filePathURL()?.to_file_path()
        })
    }

    fn display_name(&self, path: &Path) -> String {
        let path = NSString::from_str(&path.to_string_lossy());
        autoreleasepool(|_| NSFileManager::defaultManager().displayNameAtPath(&path).to_string())
    }

    fn preference(&self, domain: &str, key: &str) -> Value {
        let domain = CFString::from_str(domain);
        CFPreferencesAppSynchronize(&domain);
        plain_or_absent(CFPreferencesCopyAppValue(&CFString::from_str(key), &domain))
    }

    fn observe(&self, pid: Option<u32>, notifier: Notifier) -> Subscription {
        observe::observe(pid, notifier)
    }
}

fn with_workspace<T: Send>(work: impl FnOnce(&NSWorkspace) -> T) -> T {
    autoreleasepool(|_| work(&NSWorkspace::sharedWorkspace()))
}

fn with_pid(pid: u32) -> Option<Retained<NSRunningApplication>> {
    NSRunningApplication::runningApplicationWithProcessIdentifier(pid.try_into().ok()?)
}

fn url_of(document: &Document) -> Option<Retained<NSURL>> {
    match document {
        Document::Path(path) if path.is_dir() => NSURL::from_directory_path(path),
        Document::Path(path) => NSURL::from_file_path(path),
        Document::Url(url) => NSURL::URLWithString(&NSString::from_str(url)),
    }
}

/// Describes a running app. None for one without a pid.
fn describe(app: &NSRunningApplication) -> Option<RunningApp> {
    Some(RunningApp {
        pid: app.processIdentifier().try_into().ok()?,
        name: app.localizedName().map(|it| it.to_string()).unwrap_or_default(),
        bundle_id: app.bundleIdentifier().map(|it| it.to_string()),
        bundle: app.bundleURL().and_then(|it| it.to_file_path()),
        is_hidden: app.isHidden(),
        presence: match app.activationPolicy() {
            NSApplicationActivationPolicy::Regular => AppPresence::InDock,
            NSApplicationActivationPolicy::Accessory => AppPresence::Accessory,
            _ => AppPresence::Faceless,
        },
    })
}

/// Arguments and variables reach only a new process, so one is asked for.
fn pass_on(invocation: &Invocation, configuration: &NSWorkspaceOpenConfiguration) {
    fn strings<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<Retained<NSString>> {
        texts.map(|text| NSString::from_str(text)).collect()
    }
    let Invocation { arguments, variables, .. } = invocation;
    let (names, values) = (strings(variables.keys()), strings(variables.values()));
    let names: Vec<&NSString> = names.iter().map(|name| &**name).collect();
    configuration.setCreatesNewApplicationInstance(true);
    configuration.setArguments(&NSArray::from_retained_slice(&strings(arguments.iter())));
    configuration.setEnvironment(&NSDictionary::from_retained_objects(&names, &values));
}
