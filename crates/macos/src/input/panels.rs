//! Entering a path in an Open or Save panel, through its Go to Folder sheet.

use std::path::{Path, PathBuf};

use platform::timing::MACOS_GO_TO_FOLDER_LIMIT;
use platform::{Chord, Code, Error, Key, Modifier, NamedKey, Result, StopToken, Window};

use super::sending::{GestureSender, SendResult, receipt};
use super::typing::named;
use crate::Mac;
use crate::ax::AxElement;

impl GestureSender<'_> {
    pub(super) fn choose_file(self, path: &str) -> SendResult {
        // A sandboxed app's panel lives in another process, which takes no routed keys.
        if !self.uses_devices {
            let message = "An Open or Save panel takes a path only in the foreground.";
            return Err(Error::new(Code::ForegroundRequired, message));
        }
        let saves = self.reader().and_then(|it| it.name_field())?.is_some();
        let path = Path::new(path);
        let name = path.file_name().filter(|_| saves && !path.is_dir());
        let goal = name.and(path.parent()).unwrap_or(path);
        if !goal.exists() {
            return Err(Error::invalid("`path` does not exist, and the panel opens files."));
        }
        crate::log_route("go_to_folder");
        let modifiers = vec![Modifier::Command, Modifier::Shift];
        self.press(&Chord { key: Key::Character('g'), modifiers })?;
        self.go_to(goal)?;
        *self.mac.panel_folder.lock() = Some((self.window.id, goal.to_owned()));
        if let Some(name) = name {
            let field = self.reader()?.name_field()?.ok_or(Code::ElementNotFound)?;
            self.write(&field.element, "AXValue", &*name.to_string_lossy())?;
        }
        Ok(receipt(false))
    }

    fn go_to(self, goal: &Path) -> Result<()> {
        let failure = |message| Error::new(Code::DesktopActionUnverified, message);
        let (text, mut found) = (goal.to_string_lossy(), None::<AxElement>);
        let has_opened = || {
            found = self.reader()?.path_field()?;
            Ok(found.is_some())
        };
        self.permit.wait_until(MACOS_GO_TO_FOLDER_LIMIT, has_opened)?;
        let field = found.ok_or_else(|| failure("The panel did not open Go to Folder."))?;
        self.write(&field, "AXValue", &*text)?;
        // Anywhere else, Return would submit the panel.
        let is_ready = || {
            let [value, focused] = field.values(["AXValue", "AXFocused"])?;
            Ok(value.text() == Some(&*text) && focused.is_true())
        };
        if !self.permit.wait_until(MACOS_GO_TO_FOLDER_LIMIT, is_ready)? {
            return Err(failure("Go to Folder did not take the path."));
        }
        self.press(&named(NamedKey::Enter))?;
        let has_closed = || Ok(self.reader()?.path_field()?.is_none());
        let closed = self.permit.wait_until(MACOS_GO_TO_FOLDER_LIMIT, has_closed)?;
        if closed { Ok(()) } else { Err(failure("Go to Folder stayed open.")) }
    }

    fn press(self, chord: &Chord) -> Result<()> {
        let stroke = self.mac.keyboard().and_then(|it| it.stroke(chord))?;
        self.mac.refuse_under_prompt()?;
        self.stream(self.surface()).run(|stream| stream.send_stroke(stroke))
    }
}

impl Mac {
    /// The path that an Open or Save panel has chosen. A panel names its folder, and gives no path.
    /// So a whole path is known only for a file that is selected, or for a folder that we went to
    /// and whose name it still shows.
    pub(crate) fn file_in_panel(
        &self,
        window: &Window,
        stop: &StopToken,
    ) -> Result<Option<String>> {
        let reader = self.reader(window, stop)?;
        if !reader.is_file_panel()? {
            return Ok(None);
        }
        let shown = reader.folder_menu()?.map(|it| it.attrs.value.text_or_empty());
        let entered = self.panel_folder.lock().clone().filter(|(id, _)| *id == window.id);
        let entered = entered.map(|(_, path)| path);
        let is_shown = |it: &&PathBuf| Some(self.system.display_name(it)) == shown;
        let folder = entered.as_ref().filter(is_shown).cloned();
        let path = match reader.name_field()? {
            Some(name) => Some(folder.unwrap_or_default().join(name.attrs.value.text_or_empty())),
            None => {
                let selected =
                    reader.selected_files()?.pop().and_then(|it| self.system.file_path(&it));
                // As it was written, if that leads to the same file. `/tmp` is a link.
                let is_same = |it: &PathBuf| {
                    selected.as_ref().is_some_and(|selected| {
                        it.canonicalize().ok() == selected.canonicalize().ok()
                    })
                };
                entered.filter(is_same).or(selected).or(folder)
            }
        };
        Ok(Some(path.unwrap_or_default().to_string_lossy().into_owned()))
    }
}
