//! The simulated apps' answers to Accessibility.

use std::any::Any;
use std::ops::Range;
use std::sync::Weak;
use std::time::Duration;

use desktop_tools_macos::ax::{AxError, RemoteElement};
use desktop_tools_macos::value::Value;
use parking_lot::Mutex;
use platform::Point;

use crate::world::World;

type AxResult<T> = Result<T, AxError>;

pub struct SimulatedElement {
    pub world: Weak<Mutex<World>>,
    pub node: usize,
}

impl SimulatedElement {
    /// Answers one request. The system reports a request that ran out of time as one that could not
    /// be made.
    fn call<T>(
        &self,
        limit: Duration,
        answer: impl FnOnce(&mut World) -> AxResult<T>,
    ) -> AxResult<T> {
        let shared = self.world.upgrade().ok_or(AxError::InvalidElement)?;
        let delay = {
            let world = shared.lock();
            world.apps.get(&world.nodes[self.node].pid).map(|app| app.delay)
        };
        std::thread::sleep(delay.unwrap_or_default());
        let mut world = shared.lock();
        world.round_trips += 1;
        let node = &world.nodes[self.node];
        let answer = match world.apps.get(&node.pid) {
            Some(app) if app.is_frozen => Err(AxError::TimedOut),
            Some(_) if !node.is_gone => answer(&mut world),
            _ => Err(AxError::InvalidElement),
        };
        drop(world);
        if matches!(answer, Err(AxError::TimedOut)) {
            std::thread::sleep(limit);
            return Err(AxError::CannotComplete);
        }
        answer
    }

    /// A test can give a control a reaction to the first read of an attribute, as an action.
    fn attribute(&self, world: &mut World, name: &str) -> AxResult<Value> {
        if let Some(reaction) = world.nodes[self.node].actions.remove(&format!("read {name}")) {
            reaction(world)?;
        }
        let world = &*world;
        let (node, app) = (&world.nodes[self.node], &world.apps[&world.nodes[self.node].pid]);
        let list = |nodes: &mut dyn Iterator<Item = &usize>| {
            Value::List(nodes.map(|it| world.element(*it)).collect())
        };
        let one = |node: Option<usize>| node.map(|it| world.element(it)).unwrap_or_default();
        let focus = app.key_window.and_then(|window| world.nodes[window].responder);
        let is_here = |it: &&usize| {
            world
                .surfaces
                .iter()
                .any(|s| s.node == **it && s.space.is_none_or(|it| it == world.space))
        };
        let is_in_view = |it: &&usize| {
            world.bounds(**it).intersection(world.bounds(node.parent.unwrap())).is_some()
        };
        let rows = || node.children.iter().filter(|it| world.is(**it, "AXRow"));
        let value = match name {
            "AXParent" => one(node.parent),
            "AXChildren" if world.hides_children(self.node) => Value::List(Vec::new()),
            "AXChildren" => {
                list(&mut node.children.iter().filter(|it| !world.get(**it, "is hidden").is_true()))
            }
            "AXWindows" => list(
                &mut node.children.iter().filter(|it| world.is(**it, "AXWindow")).filter(is_here),
            ),
            "AXRows" => list(&mut rows()),
            "AXVisibleRows" => list(&mut rows().filter(is_in_view)),
            "AXMainWindow" if !node.attributes.contains_key(name) => one(app.key_window),
            "AXTitle" if app.believes_active && node.attributes.contains_key("active title") => {
                world.get(self.node, "active title")
            }
            "AXFocusedWindow" => one(app.key_window),
            // A window in which no control has the focus names itself.
            "AXFocusedUIElement" => one(focus.or(app.key_window)),
            "AXSelectedRows" => {
                list(&mut rows().filter(|it| world.get(**it, "AXSelected").is_true()))
            }
            "AXFocused" => (focus == Some(self.node)).into(),
            "AXFrontmost" => app.believes_active.into(),
            "AXEnabled" if node.attributes.contains_key("needs a key window") => {
                app.believes_active.into()
            }
            _ => world.get(self.node, name),
        };
        if value == Value::Absent { Err(AxError::AttributeUnsupported) } else { Ok(value) }
    }
}

impl RemoteElement for SimulatedElement {
    fn digest(&self) -> u64 {
        self.node as u64
    }

    fn pid(&self) -> Option<u32> {
        Some(self.world.upgrade()?.lock().nodes[self.node].pid)
    }

