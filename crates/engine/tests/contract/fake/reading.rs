//! The fake back end's reading: trees, menus, tables and pictures.

use std::hash::{DefaultHasher, Hash, Hasher};

use platform::*;

use super::{Control, FakeDesktop, FakeWindow};

impl FakeDesktop {
    /// Answers a question about a window's tree, once its app is not frozen.
    fn ask<T>(
        &self,
        window: &Window,
        stop: &StopToken,
        answer: impl FnOnce(&mut FakeWindow) -> Option<T>,
    ) -> Result<T> {
        self.await_app(window, stop)?;
        let mut world = self.asked();
        let window = world.find(window).ok_or(Code::WindowNotFound)?;
        if !window.has_tree {
            return Err(Code::NoAccessibilityTree.into());
        }
        Ok(answer(window).ok_or(Code::ElementNotFound)?)
    }
}

impl Accessibility for FakeDesktop {
    fn read(&self, window: &Window, options: &ReadOptions, stop: &StopToken) -> Result<Tree> {
        self.ask(window, stop, |window| {
            let is_root = |it: &Node| options.root.as_ref().is_none_or(|root| *root == it.id);
            let mut rest = window.nodes().into_iter().skip_while(|it| !is_root(it));
            let root = rest.next()?;
            let top = root.depth;
            let (mut nodes, away): (Vec<_>, Vec<_>) = std::iter::once(root)
                .chain(rest.take_while(|it| it.depth > top))
                .map(|it| Node { depth: it.depth - top, ..it })
                .partition(|it| it.visible.is_some() || options.reach != Reach::Visible);
            let unread = nodes.len().saturating_sub(options.max_nodes);
            nodes.truncate(options.max_nodes);
            let focus = window.focus.clone();
            Some(Tree { nodes, focus, offscreen: away.len(), unread, ..Tree::default() })
        })
    }

    fn probe(&self, window: &Window, id: &NodeId, stop: &StopToken) -> Result<Node> {
        self.ask(window, stop, |window| window.nodes().into_iter().find(|it| it.id == *id))
    }

    fn focus(&self, window: &Window, stop: &StopToken) -> Result<Option<NodeId>> {
        self.ask(window, stop, |window| Some(window.focus.clone()))
    }

    fn open_menus(&self, window: &Window, stop: &StopToken) -> Result<Vec<Vec<Node>>> {
        self.ask(window, stop, |window| {
            let items = |owner: &mut Control| owner.items.iter().map(|it| it.describe(0)).collect();
            window.open_menus.clone().iter().map(|owner| window.by_id(owner).map(items)).collect()
        })
    }

    fn menu_bar(&self, window: &Window, stop: &StopToken) -> Result<Tree> {
        self.ask(window, stop, |window| {
            let bar = window.root.find(&|it| it.node.role == Role::MenuBar);
            let nodes = bar.map(|bar| describe_menus(&bar.children, 0)).unwrap_or_default();
            Some(Tree { nodes, ..Tree::default() })
        })
    }

    fn table(&self, window: &Window, id: &NodeId, rows: &Rows, stop: &StopToken) -> Result<Table> {
        self.ask(window, stop, |window| Some(describe_table(window.by_id(id)?, rows)))
    }

    fn text(&self, window: &Window, id: &NodeId, stop: &StopToken) -> Result<Option<Text>> {
        self.ask(window, stop, |window| {
            let field = window.by_id(id)?;
            let shown = |character| if field.node.secure { '•' } else { character };
            Some(field.text.as_ref().map(|text| Text {
                characters: text.chars().map(shown).collect(),
                selection: Some(field.selection.clone()),
            }))
        })
    }

    fn scale(&self, window: &Window, id: &NodeId, stop: &StopToken) -> Result<Option<Scale>> {
        self.ask(window, stop, |window| Some(window.by_id(id)?.scale))
    }

    fn page_address(&self, _: &Window, _: &NodeId, _: &StopToken) -> Result<Option<String>> {
        Ok(None)
    }

    fn chosen_file(&self, window: &Window, stop: &StopToken) -> Result<Option<String>> {
        self.ask(window, stop, |window| Some(window.chosen_file.clone()))
    }
}

fn describe_menus(items: &[Control], depth: usize) -> Vec<Node> {
    let with_items =
        |it: &Control| [vec![it.describe(depth)], describe_menus(&it.items, depth + 1)];
    items.iter().flat_map(with_items).flatten().collect()
}

fn describe_table(table: &Control, wanted: &Rows) -> Table {
    let is_header =
        |row: &&Control| row.children.iter().any(|it| it.node.role == Role::ColumnHeader);
    let (headers, rows): (Vec<_>, Vec<_>) = table.children.iter().partition(is_header);
    let is_wanted = |(index, row): &(usize, &&Control)| match wanted {
        Rows::At(range) => range.contains(index),
        Rows::Holding(id) => row.path_to(&|it| it.node.id == *id).is_some(),
    };
    let cell =
        |it: &Control| Cell { id: it.node.id.clone(), text: it.cell_text(), ..Cell::default() };
    let describe = |(index, row): (usize, &&Control)| TableRow {
        index,
        id: Some(row.node.id.clone()),
        cells: row.children.iter().map(cell).collect(),
    };
    Table {
        row_count: rows.len(),
        columns: headers.first().map(|row| row.children.iter().map(Control::cell_text).collect()),
        rows: rows.iter().enumerate().filter(is_wanted).map(describe).collect(),
        ..Table::default()
    }
}

impl Camera for FakeDesktop {
    /// Each control is filled with coloured stripes that stand for its label.
    fn capture_window(&self, window: &Window, _: &StopToken) -> Result<Picture> {
        let mut world = self.asked();
        let window = world.find(window).ok_or(Code::WindowNotFound)?;
        let Rect { x: left, y: top, width, height } = window.bounds;
        let mut bgrx = vec![0; (4 * width * height) as usize];
        for node in window.nodes().into_iter().filter(|node| !node.label.is_empty()) {
            let Some(area) = node.visible else { continue };
            let line = stripes(&node.label, area.width);
            for y in area.y..area.bottom() {
                let start = 4 * ((y - top) * width + area.x - left) as usize;
                bgrx[start..][..line.len()].copy_from_slice(&line);
            }
        }
        Ok(Picture { width: width as u32, height: height as u32, bgrx })
    }

    fn capture_display(&self, _: &Display) -> Result<Picture> {
        Err(Code::NoPicture.into())
    }

    fn recognize_text(&self, _: &Picture, _: &StopToken) -> Result<Vec<TextLine>> {
        Err(Code::OcrUnavailable.into())
    }
}

/// One line of pixels. Each colour channel of each stripe shows one bit of the label's hash.
fn stripes(label: &str, width: i32) -> Vec<u8> {
    let mut hasher = DefaultHasher::new();
    label.hash(&mut hasher);
    let hash = hasher.finish();
    let channel = |byte: i32| 255 * (hash >> ((byte / 32 * 4 + byte % 4) % 64) & 1) as u8;
    (0..4 * width).map(channel).collect()
}
