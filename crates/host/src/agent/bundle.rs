//! The macOS app that a program is part of.

use std::path::Path;

use super::script;

/// The name of the outermost app that a path is in, as Finder shows it. None for a path below an
/// interpreter, which stands for its script.
pub fn app_name(path: &Path) -> Option<&str> {
    let contents = path.ancestors().filter(|folder| folder.ends_with("Contents"));
    let apps = contents.filter_map(|it| it.parent()?.file_name()?.to_str()?.strip_suffix(".app"));
    let is_script = path.parent().is_some_and(script::is_interpreter);
    apps.last().filter(|name| !name.is_empty() && !is_script)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_an_app_only_with_its_contents() {
        let name = |path| app_name(Path::new(path));
        assert_eq!(name("/a/A.app/Contents/Helpers/B.app/Contents/MacOS/b"), Some("A"));
        assert_eq!(name("/srv/example.app/bin/agent"), None);
        assert_eq!(name("/a/.app/Contents/MacOS/a"), None);
    }
}