    fn is(&self, other: &dyn RemoteElement) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| other.node == self.node)
    }

    fn value(&self, name: &str, limit: Duration) -> AxResult<Value> {
        self.call(limit, |world| self.attribute(world, name))
    }

    fn values(&self, names: &[&str], limit: Duration) -> AxResult<Vec<Value>> {
        self.call(limit, |world| {
            Ok(names
                .iter()
                .map(|it| self.attribute(world, it).unwrap_or_else(Value::Failed))
                .collect())
        })
    }

    fn count(&self, name: &str, limit: Duration) -> AxResult<usize> {
        Ok(self.value(name, limit)?.list().len())
    }

    fn slice(&self, name: &str, range: Range<usize>, limit: Duration) -> AxResult<Value> {
        let all = self.value(name, limit)?;
        Ok(Value::List(all.list().get(range).ok_or(AxError::IllegalArgument)?.to_vec()))
    }

    /// A page's markers are its offsets, and its text is its `text`.
    fn ask(&self, name: &str, parameter: &Value, limit: Duration) -> AxResult<Value> {
        let text = self.value("text", limit)?.text_or_empty();
        Ok(match (name, parameter) {
            ("AXTextMarkerRangeForUIElement", Value::Element(it)) => {
                let words =
                    it.values(["AXValue", "AXTitle"])?.map(|it| it.text_or_empty()).concat();
                let start = text.find(&words).unwrap();
                Value::Span(vec![start as u8], vec![(start + words.len()) as u8])
            }
            ("AXNextTextMarkerForTextMarker", Value::Marker(at)) => {
                Value::Marker(vec![text.ceil_char_boundary(usize::from(at[0]) + 1) as u8])
            }
            ("AXStringForTextMarkerRange", Value::Span(from, to)) => {
                text[from[0].min(to[0]).into()..from[0].max(to[0]).into()].into()
            }
            _ => return Err(AxError::AttributeUnsupported),
        })
    }

    fn is_settable(&self, name: &str, limit: Duration) -> AxResult<bool> {
        self.call(limit, |world| Ok(world.nodes[self.node].settable.contains(&name)))
    }

    fn actions(&self, limit: Duration) -> AxResult<Value> {
        self.call(limit, |world| {
            Ok(Value::List(
                world.nodes[self.node].actions.keys().map(|it| it.as_str().into()).collect(),
            ))
        })
    }

    fn at(&self, point: Point, limit: Duration) -> AxResult<Value> {
        self.call(limit, |world| {
            let window =
                world.top_at(point, Some(world.nodes[self.node].pid)).ok_or(AxError::NoValue)?;
            Ok(world.element(world.innermost(window, point)))
        })
    }

    /// As is reported of macOS, a sheet gives no window id.
    fn window_id(&self, limit: Duration) -> AxResult<u32> {
        self.call(limit, |world| {
            world.is(self.node, "AXWindow").then_some(self.node as u32).ok_or(AxError::Failure)
        })
    }

    fn set(&self, name: &str, value: &Value, limit: Duration) -> AxResult<()> {
        self.call(limit, |world| {
            let (node, pid) = (self.node, world.nodes[self.node].pid);
            if name == "AXFrontmost" {
                world.activate(pid);
                return Ok(());
            }
            let name = *world.nodes[node]
                .settable
                .iter()
                .find(|it| **it == name)
                .ok_or(AxError::AttributeUnsupported)?;
            match name {
                _ if world.get(node, "ignores writes").is_true() => return Ok(()),
                "AXSelectedText" => world.edit(node, &value.text_or_empty()),
                "AXMain" => world.app(pid).key_window = Some(node),
                "AXFocused" => {
                    let window = world.window_of(node).unwrap();
                    world.nodes[window].responder = Some(node);
                }
                "AXMinimized" => world.surface(node).is_on_screen = !value.is_true(),
                _ => {}
            }
            world.set(node, name, value.clone());
            world.nodes[node]
                .actions
                .get(&format!("set {name}"))
                .cloned()
                .map_or(Ok(()), |then| then(world))
        })
    }

    fn perform(&self, action: &str, limit: Duration) -> AxResult<()> {
        self.call(limit, |world| {
            let node =
                if action == "AXPress" { world.receiver_of_press(self.node) } else { self.node };
            let reaction =
                world.nodes[node].actions.get(action).cloned().ok_or(AxError::ActionUnsupported)?;
            if action != "AXRaise" {
                let name = action.lines().next().unwrap();
                world.log.push(format!("{name} {}", world.get(node, "AXTitle").text_or_empty()));
            }
            reaction(world)
        })
    }
}
