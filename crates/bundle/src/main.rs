//! The program behind `scripts/package-macos`.

mod app;
mod identifier;
mod install;
mod signing;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;

use crate::app::AppBundle;
use crate::identifier::{Identifier, Identifiers};
use crate::signing::Identity;

/// A result whose error is a sentence for the person.
type Result<T> = std::result::Result<T, String>;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const LIBRARY: &str = "libdesktop_tools.dylib";

#[derive(Parser)]
#[command(name = "package-macos", bin_name = "scripts/package-macos", about)]
struct PackageOptions {
    /// A name or hash from `security find-identity -v -p codesigning`, or `-` to sign ad hoc
    #[arg(long, default_value = "-")]
    identity: Identity,
    /// The app's bundle and signing identifier [default: dev.desktop-tools.app]
    #[arg(long)]
    identifier: Option<Identifier>,
    /// The signing identifier of the one client that it admits [default: dev.desktop-tools.client]
    #[arg(long, value_name = "IDENTIFIER")]
    client_identifier: Option<Identifier>,
    /// Move the app to this folder, link its commands in ~/.local/bin, and open it
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "/Applications")]
    install: Option<PathBuf>,
    /// Build nothing, and sign this app anew. It keeps the identifiers that are not given
    #[arg(long, value_name = "APP", conflicts_with_all = ["profile", "folder"])]
    resign: Option<PathBuf>,
    /// Cargo's profile
    #[arg(long, default_value = "release", value_parser = ["release", "dev"])]
    profile: String,
    /// Where the app and the files for embedding go [default: target/package]
    folder: Option<PathBuf>,
}

fn main() -> ExitCode {
    package(&PackageOptions::parse()).inspect_err(say).map_or(1, |()| 0).into()
}

fn package(options: &PackageOptions) -> Result<()> {
    let present = options.resign.as_deref().map(AppBundle::at).transpose()?;
    let usual = present.as_ref().map_or_else(Identifiers::usual, AppBundle::identifiers)?;
    let identifiers = Identifiers::new(
        options.identifier.clone().unwrap_or(usual.app),
        options.client_identifier.clone().unwrap_or(usual.client),
    )?;
    if !cfg!(target_os = "macos") {
        return Err("This needs a Mac. On Linux, run scripts/package.".into());
    }
    let app = present.map_or_else(|| build(options, &identifiers), Ok)?;
    say("Signing");
    app.set_identifiers(&identifiers)?;
    options.identity.steps_for_app(&app, &identifiers).iter_mut().try_for_each(run)?;
    options.identity.caveat(&identifiers).inspect(say);
    let app = match &options.install {
        Some(folder) => install::install(app, folder)?,
        None => app,
    };
    println!("{}", app.root().display());
    Ok(())
}

/// Builds the app and returns it unsigned. The signed library and its header are put beside it.
fn build(options: &PackageOptions, identifiers: &Identifiers) -> Result<AppBundle> {
    let source = Path::new(SOURCE).canonicalize().map_err(path_error(Path::new(SOURCE)))?;
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or(source.join("target"), PathBuf::from);
    say("Building");
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--locked", "--profile", &options.profile]);
    cargo.args(["--package", "desktop-tools", "--package", "desktop-tools-ffi"]);
    cargo.arg("--manifest-path").arg(source.join("Cargo.toml")).arg("--target-dir").arg(&target);
    run(&mut cargo)?;
    let built = target.join(if options.profile == "dev" { "debug" } else { "release" });
    let folder = options.folder.clone().unwrap_or(target.join("package"));
    let embedding = folder.join("embedding");
    app::copy(&built.join(LIBRARY), &embedding.join(LIBRARY))?;
    for (from, name) in [("include", "desktop_tools.h"), ("examples", "host.c")] {
        app::copy(&source.join("crates/ffi").join(from).join(name), &embedding.join(name))?;
    }
    let mut steps = options.identity.steps_for_library(&embedding.join(LIBRARY), identifiers);
    steps.iter_mut().try_for_each(run)?;
    println!("{}", embedding.display());
    AppBundle::lay_out(&folder, &built.join("desktop-tools"), identifiers)
}

/// Runs a command with its output on standard error, since standard output is kept for the paths of
/// what was made.
fn run(command: &mut Command) -> Result<()> {
    match command.stdout(std::io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{command:?} failed ({status}).")),
        Err(cause) => Err(format!("{} cannot be run: {cause}.", command.get_program().display())),
    }
}

fn path_error<E: std::fmt::Display>(path: &Path) -> impl Fn(E) -> String {
    move |cause| format!("{}: {cause}.", path.display())
}

fn say(line: &(impl std::fmt::Display + ?Sized)) {
    eprintln!("==> {line}");
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(words: &str) -> std::result::Result<PackageOptions, clap::Error> {
        PackageOptions::try_parse_from(
            ["package-macos"].into_iter().chain(words.split_whitespace()),
        )
    }

    #[test]
    fn install_takes_a_folder_only_after_an_equals_sign() {
        let options = parse("--install out").unwrap();
        assert_eq!(options.install, Some("/Applications".into()));
        assert_eq!(options.folder, Some("out".into()));
        assert_eq!(parse("--install=apps").unwrap().install, Some("apps".into()));
        assert_eq!(parse("--resign a.app --identity -").unwrap().install, None);
    }

    #[test]
    fn bad_options_are_refused_before_anything_is_built() {
        for words in ["--identifier a;b.c", "--identity=", "--resign a.app out", "--profile x"] {
            assert!(parse(words).is_err(), "{words}");
        }
        let same = parse("--identifier dev.desktop-tools.client").unwrap();
        assert!(package(&same).unwrap_err().contains("must differ"));
    }
}
