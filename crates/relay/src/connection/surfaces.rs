//! What the app has made of its surfaces and buffers. This part only keeps track.

use std::collections::HashMap;
use std::os::fd::OwnedFd;
use std::rc::Rc;

use super::{Connection, Mode, Named, Verdict};
use crate::control::Area;
use crate::objects::Id;

/// A region keeps no more rectangles than this.
const MOST_RECTANGLES: usize = 1024;

#[derive(Default)]
pub struct Surfaces {
    pub all: HashMap<Id, Surface>,
    pub buffers: HashMap<Id, Buffer>,
    pools: HashMap<Id, Rc<OwnedFd>>,
    regions: HashMap<Id, Region>,
    /// The surface that each subsurface, viewport or other extension is for.
    pub extended: HashMap<Id, Id>,
    /// The size that each request for a buffer of the graphics card has named.
    requested_sizes: HashMap<Id, (i32, i32)>,
}

/// Rectangles in order, each added or taken away.
type Region = Vec<(Area, bool)>;

#[derive(Clone, Default)]
pub struct Buffer {
    pub size: (i32, i32),
    /// None for one in the graphics card.
    pub pixels: Option<Pixels>,
}

/// Where a buffer lies in shared memory.
#[derive(Clone)]
pub struct Pixels {
    pub file: Rc<OwnedFd>,
    pub offset: i32,
    pub stride: i32,
    pub format: u32,
}

#[derive(Default)]
pub struct Surface {
    pub pending: State,
    pub current: State,
    /// The pending state has any change that a buffer must fit.
    pub is_changing: bool,
    /// The buffer that the latest commit has replaced.
    pub replaced: Option<Id>,
    /// For a subsurface, its parent and its place there.
    pub parent: Option<(Id, (i32, i32))>,
    /// It and its subsurfaces, back to front.
    pub stack: Vec<Id>,
    /// Its buffers are released through fences, which only the compositor can signal.
    pub has_fences: bool,
}

#[derive(Clone, Default)]
pub struct State {
    /// The id is None once the app has destroyed the buffer, whose pixels still show.
    pub buffer: Option<(Option<Id>, Buffer)>,
    scale: i32,
    pub transform: u32,
    crop: Option<Area>,
    stretch: Option<(i32, i32)>,
    /// None for all of it.
    input: Option<Rc<Region>>,
}

impl State {
    pub fn buffer_id(&self) -> Option<Id> {
        self.buffer.as_ref()?.0
    }

    /// The surface's width and height. None without a buffer.
    pub fn size(&self) -> Option<(i32, i32)> {
        let (width, height) = self.buffer.as_ref()?.1.size;
        let is_turned = self.transform % 2 == 1;
        let (width, height) = if is_turned { (height, width) } else { (width, height) };
        let whole = (width / self.scale.max(1), height / self.scale.max(1));
        Some(self.stretch.or(self.crop.map(|it| (it.width, it.height))).unwrap_or(whole))
    }

    /// The part of the buffer that shows, in its pixels.
    pub fn source(&self) -> Option<Area> {
        let (width, height) = self.buffer.as_ref()?.1.size;
        let scaled = |length: i32| length.saturating_mul(self.scale.max(1));
        Some(self.crop.map_or(Area { x: 0, y: 0, width, height }, |it| Area {
            x: scaled(it.x),
            y: scaled(it.y),
            width: scaled(it.width),
            height: scaled(it.height),
        }))
    }

    pub fn takes_input_at(&self, point: (f64, f64)) -> bool {
        let is_within = |(width, height)| Area { x: 0, y: 0, width, height }.contains(point);
        let is_in = |region: &Rc<Region>| {
            region.iter().rfind(|part| part.0.contains(point)).is_some_and(|part| part.1)
        };
        self.size().is_some_and(is_within) && self.input.as_ref().is_none_or(is_in)
    }
}

/// The rectangle in a message's first four arguments.
pub fn area_in(message: &Named) -> Area {
    Area { x: message.int(0), y: message.int(1), width: message.int(2), height: message.int(3) }
}

impl Connection {
    pub(super) fn on_surface_request(&mut self, request: &Named, _: Mode) -> Verdict {
        self.surfaces.track(request);
        Verdict::Pass
    }
}

