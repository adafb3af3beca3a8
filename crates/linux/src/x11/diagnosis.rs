//! What `doctor` says about the X server.

use platform::{Code, Diagnosis, Error};
use x11rb::connection::Connection;
use x11rb::protocol::xinput;

use super::X11;
use super::keymap::Keymap;
use super::server::Result;

impl X11 {
    pub fn diagnose(&self) -> Vec<Diagnosis> {
        let check = |capability, essential, finding: Result<String>| Diagnosis {
            capability,
            essential,
            finding: finding.map_err(Into::into),
        };
        vec![
            check("display", true, self.check_display()),
            check("window manager", true, self.check_manager()),
            check("capture", true, self.check_capture()),
            check("background input", false, self.check_input()),
        ]
    }

    fn check_display(&self) -> Result<String> {
        let vendor = String::from_utf8_lossy(&self.server.conn.setup().vendor);
        Ok(format!("X11 from {vendor}, {} display(s)", self.displays()?.len()))
    }

    fn check_manager(&self) -> Result<String> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let Some(manager) = server.property(server.root, atoms._NET_SUPPORTING_WM_CHECK)?.word()?
        else {
            let error = Error::new(Code::Unsupported, "No window manager lists the windows.");
            return Err(error.with_hint("Start one that follows EWMH, such as openbox.").into());
        };
        let name = server.property(manager, atoms._NET_WM_NAME)?.text()?;
        Ok(format!("{name}, {} window(s)", self.windows()?.len()))
    }

    fn check_capture(&self) -> Result<String> {
        let picture = self.capture_display(&self.displays()?[0])?;
        Ok(format!("{}x{} pixels", picture.width, picture.height))
    }

    fn check_input(&self) -> Result<String> {
        let spare = Keymap::read(&self.server)?.spare.len();
        if spare == 0 {
            let error = Error::new(Code::Unsupported, "No key code is free for other alphabets.");
            return Err(error.with_hint("Reload the keyboard layout with setxkbmap.").into());
        }
        let masters = xinput::xi_query_device(&self.server.conn, xinput::Device::ALL_MASTER)?;
        if masters.reply()?.infos.iter().any(|device| device.name.starts_with(b"Desktop Tools")) {
            let message =
                "An earlier version added a keyboard, which keeps your keys from Chromium.";
            return Err(Error::new(Code::Unsupported, message)
                .with_hint("Log out and in again.")
                .into());
        }
        Ok(format!("{spare} spare key codes"))
    }
}
