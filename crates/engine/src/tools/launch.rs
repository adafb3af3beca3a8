//! `desktop_launch` and `desktop_open`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use platform::{
    Code, Delivery, Document, Error, Exit, Invocation, Mode, Permit, Program, Result, Task, Window,
};
use protocol::Evidence;
use protocol::args::{Application, Item, Launch, Open};
use protocol::results::{Action, LaunchedApp};
use protocol::timing::{COMMAND_WINDOW_LIMIT, FIRST_WINDOW_LIMIT};

use super::apps::{AppResult, app_result};
use super::arrival::Arrival;
use super::installed;
use crate::action::desktop_lane;
use crate::inventory::{Survey, app_target};
use crate::{Call, guard, launches, rules};

/// Linux takes no longer word.
const MOST_COMMAND_BYTES: usize = 120 << 10;

pub fn launch(call: &Call, arguments: &Launch) -> Result<AppResult> {
    let (program, invocation) = command(call, arguments)?;
    let is_command = invocation != Invocation::default();
    let usual = if is_command { COMMAND_WINDOW_LIMIT } else { FIRST_WINDOW_LIMIT };
    let patience = arguments.timeout_ms.map_or(usual, Duration::from_millis);
    start(call, &program, Task::Run(&invocation), arguments.activate, patience)
}

/// The program that a launch starts, and what that gets.
pub fn command(call: &Call, arguments: &Launch) -> Result<(Program, Invocation)> {
    validate(arguments)?;
    let Launch { application, args, env, cwd, .. } = arguments;
    let folder = cwd.as_ref().map(|folder| existing_path(folder, "cwd")).transpose()?;
    if folder.as_ref().is_some_and(|it| !it.is_dir()) {
        return Err(Error::invalid("`cwd` is no folder."));
    }
    let variables = env.clone().unwrap_or_default();
    let invocation = Invocation { arguments: args.clone(), variables, folder };
    let is_command = invocation != Invocation::default();
    // A command such as `npm start` names a program, which is no installed app.
    let on_path = || {
        let name = application.name.as_deref().filter(|it| is_command && !it.contains('/'))?;
        call.desktop.on_path(name.trim(), invocation.variables.get("PATH").map(String::as_str))
    };
    let program =
        on_path().map_or_else(|| program(call, application), |it| Ok(Program::Path(it)))?;
    Ok((program, invocation))
}

/// A folder need not exist yet.
pub fn validate(Launch { application, args, env, cwd, .. }: &Launch) -> Result<()> {
    let variables = env.iter().flatten();
    if variables.clone().any(|(name, _)| name.is_empty() || name.contains('=')) {
        return Err(Error::invalid("A name in `env` is empty, or has `=`."));
    }
    let texts = variables.flat_map(|(name, value)| [name, value]).chain(args);
    if texts.clone().any(|text| text.contains('\0')) {
        return Err(Error::invalid("`args` and `env` can have no NUL."));
    }
    if texts.map(String::len).sum::<usize>() > MOST_COMMAND_BYTES {
        let limit = MOST_COMMAND_BYTES >> 10;
        return Err(Error::invalid(format!("`args` and `env` have over {limit} KiB together.")));
    }
    if cwd.as_ref().is_some_and(|it| !Path::new(it).is_absolute()) {
        return Err(Error::invalid("`cwd` must be an absolute path."));
    }
    validate_application(application)
}

pub fn open(call: &Call, arguments: &Open) -> Result<AppResult> {
    let (program, document) = opener(call, arguments)?;
    start(call, &program, Task::Open(&document), arguments.activate, FIRST_WINDOW_LIMIT)
}

/// The document to open, and the program that opens it.
pub fn opener(call: &Call, arguments: &Open) -> Result<(Program, Document)> {
    let document = document(&arguments.item)?;
    let program = match &arguments.application {
        Some(application) => program(call, application)?,
        None => call.desktop.handler(&document)?,
    };
    Ok((program, document))
}

/// A file need not exist yet.
pub fn validate_item(item: &Item) -> Result<()> {
    match (&item.path, &item.url) {
        (Some(path), None) if Path::new(path).is_absolute() => Ok(()),
        (None, Some(url)) if url.trim().to_lowercase().starts_with("file:") => Ok(()),
        _ => document(item).map(drop),
    }
}

fn document(item: &Item) -> Result<Document> {
    let url = match (&item.path, &item.url) {
        (Some(path), None) => return existing_path(path, "item.path").map(Document::Path),
        (None, Some(url)) => url.trim(),
        _ => return Err(Error::invalid("`item` needs exactly one of `path` and `url`.")),
    };
    // A scheme starts with a letter, so no program takes the URL for an option.
    let is_scheme = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "+-.".contains(it))
    };
    let Some((scheme, rest)) = url.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) else {
        return Err(Error::invalid("`item.url` must start with a scheme, such as https:."));
    };
    if url.contains(char::is_control) {
        return Err(Error::invalid("`item.url` has a control character."));
    }
    if !scheme.eq_ignore_ascii_case("file") {
        return Ok(Document::Url(url.to_owned()));
    }
    if rest.contains(['?', '#']) {
        return Err(Error::invalid("A file URL can have no query or fragment."));
    }
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    existing_path(&percent_decode_str(path).decode_utf8_lossy(), "item.url").map(Document::Path)
}

