//! Finding a window's controls, and where they stand in its tree.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use platform::{Code, Error, Node, NodeId, Point, Rect, Result, Role, StopToken, Window};

use super::attrs::ControlAttrs;
use super::{AxElement, AxError, Registry, roles};
use crate::apps::AppTraits;
use crate::value::Value;

/// The deepest that a tree is followed, since parents may form a cycle.
pub(super) const DEEPEST: usize = 128;

/// Reads one window's controls. It caches each control's answers, so a new reader is needed after
/// any input.
pub struct Reader<'a> {
    pub window: &'a Window,
    pub root: AxElement,
    pub app: AppTraits,
    pub app_element: AxElement,
    pub(super) registry: &'a Registry,
    pub(super) stop: &'a StopToken,
    attrs: RefCell<HashMap<AxElement, Rc<ControlAttrs>>>,
    children: RefCell<HashMap<AxElement, Rc<[AxElement]>>>,
    default_button: OnceCell<Option<AxElement>>,
}

/// What a control inherits from its ancestors.
#[derive(Clone, Copy, Debug)]
pub struct InheritedState {
    /// The area that the ancestors leave in view.
    pub clip: Option<Rect>,
    pub in_web: bool,
    pub in_row: bool,
    pub in_popover: bool,
}

impl InheritedState {
    /// The state that the children of the control with these attributes inherit.
    #[must_use]
    pub fn inside(self, attrs: &ControlAttrs) -> Self {
        let is_popover = attrs.ax_role == "AXPopover";
        let clips = matches!(attrs.role, Role::ScrollArea | Role::WebArea);
        Self {
            clip: match attrs.bounds {
                bounds if is_popover => bounds,
                Some(bounds) if clips => self.clip.and_then(|clip| clip.intersection(bounds)),
                _ => self.clip,
            },
            in_web: self.in_web || attrs.role == Role::WebArea,
            in_row: self.in_row || roles::is_row(attrs.role),
            in_popover: self.in_popover || is_popover,
        }
    }

    pub fn visible_part(self, attrs: &ControlAttrs) -> Option<Rect> {
        if attrs.ax_role == "AXPopover" {
            return attrs.bounds;
        }
        self.clip?.intersection(attrs.bounds?).filter(|_| !self.is_clipped_flat(attrs))
    }

    /// Whether a page's control is scrolled out of view. Chromium flattens such a control against
    /// the view's edge.
    pub fn is_clipped_flat(self, attrs: &ControlAttrs) -> bool {
        let Some((it, clip)) = attrs.bounds.zip(self.clip).filter(|_| self.in_web) else {
            return false;
        };
        let is_flat = it.height <= 1 && (it.y <= clip.y || it.bottom() >= clip.bottom());
        let is_narrow = it.width <= 1 && (it.x <= clip.x || it.right() >= clip.right());
        is_flat || is_narrow
    }
}

/// A control that was located in the window, with its ancestors.
pub struct Control {
    pub element: AxElement,
    pub attrs: Rc<ControlAttrs>,
    pub inherited: InheritedState,
    /// The ancestors, innermost first, without the window.
    pub ancestors: Vec<(AxElement, Rc<ControlAttrs>)>,
}

impl Control {
    /// The control itself, then its ancestors.
    pub fn lineage(&self) -> impl Iterator<Item = (&AxElement, &ControlAttrs)> {
        let ancestors = self.ancestors.iter().map(|(element, attrs)| (element, &**attrs));
        std::iter::once((&self.element, &*self.attrs)).chain(ancestors)
    }

    pub fn nearest(
        &self,
        fits: impl Fn(&ControlAttrs) -> bool,
    ) -> Option<(&AxElement, &ControlAttrs)> {
        self.lineage().find(|(_, attrs)| fits(attrs))
    }

    pub fn is_within(&self, other: &AxElement) -> bool {
        self.lineage().any(|(element, _)| element == other)
    }

