//! The commands that have Apple notarize a signed app.

use std::path::PathBuf;
use std::process::Command;

use crate::app::AppBundle;
use crate::signing::tool;

/// The archive beside the app, which is sent to Apple and then made anew to be handed out.
pub fn archive_of(app: &AppBundle) -> PathBuf {
    app.root().with_added_extension("zip")
}

pub fn steps(app: &AppBundle, profile: &str) -> Vec<Command> {
    let archive = archive_of(app);
    let pack = || {
        let mut ditto = tool("ditto", &["-c", "-k", "--keepParent"], app.root());
        ditto.arg(&archive);
        ditto
    };
    vec![
        pack(),
        tool("xcrun", &["notarytool", "submit", "--wait", "--keychain-profile", profile], &archive),
        // The submission can succeed for an app that Apple rejects. Then there is no ticket to staple.
        tool("xcrun", &["stapler", "staple"], app.root()),
        tool("xcrun", &["stapler", "validate"], app.root()),
        pack(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::tests::sample;
    use crate::signing::tests::line;

    #[test]
    fn the_archive_is_made_again_once_the_app_has_its_ticket() {
        let folder = tempfile::tempdir().unwrap();
        let app = sample(folder.path());
        let expected = [
            "ditto|-c|-k|--keepParent|APP|APP.zip",
            "xcrun|notarytool|submit|--wait|--keychain-profile|ada|APP.zip",
            "xcrun|stapler|staple|APP",
            "xcrun|stapler|validate|APP",
            "ditto|-c|-k|--keepParent|APP|APP.zip",
        ];
        assert_eq!(
            Vec::from_iter(steps(&app, "ada").iter().map(|step| line(step, &app))),
            expected
        );
    }
}
