//! A window's controls.

use std::time::Duration;

use platform::timing::MACOS_FIRST_PAGE_WAIT;
use platform::{
    Accessibility, AppControl, Code, Error, Inventory, Node, NodeId, PageAccess, Presence,
    ReadOptions, Result, Rows, Scale, StopToken, Table, Text, Tree, Window,
};

use super::Mac;
use crate::ax::{AxElement, Reader, menus, web};
use crate::permissions::Permission;
use crate::value::Value;

const PAGE_GAP: Duration = Duration::from_millis(250);

impl Mac {
    pub(crate) fn element_of(&self, window: &Window) -> Result<AxElement> {
        self.require(Permission::Accessibility)?;
        let process = window.app.process;
        let known = || self.window_cache.element(process, window.id as u32);
        if let Some(element) = known() {
            return Ok(element);
        }
        // A frozen app has described no window either.
        if let Err(error) = self.system.app_element(process.pid).role() {
            return Err(error.into());
        }
        self.window_cache.has_answered(process);
        self.windows()?;
        known().ok_or_else(|| {
            let message = match window.presence {
                Presence::OtherSpace => "An app describes a window only once its Space was shown.",
                _ => "The app does not describe this window.",
            };
            Error::new(Code::NoAccessibilityTree, message)
        })
    }

    pub(crate) fn reader<'a>(
        &'a self,
        window: &'a Window,
        stop: &'a StopToken,
    ) -> Result<Reader<'a>> {
        let process = window.app.process;
        self.web.note_use(process);
        let elements = (self.system.app_element(process.pid), self.element_of(window)?);
        Ok(Reader::new(window, elements, self.traits(process), &self.registry, stop))
    }

    /// A reader for the window. None for a window that describes nothing.
    pub(crate) fn reader_if_any<'a>(
        &'a self,
        window: &'a Window,
        stop: &'a StopToken,
    ) -> Result<Option<Reader<'a>>> {
        match self.reader(window, stop) {
            Err(error) if error.code == Code::NoAccessibilityTree => Ok(None),
            reader => reader.map(Some),
        }
    }

    /// The app's open menus, outermost first. Lists of completions share the menus' layer, so each
    /// surface there is hit-tested.
    pub(crate) fn menus_of(&self, pid: u32) -> Result<Vec<AxElement>> {
        let (app, mut open) = (self.system.app_element(pid), Vec::new());
        for surface in
            self.surfaces_on_screen().iter().rev().filter(|it| it.pid == pid && it.may_be_a_menu())
        {
            open.extend(
                menus::at(&app, surface.bounds.center())?.filter(|menu| !open.contains(menu)),
            );
        }
        Ok(open)
    }
}

impl Accessibility for Mac {
    fn read(&self, window: &Window, options: &ReadOptions, stop: &StopToken) -> Result<Tree> {
        let (process, mut reader) = (window.app.process, self.reader(window, stop)?);
        reader.app.log_toolkit();
        let web = options
            .web
            .then(|| self.web.enable(process, reader.app, &reader.app_element))
            .flatten();
        let mut tree = reader.read(options)?;
        let is_browser = matches!(web, Some(PageAccess::Enabled | PageAccess::AlreadyOn));
        let lacks_a_page = |tree: &Tree| web::lacks_a_page(tree, is_browser);
        if options.web && lacks_a_page(&tree) && self.web.may_wait_for(process, window.id) {
            let timeout = stop.within(MACOS_FIRST_PAGE_WAIT);
            while lacks_a_page(&tree) && timeout.pause(PAGE_GAP).is_ok() {
                reader = self.reader(window, stop)?;
                tree = reader.read(options)?;
            }
        }
        if options.focus {
            tree.focus = reader.focused()?.map(|it| reader.name(&it.element));
            // An app names the focused control of its key window alone.
            tree.hides_focus = tree.focus.is_none() && !reader.is_focused_window()?;
        }
        Ok(Tree { web, ..tree })
    }

    fn release_pages(&self, window: &Window) {
        self.web.turn_off(window.app.process);
    }

    /// Reading a lazy SwiftUI list makes it grow.
    fn reading_changes_layout(&self) -> bool {
        true
    }

    fn probe(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Node> {
        self.reader(window, stop)?.probe(node)
    }

    fn focus(&self, window: &Window, stop: &StopToken) -> Result<Option<NodeId>> {
        let reader = self.reader(window, stop)?;
        Ok(reader.focused()?.map(|it| reader.name(&it.element)))
    }

    fn open_menus(&self, window: &Window, stop: &StopToken) -> Result<Vec<Vec<Node>>> {
        let items = |menu: &AxElement| Ok(menus::read(&self.registry, menu, 1, stop)?.nodes);
        self.menus_of(window.app.process.pid)?.iter().map(items).collect()
    }

    fn menu_bar(&self, window: &Window, stop: &StopToken) -> Result<Tree> {
        self.app_menu(&window.app, stop)
    }

    fn table(
        &self,
        window: &Window,
        table: &NodeId,
        rows: &Rows,
        stop: &StopToken,
    ) -> Result<Table> {
        self.reader(window, stop)?.table(table, rows)
    }

    fn text(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Option<Text>> {
        let reader = self.reader(window, stop)?;
        reader.text(&reader.control(node)?)
    }

    fn scale(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Option<Scale>> {
        let reader = self.reader(window, stop)?;
        reader.scale(&reader.control(node)?)
    }

    fn date_time(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Option<i64>> {
        let control = self.reader(window, stop)?.control(node)?;
        Ok(if let Value::Date(seconds) = control.attrs.value {
            Some(seconds.floor() as i64)
        } else {
            None
        })
    }

    fn page_address(
        &self,
        window: &Window,
        node: &NodeId,
        stop: &StopToken,
    ) -> Result<Option<String>> {
        self.reader(window, stop)?.page_address(node)
    }

    fn chosen_file(&self, window: &Window, stop: &StopToken) -> Result<Option<String>> {
        match self.file_in_panel(window, stop) {
            Err(error) if error.code == Code::NoAccessibilityTree => Ok(None),
            chosen => chosen,
        }
    }
}