    pub fn is_in_page(&self) -> bool {
        self.inherited.in_web || self.attrs.role == Role::WebArea
    }
}

impl<'a> Reader<'a> {
    pub fn new(
        window: &'a Window,
        (app_element, root): (AxElement, AxElement),
        app: AppTraits,
        registry: &'a Registry,
        stop: &'a StopToken,
    ) -> Self {
        Self {
            window,
            root,
            app,
            app_element,
            registry,
            stop,
            attrs: RefCell::default(),
            children: RefCell::default(),
            default_button: OnceCell::new(),
        }
    }

    pub fn attrs(&self, element: &AxElement) -> Result<Rc<ControlAttrs>> {
        if let Some(known) = self.attrs.borrow().get(element) {
            return Ok(Rc::clone(known));
        }
        self.stop.check()?;
        let attrs = Rc::new(ControlAttrs::of(element)?);
        self.attrs.borrow_mut().insert(element.clone(), Rc::clone(&attrs));
        Ok(attrs)
    }

    pub fn attrs_if_present(&self, element: &AxElement) -> Result<Option<Rc<ControlAttrs>>> {
        unless_gone(self.attrs(element))
    }

    /// A control's children. Apps spread them over several lists, which this merges.
    pub fn children(&self, element: &AxElement) -> Result<Rc<[AxElement]>> {
        if let Some(known) = self.children.borrow().get(element) {
            return Ok(Rc::clone(known));
        }
        self.stop.check()?;
        let lists = element.values([
            "AXChildren",
            "AXVisibleChildren",
            "AXContents",
            "AXTabs",
            "AXChildrenInNavigationOrder",
        ])?;
        if let Value::Failed(error) = lists[0]
            && !error.means_absent()
        {
            return Err(error.into());
        }
        let mut seen = HashSet::new();
        let all = lists.iter().flat_map(Value::elements).filter(|child| seen.insert(child.clone()));
        let all: Rc<[_]> = all.collect();
        self.children.borrow_mut().insert(element.clone(), Rc::clone(&all));
        Ok(all)
    }

    pub(super) fn default_button(&self) -> Result<Option<&AxElement>> {
        if self.default_button.get().is_none() {
            let _ = self.default_button.set(self.root.element("AXDefaultButton")?);
        }
        Ok(self.default_button.get().and_then(Option::as_ref))
    }

    pub fn name(&self, element: &AxElement) -> NodeId {
        self.registry.name(element, None)
    }

    pub fn probe(&self, id: &NodeId) -> Result<Node> {
        Ok(Node { id: id.clone(), ..self.node(&self.control(id)?)? })
    }

    pub fn node(&self, Control { element, attrs, inherited, .. }: &Control) -> Result<Node> {
        let node = self.describe(element, attrs, *inherited, usize::MAX)?;
        Ok(Node { id: self.name(element), ..node })
    }

    /// Finds a control by its id. Fails unless it is still shown in this window.
    pub fn control(&self, id: &NodeId) -> Result<Control> {
        let element = match self.registry.element(id) {
            Some(element) => element,
            // An id that this host does not know does not show that the control is gone.
            None => {
                self.focused()?.map(|it| it.element).filter(|it| Registry::may_name(id, it)).ok_or(
                    Error::new(Code::SnapshotUnknown, "This host does not know the control."),
                )?
            }
        };
        let was_walked = self.registry.parent(&element).is_some();
        if let Some(control) = self.locate(&element)?
            && (!was_walked || control.attrs.is_focused || self.is_attached(&control)?)
        {
            return Ok(control);
        }
        // Some controls name another parent than the one that lists them.
        match self.climb(&element, |element, _| self.registry.parent(element))? {
            Some(control) if self.is_attached(&control)? => Ok(control),
            _ => Err(Error::new(Code::ElementNotFound, "The control is gone or hidden.")),
        }
    }

    /// Finds an element's place in the window. None for a control of another window.
    pub fn locate(&self, element: &AxElement) -> Result<Option<Control>> {
        Ok(unless_gone(self.climb(element, |_, attrs| attrs.parent.clone()))?.flatten())
    }

