//! The program behind `scripts/package-macos`.

mod app;
mod identifier;
mod install;
mod notarizing;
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
const PACKAGES: [&str; 2] = ["desktop-tools", "desktop-tools-ffi"];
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
    /// Have Apple notarize the app, with this profile from `xcrun notarytool store-credentials`
    #[arg(long, value_name = "PROFILE")]
    notarize: Option<String>,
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
    if options.notarize.is_some() && options.identity.is_ad_hoc() {
        return Err(
            "--notarize needs --identity with a Developer ID Application certificate.".into()
        );
    }
    if !cfg!(target_os = "macos") {
        return Err("This needs a Mac. On Linux, run scripts/package.".into());
    }
    let app = present.map_or_else(|| build(options, &identifiers), Ok)?;
    say("Signing");
    app.set_identifiers(&identifiers)?;
    options.identity.steps_for_app(&app, &identifiers).iter_mut().try_for_each(run)?;
    options.identity.caveat(&identifiers).inspect(say);
    if let Some(profile) = &options.notarize {
        say("Notarizing, which takes Apple some minutes");
        notarizing::steps(&app, profile).iter_mut().try_for_each(run)?;
        println!("{}", notarizing::archive_of(&app).display());
    }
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
    cargo.args(PACKAGES.map(|name| format!("--package={name}")));
    // macOS 27 may not load a library that Rust 1.97 or earlier has stripped.
    cargo.args(["--config", "profile.release.package.desktop-tools-ffi.strip=\"none\""]);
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
    let (notices, file) = (notices(&source, "host-tuple")?, embedding.join(app::NOTICES));
    std::fs::write(&file, &notices).map_err(path_error(&file))?;
    println!("{}", embedding.display());
    AppBundle::lay_out(&folder, &built.join("desktop-tools"), &notices, identifiers)
}

/// The licences of all crates in the app and the library. Apple's command line tools bring Python.
fn notices(source: &Path, target: &str) -> Result<Vec<u8>> {
    let mut script = Command::new("python3");
    script.args(["scripts/notices.py", "--target", target]).args(PACKAGES).current_dir(source);
    match script.stderr(std::io::stderr()).output() {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(format!("scripts/notices.py failed ({}).", output.status)),
        Err(cause) => Err(format!("python3 cannot be run: {cause}.")),
    }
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
        assert!(
            package(&parse("--notarize ada").unwrap()).unwrap_err().contains("needs --identity")
        );
    }

    #[test]
    fn every_crate_for_a_mac_has_a_notice_even_without_a_licence_file() {
        let text = notices(Path::new(SOURCE), "aarch64-apple-darwin").unwrap();
        let text = String::from_utf8(text).unwrap();
        assert!(text.contains("\nobjc2-app-kit ") && !text.contains("\nx11rb "));
        assert!(text.contains("Copyright (c) Mads Marquart"));
    }
}
