//! `alert`: a question of the host's, in a process of its own.

use std::process::{ExitCode, Stdio};

use objc2::MainThreadOnly;
use objc2_app_kit::{
    NSAlert, NSAlertFirstButtonReturn, NSApplication, NSModalPanelWindowLevel,
    NSWindowCollectionBehavior,
};
use objc2_foundation::{NSString, ns_string};
use protocol::Error;

use super::run_loop;
use crate::{note, print, readiness};

/// Shows an alert, and prints the title of the button that was pressed.
pub fn run(headline: &str, detail: &str, buttons: &[String]) -> Result<ExitCode, Error> {
    // The host holds the other end, which closes however it ends.
    std::thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(1)
    });
    let app = run_loop::application()?;
    app.finishLaunching();
    let pressed = show(&app, headline, detail, buttons);
    Ok(pressed.map(print).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

/// Tells the person of a failure, since nobody reads an app's output. Returns when they close it.
pub fn report(headline: &str, error: &Error) {
    note(error);
    let detail = format!("{}\n\n{}", error.message, error.hint);
    let mut command = readiness::this_program(&["alert", "--", headline, &detail, "Close"]);
    if let Ok(mut alert) = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn() {
        // Waiting would close it.
        let _input = alert.stdin.take();
        let _ = alert.wait();
    }
}

/// Shows the alert, and returns the button that was pressed. Escape presses the first button. No
/// other key presses any, since the person may be typing just then.
fn show<'a>(
    app: &NSApplication,
    headline: &str,
    detail: &str,
    buttons: &'a [String],
) -> Option<&'a String> {
    let alert = NSAlert::new(app.mtm());
    alert.setMessageText(&NSString::from_str(headline));
    alert.setInformativeText(&NSString::from_str(detail));
    for (place, title) in buttons.iter().enumerate() {
        let button = alert.addButtonWithTitle(&NSString::from_str(title));
        button.setKeyEquivalent(if place == 0 { ns_string!("\u{1b}") } else { ns_string!("") });
        // With keyboard navigation on, Space would press the button that has the focus.
        button.setRefusesFirstResponder(true);
    }
    alert.layout();
    let window = alert.window();
    // It must be seen even where macOS declines to activate us, and over a full-screen app.
    window.setLevel(NSModalPanelWindowLevel);
    window.setHidesOnDeactivate(false);
    window.setCollectionBehavior(
        NSWindowCollectionBehavior::CanJoinAllSpaces
            | NSWindowCollectionBehavior::FullScreenAuxiliary,
    );
    #[allow(deprecated, reason = "`activate` needs the front app to yield, and it knows nothing")]
    app.activateIgnoringOtherApps(true);
    window.center();
    window.orderFrontRegardless();
    buttons.get(usize::try_from(alert.runModal() - NSAlertFirstButtonReturn).ok()?)
}
