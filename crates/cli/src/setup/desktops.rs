//! `setup gnome` and `setup kde`: what those desktops need before they serve a host on Wayland.

use std::io;
use std::path::PathBuf;

use host::compositor_setup as files;

use super::Result;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Desktop {
    Gnome,
    #[value(aliases = ["plasma", "kwin"])]
    Kde,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// For gnome and kde: admit this program, such as an app that embeds the host
    #[arg(long, value_name = "PATH", conflicts_with_all = ["print", "remove"])]
    program: Option<PathBuf>,
    /// Only write the extension below this folder, for a package
    #[arg(long, hide = true, requires = "program")]
    into: Option<PathBuf>,
}

impl Desktop {
    pub fn set_up(self, options: &super::Options) -> Result<String> {
        if options.print {
            return Err(
                "--print is for an agent's settings. A desktop has no entry to print.".into()
            );
        }
        self.change(&options.desktop, options.remove)
            .map_err(|cause| format!("The desktop was not set up: {cause}."))
    }

    fn change(self, options: &Options, remove: bool) -> io::Result<String> {
        if let (Some(folder), Some(program)) = (&options.into, &options.program) {
            return files::write_extension(folder, program)
                .map(|place| place.display().to_string());
        }
        let own =
            std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
        let data = own.or_else(|| Some(std::env::home_dir()?.join(".local/share")));
        let data = data.ok_or_else(|| io::Error::other("HOME is not set"))?;
        let named = |path: &PathBuf| {
            path.canonicalize()
                .map_err(|cause| io::Error::other(format!("{}: {cause}", path.display())))
        };
        // An app that embeds the host runs this program as its helper.
        let programs =
            [Some(std::env::current_exe()?), options.program.as_ref().map(named).transpose()?];
        let mut written = PathBuf::new();
        for program in programs.iter().flatten().filter(|_| !remove) {
            written = match self {
                Self::Gnome => files::write_extension(&data, program),
                Self::Kde => files::write_entry(&data, program),
            }?;
        }
        let written = written.display();
        match (self, remove) {
            (Self::Gnome, false) => files::enable_extension(true).map(|()| {
                format!("Installed and enabled the extension in {written}. GNOME Shell loads it at your next login.")
            }),
            (Self::Gnome, true) => {
                files::remove_extension(&data)?;
                files::enable_extension(false).map(|()| "Disabled the extension, and removed your copy of it.".into())
            }
            (Self::Kde, false) => Ok(format!("Wrote {written}, which has KWin allow input and pictures.")),
            (Self::Kde, true) => files::remove_entries(&data).map(|()| "Removed the entries for KWin.".into()),
        }
    }
}
