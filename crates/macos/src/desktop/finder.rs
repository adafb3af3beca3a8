//! Which folder a window of the Finder shows.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use platform::{StopToken, Window};

use super::Mac;

impl Mac {
    /// The window seldom names its folder, but its files and its path bar name theirs. So the folder
    /// is the one among those paths that has the window's title. None if there are two.
    pub(super) fn finder_folder(&self, window: &Window, stop: &StopToken) -> Option<PathBuf> {
        let reader = self.reader(window, stop).ok().filter(|it| it.app.is_finder)?;
        let own = reader.root.values(["AXDocument", "AXURL"]).ok()?;
        if let Some(folder) = own.iter().find_map(|url| self.system.file_path(url.text()?)) {
            return folder.is_dir().then_some(folder);
        }
        let urls = reader.files_in_view().ok()?;
        let files = Vec::from_iter(urls.iter().filter_map(|url| self.system.file_path(url)));
        let paths = BTreeSet::from_iter(files.iter().flat_map(|it| it.ancestors()));
        let has_title = |path: &&Path| {
            *path == Path::new(&window.title) || self.system.display_name(path) == window.title
        };
        match Vec::from_iter(paths.into_iter().filter(has_title).filter(|it| it.is_dir()))[..] {
            [only] => Some(only.to_owned()),
            _ => None,
        }
    }
}
