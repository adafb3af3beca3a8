//! The parts of an Open or Save panel, which AppKit gives identifiers, and lists of files.

use platform::{Result, Role};

use super::reader::{Control, Reader};

impl Reader<'_> {
    pub fn is_file_panel(&self) -> Result<bool> {
        let root = self.attrs(&self.root)?;
        Ok(matches!(&*root.identifier, "open-panel" | "save-panel")
            || (root.role == Role::Dialog && self.folder_menu()?.is_some()))
    }

    /// The field for the file's name, which only a Save panel has.
    pub fn name_field(&self) -> Result<Option<Control>> {
        self.find(|it| it.identifier == "saveAsNameTextField")
    }

    /// The pop-up of folders. Its value is the name of the folder that is shown, and not its path.
    pub fn folder_menu(&self) -> Result<Option<Control>> {
        self.find(|it| it.identifier == "where popup")
    }

    /// The field of Go to Folder, which is a sheet of the panel.
    pub fn path_field(&self) -> Result<Option<super::AxElement>> {
        let mut waiting = Vec::new();
        for child in self.root.children()? {
            if self.attrs_if_present(&child)?.is_some_and(|it| it.ax_role == "AXSheet") {
                waiting.push((child, 0));
            }
        }
        while let Some((element, depth)) = waiting.pop() {
            let Some(attrs) = self.attrs_if_present(&element)? else { continue };
            if attrs.identifier == "PathTextField" {
                return Ok(Some(element));
            }
            if depth < 3 && !matches!(attrs.role, Role::Table | Role::List) {
                waiting.extend(self.children(&element)?.iter().map(|it| (it.clone(), depth + 1)));
            }
        }
        Ok(None)
    }

    /// The URLs of the files and folders whose name or icon is in view.
    pub fn files_in_view(&self) -> Result<Vec<String>> {
        let mut urls = Vec::new();
        for node in self.read(&super::walk::search_options())?.nodes {
            if matches!(node.role, Role::TextField | Role::StaticText | Role::Image)
                && let Some(element) = self.registry.element(&node.id)
            {
                urls.extend(element.optional_value("AXURL")?.text().map(str::to_owned));
            }
        }
        Ok(urls)
    }

    /// The URLs of the files that are selected and in view, outermost column first.
    pub fn selected_files(&self) -> Result<Vec<String>> {
        let (mut urls, mut selected_at) = (Vec::new(), None);
        for node in self.read(&super::walk::search_options())?.nodes {
            selected_at = selected_at.filter(|depth| node.depth > *depth);
            selected_at = selected_at.or((node.selected == Some(true)).then_some(node.depth));
            if let Some(element) = selected_at.and(self.registry.element(&node.id)) {
                urls.extend(element.optional_value("AXURL")?.text().map(str::to_owned));
            }
        }
        Ok(urls)
    }
}
