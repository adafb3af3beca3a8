//! What `doctor` says about the compositor. docs/reference/platforms.md has the same for each desktop.

use platform::{Code, Diagnosis, Error, Result};

use super::Wayland;
use super::compositor::lacks;
use super::scene::Scene;

const UNPLACED_WINDOWS: &str = "windows of apps with accessibility, without places or workspaces";

impl Wayland {
    pub(super) fn diagnose(&self) -> Vec<Diagnosis> {
        let check = |capability, essential, finding| Diagnosis { capability, essential, finding };
        let scene = match self.scene() {
            Ok(scene) => scene,
            Err(error) => return vec![check("display", true, Err(error))],
        };
        let display =
            format!("Wayland from {}, {} display(s)", self.compositor.name(), scene.displays.len());
        let managed = self.compositor.scene().map(|scene| {
            let windows = scene.surfaces.iter().filter(|surface| surface.is_window()).count();
            format!("{windows} window(s), {} workspace(s)", scene.spaces.len())
        });
        let managed = managed.or_else(|error| match self.compositor.manages_unplaced_windows() {
            true => Ok(UNPLACED_WINDOWS.into()),
            false => Err(error),
        });
        let clipboard =
            self.compositor.clipboard_access().map(|_| "read and written in the background".into());
        let layouts = self.compositor.layouts().map(|all| format!("{} layout(s)", all.len()));
        vec![
            check("display", true, Ok(display)),
            check("window manager", false, managed),
            check("capture", false, self.check_capture(&scene)),
            check("background input", false, self.check_relay()),
            check("foreground input", false, self.check_devices(&scene)),
            check("clipboard", false, clipboard),
            check("keyboard layouts", false, layouts),
        ]
    }

    fn check_relay(&self) -> Result<String> {
        if self.relays.can_start() {
            return Ok("all input to apps that an agent or `wrap` starts; to others, what they take through accessibility".into());
        }
        let message = "`desktop-tools-relay` is not beside this program, so apps take only what they do through accessibility.";
        Err(Error::new(Code::Unsupported, message).with_hint("Install Desktop Tools again."))
    }

    fn check_capture(&self, scene: &Scene) -> Result<String> {
        let display = scene.displays.first().ok_or(Code::DisplayNotFound)?;
        let picture = self.compositor.capture_display(display, scene)?;
        let windows = match (scene.is_unplaced, self.compositor.captures_windows()) {
            (true, true) if !self.needs_setup() => "covered windows too",
            (true, _) => "no single window",
            (false, true) => "covered windows too",
            (false, false) => "no covered window",
        };
        Ok(format!("{}x{} pixels, {windows}", picture.width, picture.height))
    }

    /// Whether the compositor withholds its windows until `desktop-tools setup` has run.
    fn needs_setup(&self) -> bool {
        self.compositor.scene().is_err_and(|error| error.hint.contains("desktop-tools setup"))
    }

    fn check_devices(&self, scene: &Scene) -> Result<String> {
        let devices = self.compositor.devices()?;
        if scene.is_unplaced && self.compositor.manages_unplaced_windows() {
            return Ok("keys for any character, and no pointer".into());
        }
        if scene.is_unplaced {
            let message =
                "Keys go only to the window that the person has focused, and the pointer to none.";
            let fix = self.compositor.scene().err().unwrap_or_else(|| lacks("places"));
            return Err(Error { message: message.into(), ..fix });
        }
        let characters = if devices.can_set_keymap() {
            "any character"
        } else {
            "the layout's characters, and any in GTK, Qt and browsers"
        };
        Ok(format!("pointer, and keys for {characters}"))
    }
}