    fn climb(
        &self,
        element: &AxElement,
        parent_of: impl Fn(&AxElement, &ControlAttrs) -> Option<AxElement>,
    ) -> Result<Option<Control>> {
        let (mut lineage, mut next) = (Vec::new(), element.clone());
        while next != self.root {
            let attrs = self.attrs(&next)?;
            let is_other_window = matches!(&*attrs.ax_role, "AXWindow" | "AXSheet");
            let parent = parent_of(&next, &attrs).filter(|_| !is_other_window);
            let Some(parent) = parent.filter(|_| lineage.len() < DEEPEST) else { return Ok(None) };
            lineage.push((std::mem::replace(&mut next, parent), attrs));
        }
        let ancestors = lineage.split_off(lineage.len().min(1));
        let outermost = InheritedState {
            clip: Some(self.window.bounds),
            in_web: false,
            in_row: false,
            in_popover: false,
        };
        let inherited = ancestors.iter().rev().fold(outermost, |outer, (_, it)| outer.inside(it));
        Ok(Some(Control {
            element: element.clone(),
            attrs: self.attrs(element)?,
            inherited,
            ancestors,
        }))
    }

    /// Whether each ancestor still lists the control's branch. A hidden view still answers, so only
    /// its parent tells. A page's nodes need no check, since they end as they hide.
    fn is_attached(&self, control: &Control) -> Result<bool> {
        let mut outward: Vec<_> = control.lineage().collect();
        if let Some(page) = outward.iter().rposition(|(_, it)| it.role == Role::WebArea) {
            outward.drain(..=page);
        }
        let parents = outward.iter().skip(1).map(|(element, _)| *element).chain([&self.root]);
        for ((child, attrs), parent) in outward.iter().zip(parents) {
            let is_table = |it: Rc<ControlAttrs>| matches!(it.role, Role::Table | Role::Tree);
            // A table may have too many rows to list.
            let is_exempt = **child == self.root
                || roles::is_row(attrs.role)
                || self.attrs(parent).is_ok_and(is_table);
            if !is_exempt && !self.children(parent)?.contains(child) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether keys that reach the app would go to this window.
    pub fn is_focused_window(&self) -> Result<bool> {
        let Some(focused) = self.app_element.element("AXFocusedWindow")? else { return Ok(false) };
        let own = self.attrs(&self.root)?;
        Ok(focused == self.root || (own.ax_role == "AXSheet" && own.parent == Some(focused)))
    }

    pub fn has_sheet(&self) -> Result<bool> {
        for child in self.root.children()? {
            match child.role() {
                Ok(role) if role == "AXSheet" => return Ok(true),
                Ok(_) | Err(AxError::InvalidElement | AxError::Failure) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(false)
    }

    pub fn focused(&self) -> Result<Option<Control>> {
        let named = self.app_element.element("AXFocusedUIElement")?;
        match named {
            Some(element) if element != self.root => self.locate(&element),
            // Around a web view, or a panel from another process, the app names none.
            _ if self.is_focused_window()? => self.find(|attrs| attrs.is_focused),
            _ => Ok(None),
        }
    }

    /// The control at a point. None where there is none, or another of the app's windows lies over
    /// this one.
    pub fn hit(&self, point: Point) -> Result<Option<Control>> {
        self.app_element.at(point)?.map_or(Ok(None), |hit| self.locate(&hit))
    }

    pub fn page_address(&self, id: &NodeId) -> Result<Option<String>> {
        let control = self.control(id)?;
        let Some((page, _)) = control.nearest(|it| it.role == Role::WebArea) else {
            return Ok(None);
        };
        // A page that does not say must not pass for the app's own field.
        Ok(Some(page.optional_value("AXURL")?.text_or_empty()))
    }
}

pub(super) fn unless_gone<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(error) if error.code == Code::ElementNotFound => Ok(None),
        answer => answer.map(Some),
    }
}
