//! `setup`: registers this program as an MCP server in an agent's settings for the user,
//! or with a Wayland desktop.

mod clients;
#[cfg(target_os = "linux")]
pub mod desktops;
mod entry;
mod file;
mod json;
mod own_command;
mod skill;
mod toml;
pub mod variables;

use std::process::ExitCode;
use std::sync::LazyLock;

use clap::ValueEnum;
use serde_json::{Map, Value};

use crate::{note, print};
use clients::McpClient;
use file::SettingsFile;

/// The server's name in every client.
const NAME: &str = "desktop-tools";

/// The fields of one server, or the servers by name.
type Object = Map<String, Value>;
/// A result whose error is a sentence for the person. No program reads it, so it has no code.
type Result<T> = std::result::Result<T, String>;

#[derive(clap::Args)]
pub struct SetupOptions {
    #[arg(ignore_case = true, value_name = "CLIENT")]
    target: SetupTarget,
    /// Print the entry for its settings, and change nothing
    #[arg(long)]
    print: bool,
    /// Take the entry out of its settings
    #[arg(long, conflicts_with = "print")]
    remove: bool,
    /// In place of the MCP server, a skill that teaches the agent to use the shell commands
    #[arg(long)]
    skill: bool,
    #[cfg(target_os = "linux")]
    #[command(flatten)]
    desktop: desktops::DesktopOptions,
}

#[derive(Clone, Copy)]
enum SetupTarget {
    Client(McpClient),
    #[cfg(target_os = "linux")]
    Desktop(desktops::WaylandDesktop),
}

impl ValueEnum for SetupTarget {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<SetupTarget>> = LazyLock::new(|| {
            let all = McpClient::value_variants().iter().copied().map(SetupTarget::Client);
            #[cfg(target_os = "linux")]
            let all = all.chain(
                desktops::WaylandDesktop::value_variants()
                    .iter()
                    .copied()
                    .map(SetupTarget::Desktop),
            );
            all.collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        match self {
            Self::Client(client) => client.to_possible_value(),
            #[cfg(target_os = "linux")]
            Self::Desktop(desktop) => desktop.to_possible_value(),
        }
    }
}

/// The language of a client's settings. An edit keeps all that it does not concern.
trait Format {
    fn servers(&self, text: &str) -> Result<Object>;
    fn has_comments(&self, text: &str) -> bool;
    /// Sets these fields of our entry, which it makes if there is none.
    fn set(&self, text: &str, fields: &Object) -> Result<String>;
    fn remove(&self, text: &str) -> Result<String>;
}

pub fn run(options: &SetupOptions) -> ExitCode {
    #[cfg(target_os = "linux")]
    if let Some(packed) = options.desktop.pack() {
        return u8::from(packed.inspect_err(|cause| note(cause.to_string())).is_err()).into();
    }
    let done = match options.target {
        SetupTarget::Client(client) if options.skill => skill::set_up(client, options),
        #[cfg(target_os = "linux")]
        SetupTarget::Desktop(_) if options.skill => {
            Err("--skill is for an agent, such as claude.".into())
        }
        #[cfg(target_os = "linux")]
        SetupTarget::Desktop(desktop) => desktop.set_up(options),
        #[cfg(target_os = "linux")]
        SetupTarget::Client(_) if options.desktop.program.is_some() => {
            Err("--program is for `setup gnome` and `setup kde`.".into())
        }
        SetupTarget::Client(client) if options.print => show(client),
        SetupTarget::Client(client) if options.remove => remove(client),
        SetupTarget::Client(client) => register(client).map(with_reminder).map_err(|failure| {
            let word = client.word();
            format!("{failure}\n`desktop-tools setup {word} --print` shows what to add by hand.")
        }),
    };
    let code = u8::from(done.is_err());
    note(done.unwrap_or_else(|failure| failure));
    code.into()
}

fn with_reminder(done: String) -> String {
    #[cfg(target_os = "linux")]
    if let Some(reminder) = desktops::WaylandDesktop::reminder() {
        return format!("{done}\n{reminder}");
    }
    done
}

fn show(client: McpClient) -> Result<String> {
    print(client.format().set("", &entry::wanted(client, None)?)?.trim());
    Ok(format!("{client} reads this from {}.", client.settings()?.display()))
}

fn register(client: McpClient) -> Result<String> {
    let mut file = SettingsFile::read(client)?;
    let place = file.path.display().to_string();
    let is_new = file.entry().is_none();
    let wanted = entry::wanted(client, file.entry())?;
    if file.entry().and_then(Value::as_object) == Some(&wanted) {
        return Ok(format!("{client} is already set up in {place}."));
    }
    // A client's command would replace an entry whole, with what the person has added to it.
    if is_new && own_command::run(&file, client.adding(&wanted))? {
        file = SettingsFile::read(client)?;
    }
    file.write(Some(&entry::wanted(client, file.entry())?))?;
    let verb = if is_new { "Added Desktop Tools to" } else { "Updated Desktop Tools in" };
    Ok(format!("{verb} {place}. Restart {client} to use it."))
}

fn remove(client: McpClient) -> Result<String> {
    let mut file = SettingsFile::read(client)?;
    let place = file.path.display().to_string();
    if file.entry().is_none() {
        return Ok(format!("Desktop Tools is not in {place}."));
    }
    if own_command::run(&file, client.removing())? {
        file = SettingsFile::read(client)?;
    }
    file.write(None)?;
    Ok(format!("Removed Desktop Tools from {place}."))
}
