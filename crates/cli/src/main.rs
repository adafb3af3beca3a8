//! The `desktop-tools` command line.

mod agents;
#[cfg(any(target_os = "macos", test))]
mod app;
mod call;
mod client_program;
mod confirm;
mod control;
mod doctor;
mod exit_code;
mod headless;
mod lazy_client;
mod log;
mod manuals;
mod mcp;
#[cfg(target_env = "gnu")]
mod memory;
mod overlay;
mod pause;
mod readiness;
mod run;
mod serve;
mod setup;
mod shell;
#[cfg_attr(target_os = "linux", path = "system/linux.rs")]
#[cfg_attr(target_os = "macos", path = "system/macos.rs")]
mod system;
mod trace;
mod tray;
#[cfg(target_os = "linux")]
mod watch;
#[cfg(target_os = "linux")]
mod wrap;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use protocol::{Error, Rendering};

use crate::lazy_client::{HostLocation, LazyClient};

#[derive(Parser)]
#[command(name = "desktop-tools", version, about)]
struct Arguments {
    #[command(subcommand)]
    command: CliCommand,
    /// Use this private desktop; DESKTOP_TOOLS_DESKTOP does the same
    #[arg(long, value_name = "NAME", global = true)]
    desktop: Option<headless::Name>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Run the host in the foreground
    Host {
        /// Serve every agent of this user unasked, for CI and throwaway desktops
        #[arg(long)]
        allow_all: bool,
        /// Also admit this program to the socket, for a client of your own
        #[arg(long, value_name = "PROGRAM")]
        client: Option<PathBuf>,
        /// Leave the caller's session, print whether it started, and end with the desktop
        #[arg(long, hide = true)]
        background: bool,
        /// The desktop is a private one, with no person
        #[arg(long, hide = true, requires = "background")]
        private_desktop: bool,
    },
    /// Serve MCP on standard input and output, starting the host if none runs
    Mcp {
        /// Give `ui_elements` as JSON, for programs, in place of the outline
        #[arg(long)]
        json: bool,
        /// Which tools to list
        #[arg(long, value_name = "LIST", default_value = "all", ignore_case = true)]
        tools: mcp::ToolList,
        /// Work on a private desktop that ends with this server
        #[arg(long)]
        headless: bool,
        /// Use the host on this socket, such as an app's, and start none
        #[arg(long, value_name = "PATH", conflicts_with = "headless")]
        socket: Option<PathBuf>,
        /// What the tray and the log call the agent
        #[arg(long)]
        name: Option<String>,
        /// Record this server's calls in this folder
        #[arg(long, value_name = "FOLDER")]
        trace: Option<PathBuf>,
        /// Print the tools and their instructions as JSON, and end
        #[arg(long)]
        contract: bool,
    },
    /// Call the host on a socket, for programs; the same as `desktop-tools-client`
    Client(client_program::ClientArguments),
    /// Call one tool and print its result as JSON
    #[command(after_help = call::help())]
    Call {
        /// The tool's name, with or without `desktop_`
        tool: String,
        /// The arguments as a JSON object, or `-` to read them from standard input
        json: Option<OsString>,
    },
    /// Call one tool with flags, and print what a model reads
    #[command(after_help = shell::help())]
    Do {
        /// The tool's name and its flags
        #[arg(value_name = "TOOL", required = true, trailing_var_arg = true)]
        words: Vec<OsString>,
    },
    /// Run a file of steps, and stop at the first that fails
    Run(run::RunOptions),
    /// Print a short guide for an agent with a shell
    Guide,
    /// Make a page or a file of steps from a recorded run
    #[command(subcommand)]
    Trace(trace::TraceCommand),
    /// Run a command on a private desktop whose host approves every agent, or keep one by name
    #[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
    Headless {
        #[command(subcommand)]
        lasting: Option<headless::HeadlessCommand>,
        /// The screen's size in pixels
        #[arg(long, value_name = "WxH", default_value_t)]
        size: headless::Size,
        /// Without one, print the desktop's variables and run until interrupted
        #[arg(trailing_var_arg = true)]
        command: Vec<OsString>,
    },
    /// List the agents that have asked, or change what one may do
    Agents {
        #[arg(requires = "name", ignore_case = true)]
        decision: Option<agents::Decision>,
        /// The agent's name, or the path of its program
        name: Option<String>,
        /// Set a rule for this app alone: its name, or the path of its program
        #[arg(long, requires = "decision")]
        app: Option<String>,
        /// Print JSON lines on a terminal too
        #[arg(long)]
        json: bool,
    },
    /// Refuse every action on this desktop, and stop those under way
    Pause,
    /// End the pause, after asking on the terminal
    Resume,
    /// End the hold that an unconfirmed paste has on the clipboard, and bring back what it held
    ReleaseClipboard,
    /// Print the key that pauses all input, or change it
    StopKey {
        /// Such as Ctrl+Alt+P
        chord: Option<String>,
    },
    /// Print whether the screen shows where agents act, or switch that
    Overlay {
        #[arg(ignore_case = true)]
        switch: Option<overlay::Switch>,
    },
    /// Print what agents have done, oldest first
    Log {
        /// Only the last so many entries
        #[arg(short = 'n', long, value_name = "COUNT")]
        last: Option<usize>,
        /// Print JSON lines on a terminal too
        #[arg(long)]
        json: bool,
    },
    /// Print the running host's state as JSON; fails if none answers
    Status,
    /// Stop the running host, once its calls have settled
    Stop,
    /// Try each capability, and name the fix for what fails
    Doctor {
        /// Also print the versions, the desktop and the latest failures, for a bug report
        #[arg(long)]
        report: bool,
    },
    /// Register this program as an MCP server with an agent, or with a Wayland desktop
    Setup(setup::SetupOptions),
    #[command(flatten)]
    System(system::SystemCommand),
    /// Release held keys and buttons if the host that started it dies
    #[command(hide = true)]
    Watchdog,
    /// Own the clipboard until something else is copied
    #[command(hide = true)]
    ClipboardHolder,
    /// Write the man pages and shell completions below a `share` folder
    #[command(hide = true)]
    Manuals { share: PathBuf },
    /// Keep a private desktop until standard input closes
    // A server that has run since before an upgrade starts the new program with this word.
    #[command(hide = true, name = "keeper")]
    DesktopSupervisor { size: headless::Size, logs: Option<PathBuf> },
}

