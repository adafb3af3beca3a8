//! One call's view of one window. What it has learned is kept until the call ends, and no longer.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};

use atspi_common::{Role as AtspiRole, State};
use platform::{Code, NodeId, Point, Rect, Result, Role, Window};

use super::bus::{BusClient, Pending, pipelined};
use super::control::{Address, Control, Extents, Handle, InheritedState, Zoom};
use super::frames::{Frame, coordinates};
use super::object::{Facts, IN_WINDOW, Object, Reference, States};
use super::roles::role_of;
use crate::toolkit::Toolkit;

/// The longest chain of parents that is followed, in case it runs in a circle.
const DEEPEST: usize = 512;
const DEEPEST_DETACHED_ROOT: usize = 6;

/// What gives away a page that is no longer shown, in a toolkit that keeps its place and states.
#[derive(Clone, Copy, PartialEq)]
enum Undrawn {
    /// Its controls deny containing their own middle, as in GTK 4.8.
    ContainsNoPoint,
    /// Its parent no longer lists it, as in GTK 4.18, where not even a window contains its own
    /// middle.
    NotAmongChildren,
}

/// Reads and operates one window's controls for one call, and caches their facts meanwhile.
pub struct Reader<'a> {
    pub client: BusClient<'a>,
    pub window: &'a Window,
    pub toolkit: Toolkit,
    pub frame: Frame,
    known: RefCell<HashMap<Object, Option<Facts>>>,
    /// A sheet's cells that are known to be blank, with the area that the app would report, if that
    /// is known too.
    pub blank_cells: RefCell<HashMap<Object, Option<Rect>>>,
    undrawn: Cell<Option<Undrawn>>,
}

impl<'a> Reader<'a> {
    pub fn new(client: BusClient<'a>, window: &'a Window, frame: Frame) -> Self {
        let toolkit = Toolkit::of(window.app.process);
        let (known, blank_cells, undrawn) = Default::default();
        Self { client, window, toolkit, frame, known, blank_cells, undrawn }
    }

    /// Learns the facts of many objects in one call, and says of how many.
    pub fn learn_in_bulk(&self) -> Result<usize> {
        let all = self.client.facts_in_bulk(&self.frame.object)?;
        let count = all.len();
        self.known
            .borrow_mut()
            .extend(all.into_iter().map(|(object, facts)| (object, Some(facts))));
        Ok(count)
    }

    /// Learns the facts of a sheet's cells, which are all of one kind.
    pub fn learn_alike(&self, objects: &[&Object]) -> Result<()> {
        let [first, rest @ ..] = objects else { return Ok(()) };
        if let Some(model) = self.facts_of(first)? {
            let learned = self.client.facts_like(&model, rest)?;
            self.known.borrow_mut().extend(rest.iter().copied().cloned().zip(learned));
        }
        Ok(())
    }

    pub fn learn(&self, object: &Object, facts: Facts) {
        self.known.borrow_mut().insert(object.clone(), Some(facts));
    }

    pub fn children_of(&self, object: &Object) -> Result<Vec<Object>> {
        let known = self.known.borrow().get(object).and_then(|it| it.as_ref()?.children.clone());
        match known {
            Some(children) => Ok(children.to_vec()),
            None => self.client.children(object).objects(),
        }
    }

    /// Drops the cached facts.
    pub fn forget(&self) {
        self.known.borrow_mut().clear();
        self.blank_cells.borrow_mut().clear();
    }

    pub fn facts(&self, objects: &[&Object]) -> Result<Vec<Option<Facts>>> {
        self.facts_beyond(objects.iter().map(|object| (*object, None)))
    }

    /// As `facts`, for objects whose states may have been read already.
    pub fn facts_beyond<'o>(
        &self,
        objects: impl Iterator<Item = (&'o Object, Option<States>)> + Clone,
    ) -> Result<Vec<Option<Facts>>> {
        let mut known = self.known.borrow_mut();
        let new: Vec<_> = objects.clone().filter(|(one, _)| !known.contains_key(one)).collect();
        let together = self.toolkit.tree.gives_all_properties;
        let learned = self.client.facts_beyond(new.iter().copied(), together)?;
        known.extend(new.into_iter().map(|(one, _)| one.clone()).zip(learned));
        Ok(objects.map(|(one, _)| known.get(one).cloned().flatten()).collect())
    }

    pub fn facts_of(&self, object: &Object) -> Result<Option<Facts>> {
        Ok(self.facts(&[object])?.pop().flatten())
    }

