//! `manuals`: man pages and shell completions, made from the command line's own definition.

use std::fs;
use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, CommandFactory};
use clap_complete::aot::{Bash, Fish, Generator, Zsh};
use clap_mangen::Man;
use protocol::{Error, TOOLS, Tool};

/// The definition of the command line. It is static, since clap keeps a command's name only as a
/// `&'static str`.
static DEFINITION: LazyLock<Command> = LazyLock::new(crate::Arguments::command);

pub fn write(share: &Path) -> Result<ExitCode, Error> {
    let written = write_man_pages(share).and_then(|()| write_completions(share));
    written.map(|()| ExitCode::SUCCESS).map_err(|cause| {
        Error::invalid(format!("{} cannot be written to: {cause}.", share.display()))
            .with_hint("Name a folder of yours, such as ~/.local/share.")
    })
}

fn write_man_pages(share: &Path) -> io::Result<()> {
    let folder = share.join("man/man1");
    fs::create_dir_all(&folder)?;
    let mut command = DEFINITION.clone().disable_help_subcommand(true);
    command.build();
    for page in command.get_subcommands().filter(|it| !it.is_hide_set()).chain([&command]) {
        let footer = concat!("desktop-tools ", env!("CARGO_PKG_VERSION"));
        Man::new(page.clone()).source(footer).generate_to(&folder)?;
    }
    Ok(())
}

fn write_completions(share: &Path) -> io::Result<()> {
    // Under a name with a hyphen, clap's script for Bash completes nothing after a command.
    let bash = completions(&Bash, "desktop_tools")?.replace(" desktop_tools\n", " desktop-tools\n");
    for (folder, file, script) in [
        ("bash-completion/completions", "desktop-tools", bash),
        ("fish/vendor_completions.d", "desktop-tools.fish", completions(&Fish, "desktop-tools")?),
        ("zsh/site-functions", "_desktop-tools", completions(&Zsh, "desktop-tools")?),
    ] {
        fs::create_dir_all(share.join(folder))?;
        fs::write(share.join(folder).join(file), script)?;
    }
    Ok(())
}

fn completions(shell: &dyn Generator, name: &'static str) -> io::Result<String> {
    let offer_tools = |argument: Arg| match argument.get_id() == "tool" {
        true => {
            argument.value_parser(PossibleValuesParser::new(TOOLS.iter().map(Tool::short_name)))
        }
        false => argument,
    };
    let mut command = without_hidden(&DEFINITION)
        .name(name)
        .bin_name(name)
        .version(env!("CARGO_PKG_VERSION"))
        .mut_subcommand("call", |call| call.mut_args(offer_tools));
    command.build();
    let mut script = Vec::new();
    shell.try_generate(&command, &mut script)?;
    String::from_utf8(script).map_err(io::Error::other)
}

/// A copy of the command without its hidden commands and options, which the generators of
/// completions would offer too.
fn without_hidden(command: &'static Command) -> Command {
    Command::new(command.get_name())
        .about(command.get_about().cloned().unwrap_or_default())
        .args(command.get_arguments().filter(|it| !it.is_hide_set()))
        .subcommands(command.get_subcommands().filter(|it| !it.is_hide_set()).map(without_hidden))
}
