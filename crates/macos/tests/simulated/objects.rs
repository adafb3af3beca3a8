//! The simulated apps' answers to Accessibility.

use std::any::Any;
use std::ops::Range;
use std::sync::Weak;
use std::time::Duration;

use desktop_tools_macos::ax::{AxError, Remote};
use desktop_tools_macos::value::Value;
use parking_lot::Mutex;
use platform::Point;

use crate::world::World;

type Answer<T> = Result<T, AxError>;

pub struct Object {
    pub world: Weak<Mutex<World>>,
    pub thing: usize,
}

impl Object {
    /// Answers one request. The system reports a request that ran out of time as one that could not
    /// be made.
    fn call<T>(&self, limit: Duration, answer: impl FnOnce(&mut World) -> Answer<T>) -> Answer<T> {
        let shared = self.world.upgrade().ok_or(AxError::InvalidElement)?;
        let mut world = shared.lock();
        world.round_trips += 1;
        let thing = &world.things[self.thing];
        let answer = match world.apps.get(&thing.pid) {
            Some(app) if app.is_frozen => Err(AxError::TimedOut),
            Some(_) if !thing.is_gone => answer(&mut world),
            _ => Err(AxError::InvalidElement),
        };
        drop(world);
        if matches!(answer, Err(AxError::TimedOut)) {
            std::thread::sleep(limit);
            return Err(AxError::CannotComplete);
        }
        answer
    }

    fn attribute(&self, world: &World, name: &str) -> Answer<Value> {
        let (thing, app) = (&world.things[self.thing], &world.apps[&world.things[self.thing].pid]);
        let list = |things: &mut dyn Iterator<Item = &usize>| {
            Value::List(things.map(|it| world.element(*it)).collect())
        };
        let one = |thing: Option<usize>| thing.map(|it| world.element(it)).unwrap_or_default();
        let focus = app.key_window.and_then(|window| world.things[window].responder);
        let is_here = |it: &&usize| {
            world
                .surfaces
                .iter()
                .any(|s| s.thing == **it && s.space.is_none_or(|it| it == world.space))
        };
        let is_in_view = |it: &&usize| {
            world.bounds(**it).intersection(world.bounds(thing.parent.unwrap())).is_some()
        };
        let rows = || thing.children.iter().filter(|it| world.is(**it, "AXRow"));
        let value = match name {
            "AXParent" => one(thing.parent),
            "AXChildren" => list(&mut thing.children.iter()),
            "AXWindows" => list(
                &mut thing.children.iter().filter(|it| world.is(**it, "AXWindow")).filter(is_here),
            ),
            "AXRows" => list(&mut rows()),
            "AXVisibleRows" => list(&mut rows().filter(is_in_view)),
            "AXMainWindow" if !thing.attributes.contains_key(name) => one(app.key_window),
            "AXTitle" if app.believes_active && thing.attributes.contains_key("active title") => {
                world.get(self.thing, "active title")
            }
            "AXFocusedWindow" => one(app.key_window),
            "AXFocusedUIElement" => one(focus),
            "AXFocused" => (focus == Some(self.thing)).into(),
            "AXFrontmost" => app.believes_active.into(),
            "AXEnabled" if thing.attributes.contains_key("needs a key window") => {
                app.believes_active.into()
            }
            _ => world.get(self.thing, name),
        };
        if value == Value::Absent { Err(AxError::AttributeUnsupported) } else { Ok(value) }
    }
}

impl Remote for Object {
    fn digest(&self) -> u64 {
        self.thing as u64
    }

    fn pid(&self) -> Option<u32> {
        Some(self.world.upgrade()?.lock().things[self.thing].pid)
    }

    fn is(&self, other: &dyn Remote) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| other.thing == self.thing)
    }

    fn value(&self, name: &str, limit: Duration) -> Answer<Value> {
        self.call(limit, |world| self.attribute(world, name))
    }

    fn values(&self, names: &[&str], limit: Duration) -> Answer<Vec<Value>> {
        self.call(limit, |world| {
            Ok(names
                .iter()
                .map(|it| self.attribute(world, it).unwrap_or_else(Value::Failed))
                .collect())
        })
    }

    fn count(&self, name: &str, limit: Duration) -> Answer<usize> {
        Ok(self.value(name, limit)?.list().len())
    }

    fn slice(&self, name: &str, range: Range<usize>, limit: Duration) -> Answer<Value> {
        let all = self.value(name, limit)?;
        Ok(Value::List(all.list().get(range).ok_or(AxError::IllegalArgument)?.to_vec()))
    }

    /// A page's markers are its offsets, and its text is its `text`.
    fn ask(&self, name: &str, parameter: &Value, limit: Duration) -> Answer<Value> {
        let text = self.value("text", limit)?.words();
        Ok(match (name, parameter) {
            ("AXTextMarkerRangeForUIElement", Value::Element(it)) => {
                let words = it.value("AXValue")?.words();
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

    fn is_settable(&self, name: &str, limit: Duration) -> Answer<bool> {
        self.call(limit, |world| Ok(world.things[self.thing].settable.contains(&name)))
    }

    fn actions(&self, limit: Duration) -> Answer<Value> {
        self.call(limit, |world| {
            Ok(Value::List(
                world.things[self.thing].actions.keys().map(|it| it.as_str().into()).collect(),
            ))
        })
    }

    fn at(&self, point: Point, limit: Duration) -> Answer<Value> {
        self.call(limit, |world| {
            let window =
                world.top_at(point, Some(world.things[self.thing].pid)).ok_or(AxError::NoValue)?;
            Ok(world.element(world.innermost(window, point)))
        })
    }

    /// As is reported of macOS, a sheet gives no window id.
    fn window_id(&self, limit: Duration) -> Answer<u32> {
        self.call(limit, |world| {
            world.is(self.thing, "AXWindow").then_some(self.thing as u32).ok_or(AxError::Failure)
        })
    }

    fn set(&self, name: &str, value: &Value, limit: Duration) -> Answer<()> {
        self.call(limit, |world| {
            let (thing, pid) = (self.thing, world.things[self.thing].pid);
            if name == "AXFrontmost" {
                world.activate(pid);
                return Ok(());
            }
            let name = *world.things[thing]
                .settable
                .iter()
                .find(|it| **it == name)
                .ok_or(AxError::AttributeUnsupported)?;
            match name {
                _ if world.get(thing, "ignores writes").is_true() => return Ok(()),
                "AXSelectedText" => world.edit(thing, &value.words()),
                "AXMain" => world.app(pid).key_window = Some(thing),
                "AXFocused" => {
                    let window = world.window_of(thing).unwrap();
                    world.things[window].responder = Some(thing);
                }
                "AXMinimized" => world.surface(thing).is_on_screen = !value.is_true(),
                _ => {}
            }
            world.set(thing, name, value.clone());
            world.things[thing]
                .actions
                .get(&format!("set {name}"))
                .cloned()
                .map_or(Ok(()), |then| then(world))
        })
    }

    fn perform(&self, action: &str, limit: Duration) -> Answer<()> {
        self.call(limit, |world| {
            let reaction = world.things[self.thing]
                .actions
                .get(action)
                .cloned()
                .ok_or(AxError::ActionUnsupported)?;
            if action != "AXRaise" {
                let name = action.lines().next().unwrap();
                world.log.push(format!("{name} {}", world.get(self.thing, "AXTitle").words()));
            }
            reaction(world)
        })
    }
}