impl Surfaces {
    fn track(&mut self, request: &Named) -> Option<()> {
        let (id, new) = (request.object, request.word(0));
        let size_at = |index| (request.int(index), request.int(index + 1));
        match request.names() {
            ("wl_compositor", "create_surface") => {
                self.all.insert(new, Surface { stack: vec![new], ..Surface::default() });
            }
            ("wl_compositor", "create_region") => drop(self.regions.insert(new, Region::new())),
            ("wl_region", "destroy") => drop(self.regions.remove(&id)),
            ("wl_region", name) => {
                let region = self.regions.get_mut(&id).filter(|it| it.len() < MOST_RECTANGLES)?;
                region.push((area_in(request), name == "add"));
            }
            ("wl_shm", "create_pool") => drop(self.pools.insert(new, Rc::new(request.file(1)?))),
            ("wl_shm_pool", "destroy") => drop(self.pools.remove(&id)),
            ("wl_shm_pool", "create_buffer") => {
                let (offset, stride, format) = (request.int(1), request.int(4), request.word(5));
                let file = self.pools.get(&id).cloned();
                let pixels = file.map(|file| Pixels { file, offset, stride, format });
                self.buffers.insert(new, Buffer { size: size_at(2), pixels });
            }
            ("zwp_linux_buffer_params_v1", "create_immed") => self.add_opaque(new, size_at(1)),
            ("zwp_linux_buffer_params_v1", "create") => {
                self.requested_sizes.insert(id, size_at(0));
            }
            ("zwp_linux_buffer_params_v1", "destroy") => drop(self.requested_sizes.remove(&id)),
            ("wl_drm", name) if name.starts_with("create") => self.add_opaque(new, size_at(2)),
            ("wp_single_pixel_buffer_manager_v1", "create_u32_rgba_buffer") => {
                self.add_opaque(new, (1, 1));
            }
            ("wl_buffer", "destroy") => self.forget_buffer(id),
            ("wl_surface", "destroy") => self.remove(id),
            ("wl_surface", name) => self.change(name, request)?,
            ("wl_subcompositor", "get_subsurface") => {
                let (surface, parent) = (request.word(1), request.word(2));
                self.extended.insert(new, surface);
                self.all.get_mut(&surface)?.parent = Some((parent, (0, 0)));
                self.all.get_mut(&parent)?.stack.push(surface);
            }
            ("wl_subsurface", name) => self.change_subsurface(name, request)?,
            ("wp_viewporter", "get_viewport") => drop(self.extended.insert(new, request.word(1))),
            ("wp_viewport", name) => self.change_viewport(name, request)?,
            ("wp_linux_drm_syncobj_manager_v1", "get_surface")
            | ("zwp_linux_explicit_synchronization_v1", "get_synchronization") => {
                self.all.get_mut(&request.word(1))?.has_fences = true;
            }
            _ => {}
        }
        Some(())
    }

    fn add_opaque(&mut self, buffer: Id, size: (i32, i32)) {
        self.buffers.insert(buffer, Buffer { size, pixels: None });
    }

    /// Records a buffer of the graphics card that the compositor has made on request.
    pub fn add_requested(&mut self, request: Id, buffer: Id) {
        self.add_opaque(buffer, self.requested_sizes.get(&request).copied().unwrap_or_default());
    }

    fn forget_buffer(&mut self, buffer: Id) {
        self.buffers.remove(&buffer);
        for state in self.all.values_mut().flat_map(|it| [&mut it.pending, &mut it.current]) {
            state.buffer.as_mut().map(|(id, _)| id.take_if(|id| *id == buffer));
        }
    }

    fn change(&mut self, name: &str, request: &Named) -> Option<()> {
        let surface = self.all.get_mut(&request.object)?;
        let (pending, argument) = (&mut surface.pending, request.word(0));
        match name {
            "attach" => {
                let buffer = self.buffers.get(&argument).cloned().unwrap_or_default();
                pending.buffer = (argument != 0).then_some((Some(argument), buffer));
                surface.is_changing = true;
            }
            "set_buffer_scale" => (pending.scale, surface.is_changing) = (request.int(0), true),
            "set_buffer_transform" => (pending.transform, surface.is_changing) = (argument, true),
            "set_input_region" => pending.input = self.regions.get(&argument).cloned().map(Rc::new),
            "commit" => {
                let earlier = std::mem::replace(&mut surface.current, pending.clone()).buffer_id();
                surface.replaced = earlier.filter(|it| Some(*it) != pending.buffer_id());
                surface.is_changing = false;
            }
            _ => {}
        }
        Some(())
    }

    fn change_viewport(&mut self, name: &str, request: &Named) -> Option<()> {
        let surface = self.all.get_mut(self.extended.get(&request.object)?)?;
        let (pending, rounded) =
            (&mut surface.pending, |index| request.fixed(index).round() as i32);
        surface.is_changing = true;
        match name {
            "set_source" => {
                let crop =
                    Area { x: rounded(0), y: rounded(1), width: rounded(2), height: rounded(3) };
                pending.crop = Some(crop).filter(|it| it.width > 0);
            }
            "set_destination" => {
                pending.stretch = Some((request.int(0), request.int(1))).filter(|it| it.0 > 0);
            }
            _ => {
                (pending.crop, pending.stretch) = (None, None);
                self.extended.remove(&request.object);
            }
        }
        Some(())
    }

    fn change_subsurface(&mut self, name: &str, request: &Named) -> Option<()> {
        let id = *self.extended.get(&request.object)?;
        let (parent, place) = self.all.get_mut(&id)?.parent.as_mut()?;
        match name {
            "set_position" => *place = (request.int(0), request.int(1)),
            "place_above" | "place_below" => {
                let parent = *parent;
                let stack = &mut self.all.get_mut(&parent)?.stack;
                stack.retain(|it| *it != id);
                let sibling = stack.iter().position(|it| *it == request.word(0));
                let index = sibling.map(|it| it + usize::from(name == "place_above"));
                stack.insert(index.unwrap_or(stack.len()), id);
            }
            "destroy" => {
                self.extended.remove(&request.object);
                self.leave_parent(id);
            }
            _ => {}
        }
        Some(())
    }

    fn leave_parent(&mut self, id: Id) -> Option<()> {
        let (parent, _) = self.all.get_mut(&id)?.parent.take()?;
        self.all.get_mut(&parent).map(|parent| parent.stack.retain(|it| *it != id))
    }

    fn remove(&mut self, id: Id) {
        self.leave_parent(id);
        self.extended.retain(|_, surface| *surface != id);
        for child in self.all.remove(&id).map(|it| it.stack).unwrap_or_default() {
            self.all.get_mut(&child).map(|child| child.parent.take());
        }
    }
}
