//! The commands that sign, and that verify what was signed.

use std::path::Path;
use std::process::Command;
use std::str::FromStr;

use crate::Result;
use crate::app::AppBundle;
use crate::identifier::Identifiers;

const AD_HOC: &str = "-";

#[derive(Clone)]
pub struct Identity(String);

impl FromStr for Identity {
    type Err = String;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim() {
            "" => Err(format!("name a certificate, or {AD_HOC} to sign ad hoc")),
            name => Ok(Self(name.to_owned())),
        }
    }
}

impl Identity {
    pub fn is_ad_hoc(&self) -> bool {
        self.0 == AD_HOC
    }

    /// The commands that sign and verify the app. They go from the inside out, since the bundle's
    /// seal covers the client's signature. Signing the bundle signs the host.
    pub fn steps_for_app(&self, app: &AppBundle, identifiers: &Identifiers) -> Vec<Command> {
        let (app_name, client_name) = (identifiers.app.to_string(), identifiers.client.to_string());
        vec![
            // codesign refuses a bundle with the attributes that Finder and iCloud leave.
            tool("xattr", &["-c", "-r", "-s"], app.root()),
            self.sign(&app.client(), &client_name),
            self.sign(app.root(), &app_name),
            verify(&app.client(), &client_name),
            verify(app.root(), &app_name),
        ]
    }

    pub fn steps_for_library(&self, library: &Path, identifiers: &Identifiers) -> Vec<Command> {
        let name = format!("{}.library", identifiers.app);
        vec![self.sign(library, &name), verify(library, &name)]
    }

    fn sign(&self, code: &Path, identifier: &str) -> Command {
        let options =
            ["--force", "--options", "runtime", "--sign", &self.0, "--identifier", identifier];
        // Apple notarizes only what bears a time from its server.
        let timestamp = (!self.is_ad_hoc()).then_some("--timestamp");
        tool("codesign", &Vec::from_iter(options.into_iter().chain(timestamp)), code)
    }

    pub fn caveat(&self, Identifiers { app, .. }: &Identifiers) -> Option<String> {
        self.is_ad_hoc().then(|| {
            format!(
                "The app is signed ad hoc, which suits only this Mac.\n    \
                 macOS ties its permissions to this very build. After the next, run \
                 `tccutil reset All {app}` and grant them again.\n    \
                 With no team to check, the host knows its client by its file, as on Linux.\n    \
                 `--identity` with a certificate of an Apple developer team changes both."
            )
        })
    }
}

fn verify(code: &Path, identifier: &str) -> Command {
    // The equals sign marks a requirement's text, as against a file's name.
    let requirement = format!("=identifier \"{identifier}\"");
    tool("codesign", &["--verify", "--strict", "-R", &requirement], code)
}

/// A command for one of the system's tools in `/usr/bin`, whatever else PATH has under that name.
pub fn tool(name: &str, options: &[&str], subject: &Path) -> Command {
    let mut command = Command::new(Path::new("/usr/bin").join(name));
    command.args(options).arg(subject);
    command
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::app::tests::sample;

    /// A command's words with bars between them, and APP for the app's path.
    pub fn line(step: &Command, app: &AppBundle) -> String {
        let words = [step.get_program()].into_iter().chain(step.get_args());
        let words: Vec<_> = words.map(|word| word.to_str().unwrap()).collect();
        words.join("|").replace(app.root().to_str().unwrap(), "APP").replace("/usr/bin/", "")
    }

    #[test]
    fn the_client_is_signed_before_the_app_and_both_are_verified() {
        let folder = tempfile::tempdir().unwrap();
        let (app, identity) = (sample(folder.path()), Identity("Ada (T1)".into()));
        let steps = identity.steps_for_app(&app, &Identifiers::usual().unwrap());
        let sign = "codesign|--force|--options|runtime|--sign|Ada (T1)|--identifier";
        let verify = "codesign|--verify|--strict|-R|=identifier";
        let expected = [
            "xattr|-c|-r|-s|APP".to_owned(),
            format!("{sign}|dev.desktop-tools.client|--timestamp|APP/Contents/MacOS/desktop-tools"),
            format!("{sign}|dev.desktop-tools.app|--timestamp|APP"),
            format!("{verify} \"dev.desktop-tools.client\"|APP/Contents/MacOS/desktop-tools"),
            format!("{verify} \"dev.desktop-tools.app\"|APP"),
        ];
        assert_eq!(Vec::from_iter(steps.iter().map(|step| line(step, &app))), expected);
    }

    #[test]
    fn only_an_ad_hoc_signature_comes_with_a_caveat() {
        let caveat = |name: &str| Identity(name.into()).caveat(&Identifiers::usual().unwrap());
        assert!(caveat("-").unwrap().contains("`tccutil reset All dev.desktop-tools.app`"));
        assert_eq!(caveat("Ada (T1)"), None);
    }
}