    /// The place of each object, in desktop coordinates.
    pub fn extents(&self, objects: &[&Object]) -> Result<Vec<Extents>> {
        let ask = |object| {
            let known = self.blank_cells.borrow().get(object).copied().flatten();
            known.ok_or_else(|| self.client.extents(object, coordinates(self.toolkit)))
        };
        let read = |area: Result<_, _>| area.map_or_else(Pending::rect, |known| Ok(Some(known)));
        let mut areas = pipelined(objects.iter().copied(), ask, read)?;
        if self.undrawn()? == Some(Undrawn::ContainsNoPoint) {
            self.empty_the_undrawn(objects, &mut areas)?;
        }
        let extents = |area| match area {
            Some(Rect { x: i32::MIN, .. }) => Extents::Nowhere,
            Some(area @ Rect { width: 0.., .. }) => Extents::At(self.frame.space.to_desktop(area)),
            _ => Extents::Unknown,
        };
        Ok(areas.into_iter().map(extents).collect())
    }

    /// How this app gives away an undrawn page. None for a toolkit whose states tell.
    fn undrawn(&self) -> Result<Option<Undrawn>> {
        if self.toolkit.tree.keeps_undrawn_pages && self.undrawn.get().is_none() {
            let middle = self.frame.space.to_app(self.window.bounds.center());
            self.undrawn.set(Some(match self.contains(&self.frame.object, middle).get()? {
                Some(false) => Undrawn::NotAmongChildren,
                _ => Undrawn::ContainsNoPoint,
            }));
        }
        Ok(self.undrawn.get())
    }