pub fn existing_path(written: &str, argument: &str) -> Result<PathBuf> {
    let path = Path::new(written);
    if !path.is_absolute() {
        return Err(Error::invalid(format!("`{argument}` must be an absolute path.")));
    }
    match path.metadata() {
        Ok(_) => Ok(path.to_owned()),
        Err(cause) => {
            Err(Error::invalid(format!("`{argument}`: {path:?} cannot be used: {}.", cause.kind())))
        }
    }
}

/// `patience` is how long to wait for a window while the program runs.
pub fn start(
    call: &Call,
    program: &Program,
    task: Task,
    activate: bool,
    patience: Duration,
) -> Result<AppResult> {
    call.caller.concerns(&match program {
        Program::Path(path) => path.display().to_string(),
        Program::BundleId(id) => id.clone(),
    });
    rules::admit(call, &super::scopes::of_start(program, task), rules::Rule::Allow)?;
    let lane = activate.then(|| desktop_lane(call)).transpose()?;
    let earlier = call.desktop.windows()?;
    let mode = if activate { Mode::Foreground } else { Mode::Background };
    let session = call.engine.sender.begin(mode);
    let start = |permit: &Permit| {
        session.guard_launch(patience.saturating_sub(FIRST_WINDOW_LIMIT), || {
            call.desktop.launch(program, task, permit)
        })
    };
    let launched = match guard::send(call, &session, &guard::Permission::new(call, mode), start) {
        Delivery::Sent(launched) => launched,
        Delivery::NotSent(error) => return Err(error),
        Delivery::Unanswered(error) | Delivery::CutShort { error, .. } => {
            return Ok(Action::unknown(error).into());
        }
    };
    drop((session, lane));
    let process = launched.app().process;
    *call.concerned.lock() = Some(process);
    let launch = call.engine.launches.add(call.caller.key(), launched, task.command().is_some());
    let reported = report(call, &launch, (task, patience), &earlier);
    if reported.is_ok() && !launch.windows().is_empty() {
        call.engine.sender.end_patience(process.pid);
    }
    Ok(reported.unwrap_or_else(|error| Action::unknown(error).into()))
}

/// Checks that the app is named in exactly one way.
pub fn validate_application(application: &Application) -> Result<()> {
    match (&application.name, &application.path, &application.bundle_id) {
        (Some(name), None, None) if name.trim().is_empty() => {
            Err(Error::invalid("`application.name` is empty."))
        }
        (None, Some(path), None) if !Path::new(path).is_absolute() => {
            Err(Error::invalid("`application.path` must be absolute.")
                .with_hint("Give an installed app's `name` instead."))
        }
        (Some(_), None, None) | (None, Some(_), None) | (None, None, Some(_)) => Ok(()),
        _ => Err(Error::invalid(
            "`application` needs exactly one of `name`, `path` and `bundle_id`.",
        )),
    }
}

fn program(call: &Call, application: &Application) -> Result<Program> {
    validate_application(application)?;
    match (&application.path, &application.bundle_id) {
        (Some(path), _) => Ok(Program::Path(path.into())),
        (_, Some(id)) => Ok(Program::BundleId(id.trim().to_owned())),
        _ => installed::named(call, application.name.as_deref().unwrap_or_default()),
    }
}

fn report(
    call: &Call,
    launch: &launches::Launch,
    (task, patience): (Task, Duration),
    earlier: &[Window],
) -> Result<AppResult> {
    let launched = &*launch.program;
    let arrival = Arrival::new(launched, task, earlier);
    let started = call.stop.now();
    let reused = arrival.wait(call, patience)?;
    let survey = Survey::once_shown(call, earlier, |window| arrival.is_new(window))?;
    launch.follow(&survey.windows);
    // A launcher script or a running instance may be the one that opens the window.
    let new_windows = arrival.new_windows(&survey.windows);
    let created = new_windows.first();
    let mut action = Action::completed(Evidence::ReadBack);
    let failure = |message: String| Error::new(Code::LaunchFailed, message);
    let unseen = |what: &str| {
        let message = format!(
            "{what}, and no window showed it in {} s.",
            (call.stop.now() - started).as_secs()
        );
        Error::new(Code::DesktopActionUnverified, message).with_hint(
            "Do not repeat it. Call desktop_wait with `window_appears`, or desktop_read with `output`.",
        )
    };
    match (created, &reused, launched.exit()) {
        (Some(_), ..) => {}
        (None, Some(window), _) => {
            action.details.note =
                Some(format!("The running app shows it in window {}.", window.id));
        }
        (.., Some(Exit::Status(status))) if !status.success() => {
            action.mark_unknown(failure(format!("It started, and ended with {status}.")));
        }
        (.., Some(Exit::Unexplained)) => {
            action.mark_unknown(failure("It started, and ended without a window.".into()));
        }
        _ if arrival.shows_splash(&survey.windows) => {
            action.mark_unknown(unseen("It still shows its splash screen"));
        }
        (.., Some(Exit::Status(_))) => action.mark_unknown(unseen("It ran and ended")),
        (.., None) => action.mark_unknown(unseen("It is running")),
    }
    let app =
        created.copied().or(reused.as_ref()).map_or_else(|| launched.app(), |it| it.app.clone());
    action.details.created_windows =
        Some(new_windows.iter().map(|it| survey.window_row(it)).collect());
    action.details.application = Some(LaunchedApp {
        name: app.name.clone(),
        bundle_id: app.bundle_id.clone(),
        path: launched.path().display().to_string(),
        target: app_target(app.process),
    });
    Ok(app_result(call, &app, action, None))
}