fn main() -> ExitCode {
    let Arguments { command, desktop } = Arguments::parse_from(command_line());
    #[cfg(target_os = "macos")]
    if app::bundle::is_the_app() && !is_for_the_app(&command) {
        note("The app only serves. Run commands with the `desktop-tools` beside it.");
        return ExitCode::from(2);
    }
    run_command(command, desktop).unwrap_or_else(|error| {
        note(error);
        ExitCode::FAILURE
    })
}

/// Where a command that works on the desktop of its environment is given another, it goes there.
fn enter_desktop(command: &CliCommand, desktop: Option<&headless::Name>) -> Result<(), Error> {
    use CliCommand::*;
    let has_its_own = match command {
        Mcp { headless, socket, .. } => *headless || socket.is_some(),
        Run(options) => options.headless,
        Client(arguments) => arguments.has_socket(),
        Host { background, .. } => *background,
        Call { .. } | Do { .. } => false,
        Agents { .. } | Pause | Resume | ReleaseClipboard | StopKey { .. } | Log { .. } => false,
        Overlay { .. } | Status | Stop | Doctor { .. } | System(_) => false,
        Guide | Trace(_) | Headless { .. } | Setup(_) | Manuals { .. } => true,
        Watchdog | ClipboardHolder | DesktopSupervisor { .. } => true,
    };
    match (has_its_own, desktop) {
        (true, Some(_)) => {
            Err(Error::invalid("This command takes no --desktop.").with_hint("Leave it out."))
        }
        (true, None) => Ok(()),
        // These find the desktop each time they connect.
        _ if matches!(command, Mcp { .. } | Run(_) | Call { .. } | Do { .. }) => Ok(()),
        _ => match HostLocation::of(desktop.cloned())? {
            HostLocation::Named(name) => headless::enter(&name),
            _ => Ok(()),
        },
    }
}