    fn contains(&self, object: &Object, Point { x, y }: Point) -> Pending<'_, bool> {
        self.client.call(object, "Component.Contains", &(x, y, IN_WINDOW))
    }

    fn is_missing_from_parent(&self, ancestry: &[Object]) -> Result<bool> {
        let ask = |pair: &[Object]| (pair[1].clone(), self.client.children(&pair[0]));
        let owned = pipelined(ancestry.windows(2), ask, |(child, children)| {
            Ok(children.objects()?.contains(&child))
        })?;
        Ok(owned.contains(&false))
    }

    fn empty_the_undrawn(&self, objects: &[&Object], areas: &mut [Option<Rect>]) -> Result<()> {
        let placed = objects.iter().zip(areas).filter_map(|(object, area)| {
            let area = area.as_mut().filter(|area| !area.is_empty())?;
            let contains = self.contains(object, area.center());
            Some((area, contains))
        });
        pipelined(placed, std::convert::identity, |(area, contains)| {
            if contains.get()? == Some(false) {
                *area = Rect::default();
            }
            Ok(())
        })?;
        Ok(())
    }

    pub fn child_at(&self, object: &Object, point: Point) -> Result<Option<Object>> {
        let point = self.frame.space.to_app(point);
        self.client.child_at(object, point, coordinates(self.toolkit)).object()
    }

    /// The states of each object. A walk reads them first, since much of a tree is hidden or out of
    /// view and needs no more calls.
    pub fn states(&self, objects: &[&Object]) -> Result<Vec<Option<States>>> {
        let known = self.known.borrow();
        let ask = |object: &&Object| known.get(*object).ok_or_else(|| self.client.states(object));
        pipelined(objects, ask, |answer| {
            answer.map_or_else(Pending::states, |facts| Ok(facts.as_ref().map(|it| it.states)))
        })
    }

    pub fn known_role(&self, object: &Object) -> Option<Role> {
        self.known.borrow().get(object)?.as_ref().map(role_of)
    }

    /// Places an object as the root of a walk that is clipped to `area`. None if it is gone or
    /// hidden.
    pub fn place_within(&self, object: &Object, area: Rect) -> Result<Option<Control>> {
        let learned = (self.facts_of(object)?, self.extents(&[object])?.remove(0));
        self.place_one(object.clone().into(), learned, InheritedState::within(area))
    }

    /// Places each object within what it inherits. None for each that is gone or hidden.
    pub fn place(&self, all: &[(Handle, InheritedState, States)]) -> Result<Vec<Option<Control>>> {
        let objects: Vec<_> = all.iter().map(|(handle, ..)| &handle.object).collect();
        let facts =
            self.facts_beyond(all.iter().map(|(it, _, states)| (&it.object, Some(*states))))?;
        let learned = facts.into_iter().zip(self.extents(&objects)?);
        let place = |((handle, inherited, _), learned): (&(Handle, _, _), _)| {
            self.place_one(handle.clone(), learned, *inherited)
        };
        all.iter().zip(learned).map(place).collect()
    }

    fn place_one(
        &self,
        handle: Handle,
        (facts, mut extents): (Option<Facts>, Extents),
        mut inherited: InheritedState,
    ) -> Result<Option<Control>> {
        let Some(mut facts) = facts else { return Ok(None) };
        if inherited.in_page {
            self.place_at_label(&handle.object, &mut facts, &mut extents)?;
        }
        if self.toolkit.geometry.omits_menu_bar
            && let Extents::At(area) = &mut extents
        {
            inherited.y_offset = self.y_offset(&handle.object, &facts, *area, inherited)?;
            area.y = area.y.saturating_add(inherited.y_offset);
        }
        if self.toolkit.geometry.places_pages_in_pixels
            && let Extents::At(area) = &mut extents
        {
            if facts.kind == AtspiRole::DocumentWeb && !inherited.in_page {
                inherited.zoom = inherited.parent_bounds.and_then(|view| Zoom::of(*area, view));
            }
            *area = inherited.zoom.map_or(*area, |zoom| zoom.undo(*area));
        }
        Ok(Control::place(self.toolkit, handle, facts, extents, inherited))
    }

    /// How far below its reported place an object lies. LibreOffice's own controls leave GTK's menu
    /// bar out of their places. Their root fills its parent, which shows by how much. The GTK
    /// widgets among them are right.
    fn y_offset(
        &self,
        object: &Object,
        facts: &Facts,
        area: Rect,
        inherited: InheritedState,
    ) -> Result<i32> {
        let is_gtks = || -> Result<bool> {
            let attributes: Option<HashMap<String, String>> =
                self.client.call(object, "Accessible.GetAttributes", &()).get()?;
            Ok(attributes.is_some_and(|all| all.get("toolkit").is_some_and(|it| it == "gtk")))
        };
        Ok(match (facts.kind, inherited.parent_bounds) {
            (AtspiRole::RootPane, Some(parent)) => parent.y.saturating_sub(area.y),
            // It starts where its parent does, and so is as far off.
            (_, Some(parent)) if parent.y.saturating_sub(area.y) == inherited.y_offset => {
                inherited.y_offset
            }
            // A GTK widget lies in a panel on the way down, and in a scroll pane by its parents.
            (AtspiRole::Panel | AtspiRole::ScrollPane, _)
                if inherited.y_offset != 0 && is_gtks()? =>
            {
                0
            }
            _ => inherited.y_offset,
        })
    }

    /// The window itself, as a control.
    pub fn root(&self) -> Result<Control> {
        let hidden = || platform::Error::new(Code::NoAccessibilityTree, "The window is not shown.");
        self.place_within(&self.frame.object, self.window.bounds)?.ok_or_else(hidden)
    }

    /// The objects from the window's own down to this one. None when it is not in the window.
    pub fn ancestry(&self, object: &Object) -> Result<Option<Vec<Object>>> {
        let mut ancestry = Vec::new();
        let mut next = Some(object.clone());
        while let Some(object) = next.filter(|_| ancestry.len() < DEEPEST) {
            ancestry.insert(0, object);
            if ancestry[0] == self.frame.object {
                break;
            }
            next = self.client.parent(&ancestry[0]).object()?;
        }
        let is_in_window = ancestry.first() == Some(&self.frame.object);
        // The root of a second document names the window as its parent, and skips what lies between.
        let is_root = |facts: Facts| facts.kind == AtspiRole::RootPane;
        match ancestry.get(1).filter(|_| self.toolkit.tree.has_detached_root) {
            Some(top) if !is_in_window || self.facts_of(top)?.is_some_and(is_root) => {
                let whole = self.way_down_to(top)?.map(|way| [&way, &ancestry[1..]].concat());
                Ok(whole.or(is_in_window.then_some(ancestry)))
            }
            _ => Ok(is_in_window.then_some(ancestry)),
        }
    }

    /// The ancestors of an object that lies a few containers below the window.
    fn way_down_to(&self, object: &Object) -> Result<Option<Vec<Object>>> {
        let mut ways = VecDeque::from([vec![self.frame.object.clone()]]);
        while let Some(way) = ways.pop_front().filter(|way| way.len() <= DEEPEST_DETACHED_ROOT) {
            let children = self.client.children(&way[way.len() - 1]).objects()?;
            if children.contains(object) {
                return Ok(Some(way));
            }
            let facts = self.facts(&children.iter().collect::<Vec<_>>())?;
            for (child, facts) in children.into_iter().zip(facts) {
                if facts
                    .is_some_and(|facts| matches!(facts.kind, AtspiRole::Panel | AtspiRole::Filler))
                {
                    ways.push_back([way.as_slice(), &[child]].concat());
                }
            }
        }
        Ok(None)
    }

    /// The control and its ancestors as they are now, the window first.
    pub fn path_to(&self, id: &NodeId) -> Result<Vec<Control>> {
        let ancestry = match Address::of(id).ok_or(Code::ElementNotFound)? {
            Address::Object(object) => self.ancestry(&object)?,
            Address::Cell { table, row, column } => {
                let cell = self.cell(&table, row, column).object()?;
                self.ancestry(&table)?.zip(cell).map(|(above, cell)| [above, vec![cell]].concat())
            }
        };
        let ancestry = ancestry.ok_or(Code::ElementNotFound)?;
        if self.undrawn()? == Some(Undrawn::NotAmongChildren)
            && self.is_missing_from_parent(&ancestry)?
        {
            return Err(Code::ElementNotFound.into());
        }
        let path = self.extend_path(Vec::new(), &ancestry, id)?;
        // A popover names the control that it points to as its parent, and is not clipped with that.
        let is_popover = |it: &Control| {
            self.toolkit.menus.has_popovers && it.role == Role::Group && it.facts.has(State::Modal)
        };
        match path.iter().rposition(is_popover).filter(|at| *at > 1) {
            Some(at) => self.extend_path(path[..1].to_vec(), &ancestry[at..], id),
            None => Ok(path),
        }
    }

    /// Places each object of `ancestry` within the one before it. The last is the control `id`.
    fn extend_path(
        &self,
        mut path: Vec<Control>,
        ancestry: &[Object],
        id: &NodeId,
    ) -> Result<Vec<Control>> {
        let objects: Vec<_> = ancestry.iter().collect();
        let learned = self.facts(&objects)?.into_iter().zip(self.extents(&objects)?);
        let mut inherited = path
            .last()
            .map_or(InheritedState::within(self.window.bounds), |it| it.inside(self.toolkit));
        for (object, learned) in ancestry.iter().zip(learned) {
            let control = self.place_one(object.clone().into(), learned, inherited)?;
            let control = control.ok_or(Code::ElementNotFound)?;
            inherited = control.inside(self.toolkit);
            path.push(control);
        }
        path.last_mut().ok_or(Code::ElementNotFound)?.handle.id = id.clone();
        Ok(path)
    }

    /// The control as it is now. `ELEMENT_NOT_FOUND` if it is gone, hidden or no longer in the
    /// window.
    pub fn control(&self, id: &NodeId) -> Result<Control> {
        Ok(self.path_to(id)?.pop().ok_or(Code::ElementNotFound)?)
    }

    /// As `control` for each. The ancestors that they share are asked about once.
    pub fn controls(&self, ids: &[NodeId]) -> Result<Vec<Control>> {
        let mut placed: HashMap<Object, Control> = HashMap::new();
        let mut find = |id: &NodeId| {
            let path = match self.path_from(&placed, id)? {
                Some(path) => path,
                None => self.path_to(id)?,
            };
            placed.extend(path.iter().map(|it| (it.handle.object.clone(), it.clone())));
            Ok(path.last().ok_or(Code::ElementNotFound)?.clone())
        };
        ids.iter().map(&mut find).collect()
    }

    /// The way down to a control from its nearest ancestor among `placed`, if it has one there.
    fn path_from(
        &self,
        placed: &HashMap<Object, Control>,
        id: &NodeId,
    ) -> Result<Option<Vec<Control>>> {
        if placed.is_empty() {
            return Ok(None);
        }
        let (mut below, mut next) = match Address::of(id).ok_or(Code::ElementNotFound)? {
            Address::Object(object) => (Vec::new(), Some(object)),
            Address::Cell { table, row, column } => {
                let cell = self.cell(&table, row, column).object()?;
                (vec![cell.ok_or(Code::ElementNotFound)?], Some(table))
            }
        };
        while let Some(object) = next.filter(|_| below.len() < DEEPEST) {
            if let Some(ancestor) = placed.get(&object) {
                let above = vec![ancestor.clone()];
                return self.extend_path(above, &below, id).map(Some);
            }
            next = self.client.parent(&object).object()?;
            below.insert(0, object);
        }
        Ok(None)
    }

    pub fn cell(&self, table: &Object, row: i32, column: i32) -> Pending<'_, Reference> {
        self.client.call(table, "Table.GetAccessibleAt", &(row, column))
    }
}
