//! What is known about each UI toolkit: how to recognise it, how to reach it, and its quirks.
//!
//! `table` has one [`Profile`] for each toolkit, and is private. Other code asks a [`Toolkit`] for
//! a quirk, and cannot ask which toolkit it is.

mod base;
mod detection;
mod input;
mod reading;
mod table;

use std::ops::Deref;

use self::detection::Signature;
pub use self::input::{
    CellEditor, CodePoints, DirectEdits, Ping, Press, Route, Routes, WindowVariant,
};
use self::input::{FocusQuirks, InputQuirks, X11Quirks};
pub use self::reading::{
    ClosedMenuCommands, ClosedOptions, DrawnMenus, FileDialog, FrameExtents, GeometryQuirks,
    SubmenuSign, TreeSupport,
};
use self::reading::{MenuQuirks, TextQuirks, TreeQuirks};

/// A starting point for the tests of code that takes these quirks.
#[cfg(test)]
pub const USUAL_GEOMETRY: GeometryQuirks = base::BASE.geometry;

/// One toolkit's entry in the table.
#[derive(Clone, Copy)]
pub struct Profile {
    /// Its name in the diagnostic log.
    name: &'static str,
    /// How a process that uses it is recognised. Any one of these is enough.
    signatures: &'static [Signature],
    /// Whether it shows web pages, which other processes run and paint. A page is described only on
    /// request, and is not kept up to date while the window is covered.
    pub is_browser: bool,
    /// Whether another process or thread sees input and paints, later than the window answers.
    pub paints_late: bool,
    pub x11: X11Quirks,
    pub input: InputQuirks,
    pub focus: FocusQuirks,
    pub tree: TreeQuirks,
    pub geometry: GeometryQuirks,
    pub text: TextQuirks,
    pub menus: MenuQuirks,
}

/// The toolkit of a process or of one window. It dereferences to its [`Profile`].
///
/// [`Toolkit::of`] gives the answer for a process, and [`Toolkit::for_window`] refines it.
#[derive(Clone, Copy)]
pub struct Toolkit {
    profile: &'static Profile,
    routes: &'static Routes,
}

impl Toolkit {
    fn new(profile: &'static Profile) -> Self {
        Self { profile, routes: &profile.x11.routes }
    }

    /// Refines a process's toolkit for one of its X11 windows, by whether that window selects core
    /// button events. A window that GTK reads through XInput 2 does not.
    pub fn for_window(self, selects_core_buttons: bool) -> Self {
        let x11 = &self.profile.x11;
        match if selects_core_buttons { &x11.with_core_buttons } else { &x11.without_core_buttons }
        {
            WindowVariant::Same => self,
            WindowVariant::Routes(routes) => Self { routes, ..self },
            WindowVariant::Profile(profile) => Self::new(profile),
        }
    }

    /// The routes that background input takes on X11.
    pub fn routes(self) -> Routes {
        *self.routes
    }

    /// Records the toolkit in the diagnostic log of the current call.
    pub fn trace(self) {
        tracing::info!(toolkit = self.name, "toolkit");
    }
}

impl Deref for Toolkit {
    type Target = Profile;

    fn deref(&self) -> &Profile {
        self.profile
    }
}

#[cfg(test)]
mod tests {
    use super::table::PROFILES;
    use super::*;

    fn window(name: &str, selects_core_buttons: bool) -> Toolkit {
        let profile = PROFILES.iter().find(|it| it.name == name).unwrap();
        Toolkit::new(profile).for_window(selects_core_buttons)
    }

    #[test]
    fn a_window_that_gtk_does_not_read_gets_none_of_its_trust() {
        for name in ["gtk3", "gtk4", "libreoffice"] {
            assert_eq!((window(name, false).name, window(name, true).name), (name, "unknown"));
        }
    }

    #[test]
    fn chromiums_file_dialog_is_gtks() {
        assert_eq!(window("chromium", true).name, "chromium");
        assert_eq!(window("chromium", false).name, "gtk3");
    }

    #[test]
    fn firefox_on_xinput_is_still_firefox_with_gtks_routes() {
        let (core, xinput) = (window("firefox", true), window("firefox", false));
        assert_eq!((core.name, xinput.name), ("firefox", "firefox"));
        assert_eq!(core.routes(), Routes::all(Route::Sent));
        assert_eq!(xinput.routes(), window("gtk3", false).routes());
    }

    #[test]
    fn each_entry_has_its_own_name_and_a_signature() {
        for profile in PROFILES {
            assert_eq!(PROFILES.iter().filter(|it| it.name == profile.name).count(), 1);
            assert!(profile.name != base::BASE.name && !profile.signatures.is_empty());
        }
    }
}