fn run_command(command: CliCommand, desktop: Option<headless::Name>) -> Result<ExitCode, Error> {
    enter_desktop(&command, desktop.as_ref())?;
    match command {
        CliCommand::Host { allow_all, client, background: false, .. } => {
            serve::foreground(allow_all, client)
        }
        CliCommand::Host { allow_all, background: true, private_desktop, .. } => {
            serve::background(allow_all, private_desktop)
        }
        CliCommand::Mcp { contract: true, tools, .. } => Ok(mcp::print_contract(tools)),
        CliCommand::Mcp { json, tools, headless, socket, name, trace, .. } => {
            let rendering = if json { Rendering::Json } else { Rendering::Outline };
            let location = match socket {
                Some(socket) => HostLocation::At(socket),
                None if headless => {
                    system::offers_private_desktops().map(|()| HostLocation::Private)?
                }
                None => HostLocation::of(desktop)?,
            };
            let trace = trace.map(|it| trace::TraceWriter::open(&it, trace::Earlier::Continue));
            mcp::run(rendering, tools, LazyClient::new(location, name).traced(trace.transpose()?))
        }
        CliCommand::Client(arguments) => Ok(client_program::run(arguments)),
        CliCommand::Call { tool, json } => Ok(call::run(&tool, json, desktop)),
        CliCommand::Do { words } => shell::run(&words, desktop),
        CliCommand::Run(options) => run::run(&options, desktop),
        CliCommand::Guide => {
            print(shell::GUIDE.trim_end());
            Ok(ExitCode::SUCCESS)
        }
        CliCommand::Trace(command) => trace::run(&command),
        CliCommand::Headless { lasting, size, command } => {
            system::offers_private_desktops()?;
            lasting.map_or_else(|| headless::run(size, &command), headless::run_lasting)
        }
        CliCommand::Agents { decision: Some(decision), name: Some(name), app, .. } => match app {
            Some(app) => agents::decide_for_app(decision, &name, &app),
            None => agents::decide(decision, &name),
        },
        CliCommand::Agents { json, .. } => agents::list(json),
        CliCommand::Pause => pause::pause(),
        CliCommand::Resume => pause::resume(),
        CliCommand::StopKey { chord } => pause::stop_key(chord),
        CliCommand::Overlay { switch } => overlay::run(switch),
        CliCommand::Log { last, json } => log::run(last, json),
        CliCommand::Status => Ok(control::status()),
        CliCommand::Stop => control::stop(),
        CliCommand::Doctor { report } => doctor::run(report),
        CliCommand::Setup(options) => Ok(setup::run(&options)),
        CliCommand::System(command) => system::run(command),
        CliCommand::Watchdog => Ok(host::watchdog_main()),
        CliCommand::ClipboardHolder => Ok(host::holder_main()),
        CliCommand::ReleaseClipboard => control::release_clipboard(),
        CliCommand::Manuals { share } => manuals::write(&share),
        CliCommand::DesktopSupervisor { size, logs } => {
            Ok(headless::run_supervisor(size, logs.as_deref()))
        }
    }
}

/// Whether the app's program may run this command. Any other, such as `host --allow-all`, would run
/// with the app's permissions.
#[cfg(target_os = "macos")]
fn is_for_the_app(command: &CliCommand) -> bool {
    use system::SystemCommand::{Alert, App};
    matches!(command, CliCommand::Watchdog | CliCommand::System(App { .. } | Alert { .. }))
}

/// The words of the command line. Under the name `desktop-tools-ROLE`, the program runs that
/// command.
fn command_line() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    let name = words.first().and_then(|it| Path::new(it).file_name()?.to_str());
    let role = name.and_then(|name| name.strip_prefix("desktop-tools-"));
    if let Some(role) = ["mcp", "client"].into_iter().find(|it| Some(*it) == role) {
        words.splice(..1, ["desktop-tools".into(), role.into()]);
    } else if role == Some("app")
        && let Some(command) = system::app_command(&words[1..])
    {
        words = ["desktop-tools"].iter().chain(command).map(OsString::from).collect();
    }
    words
}

/// Prints a line of output. Unlike `println!`, it does not panic when the reader has gone.
fn print(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

/// Tells the person something, on standard error.
fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "desktop-tools: {line}");
}
