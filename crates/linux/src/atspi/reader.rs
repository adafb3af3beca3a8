//! One call's view of one window. What it has learned is kept until the call ends, and no longer.

use std::cell::RefCell;
use std::collections::HashMap;

use platform::{Code, NodeId, Point, Rect, Result, Window};

use super::bus::{Line, pipelined};
use super::control::{Address, Control, Extents, Handle, Setting};
use super::frames::{Frame, coordinates};
use super::object::{Facts, Object, Reference};
use crate::toolkit::Toolkit;

/// Ends a chain of parents that runs in a circle.
const DEEPEST: usize = 512;

pub struct Reader<'a> {
    pub line: Line<'a>,
    pub window: &'a Window,
    pub toolkit: Toolkit,
    pub frame: Frame,
    known: RefCell<HashMap<Object, Option<Facts>>>,
}

impl<'a> Reader<'a> {
    pub fn new(line: Line<'a>, window: &'a Window, frame: Frame) -> Self {
        let toolkit = Toolkit::of(window.app.process);
        Self { line, window, toolkit, frame, known: RefCell::default() }
    }

    /// Learns the facts of many objects in one call, and says of how many.
    pub fn learn_in_bulk(&self) -> Result<usize> {
        let all = self.line.facts_in_bulk(&self.frame.object)?;
        let count = all.len();
        self.known
            .borrow_mut()
            .extend(all.into_iter().map(|(object, facts)| (object, Some(facts))));
        Ok(count)
    }

    pub fn forget(&self) {
        self.known.borrow_mut().clear();
    }

    pub fn facts(&self, objects: &[&Object]) -> Result<Vec<Option<Facts>>> {
        let mut known = self.known.borrow_mut();
        let new: Vec<_> = objects.iter().copied().filter(|one| !known.contains_key(one)).collect();
        let learned = self.line.facts(new.iter().copied())?;
        known.extend(new.into_iter().cloned().zip(learned));
        Ok(objects.iter().map(|object| known.get(object).cloned().flatten()).collect())
    }

    pub fn facts_of(&self, object: &Object) -> Result<Option<Facts>> {
        Ok(self.facts(&[object])?.pop().flatten())
    }

    pub fn extents(&self, objects: &[&Object]) -> Result<Vec<Extents>> {
        let ask = |object| self.line.extents(object, coordinates(self.toolkit));
        pipelined(objects.iter().copied(), ask, |extents| {
            Ok(match extents.rect()? {
                Some(Rect { x: i32::MIN, .. }) => Extents::Nowhere,
                Some(area) if area.width >= 0 => Extents::At(self.frame.space.to_desktop(area)),
                _ => Extents::Unknown,
            })
        })
    }

    pub fn child_at(&self, object: &Object, point: Point) -> Result<Option<Object>> {
        let point = self.frame.space.to_app(point);
        self.line.child_at(object, point, coordinates(self.toolkit)).object()
    }

    /// None for each that is gone or hidden.
    pub fn place(&self, handles: Vec<(Handle, Setting)>) -> Result<Vec<Option<Control>>> {
        let objects: Vec<_> = handles.iter().map(|(handle, _)| &handle.object).collect();
        let learned = self.facts(&objects)?.into_iter().zip(self.extents(&objects)?);
        let place = |((handle, setting), (facts, extents)): (_, (Option<Facts>, _))| {
            Control::place(self.toolkit, handle, facts?, extents, setting)
        };
        Ok(handles.into_iter().zip(learned).map(place).collect())
    }

    pub fn root(&self) -> Result<Control> {
        let root = (self.frame.object.clone().into(), Setting::within(self.window.bounds));
        let hidden = || platform::Error::new(Code::NoAccessibilityTree, "The window is not shown.");
        self.place(vec![root])?.pop().flatten().ok_or_else(hidden)
    }

    /// The objects from the window's own down to this one. None when it is not in the window.
    pub fn lineage(&self, object: &Object) -> Result<Option<Vec<Object>>> {
        let mut lineage = Vec::new();
        let mut next = Some(object.clone());
        while let Some(object) = next.filter(|_| lineage.len() < DEEPEST) {
            lineage.insert(0, object);
            if lineage[0] == self.frame.object {
                return Ok(Some(lineage));
            }
            next = self.line.parent(&lineage[0]).object()?;
        }
        Ok(None)
    }

    /// The control and its ancestors as they are now, the window first.
    pub fn path_to(&self, id: &NodeId) -> Result<Vec<Control>> {
        let lineage = match Address::of(id).ok_or(Code::ElementNotFound)? {
            Address::Object(object) => self.lineage(&object)?,
            Address::Cell { table, row, column } => {
                let cell = self.cell(&table, row, column).object()?;
                self.lineage(&table)?.zip(cell).map(|(above, cell)| [above, vec![cell]].concat())
            }
        };
        let lineage = lineage.ok_or(Code::ElementNotFound)?;
        let objects: Vec<_> = lineage.iter().collect();
        let learned = self.facts(&objects)?.into_iter().zip(self.extents(&objects)?);
        let (mut path, mut setting) = (Vec::new(), Setting::within(self.window.bounds));
        for (object, (facts, extents)) in lineage.iter().zip(learned) {
            let handle = Handle::from(object.clone());
            let control =
                facts.and_then(|it| Control::place(self.toolkit, handle, it, extents, setting));
            let control = control.ok_or(Code::ElementNotFound)?;
            setting = control.inside(self.toolkit);
            path.push(control);
        }
        path.last_mut().ok_or(Code::ElementNotFound)?.handle.id = id.clone();
        Ok(path)
    }

    pub fn control(&self, id: &NodeId) -> Result<Control> {
        Ok(self.path_to(id)?.pop().ok_or(Code::ElementNotFound)?)
    }

    pub fn cell(
        &self,
        table: &Object,
        row: i32,
        column: i32,
    ) -> super::bus::Pending<'_, Reference> {
        self.line.call(table, "Table.GetAccessibleAt", &(row, column))
    }
}
