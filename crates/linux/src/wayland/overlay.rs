//! The overlay as layer-shell surfaces, one for each sprite, with an empty input region.

use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use platform::timing::COMPOSITOR_ANSWER_LIMIT;
use platform::{Canvas, Code, Rect, Result, Sprite, Window, reconcile};
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_compositor::WlCompositor;
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_protocols::wp::viewporter::client::wp_viewport::WpViewport;
use wayland_protocols::wp::viewporter::client::wp_viewporter::WpViewporter;
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_shell_v1::{
    Layer, ZwlrLayerShellV1,
};
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_surface_v1::{
    Anchor, Event, ZwlrLayerSurfaceV1,
};

use super::link::{Inbox, Link, shared_memory};
use super::outputs::Output;
use super::scene::Surface;
use super::{Wayland, silent};

/// KWin takes a surface's window type from its namespace, and animates none of this type. Our
/// script there knows an overlay by it.
const NAMESPACE: &str = "utility";

/// It has a connection of its own, for as long as anything is shown.
pub struct LayerCanvas {
    socket: PathBuf,
    open: Option<(Layers, Vec<(Sprite, LayerSurface)>)>,
}

struct Layers {
    link: Link,
    compositor: WlCompositor,
    shell: ZwlrLayerShellV1,
    memory: WlShm,
    viewporter: WpViewporter,
    outputs: Vec<Output>,
}

struct LayerSurface(ZwlrLayerSurfaceV1, WpViewport, WlSurface, WlBuffer);

impl LayerCanvas {
    pub fn new(socket: &Path) -> Self {
        Self { socket: socket.to_owned(), open: None }
    }
}

impl Canvas for LayerCanvas {
    fn draw(&mut self, sprites: &[Sprite]) -> Result<()> {
        if self.open.is_none() && sprites.is_empty() {
            return Ok(());
        }
        let connect = || Layers::open(&self.socket).map(|layers| (layers, Vec::new()));
        let (mut layers, mut shown) = self.open.take().map_or_else(connect, Ok)?;
        for LayerSurface(layer, viewport, surface, buffer) in
            reconcile(&mut shown, sprites, |it| layers.map(it))?
        {
            layer.destroy();
            viewport.destroy();
            surface.destroy();
            buffer.destroy();
        }
        layers.link.sync()?;
        self.open = (!shown.is_empty()).then_some((layers, shown));
        Ok(())
    }
}

impl Layers {
    fn open(socket: &Path) -> Result<Self> {
        let mut link = Link::open(socket)?;
        Ok(Self {
            compositor: link.bind(4)?,
            shell: link.bind(3)?,
            memory: link.bind(1)?,
            viewporter: link.bind(1)?,
            outputs: link.outputs()?,
            link,
        })
    }

    fn map(&mut self, Sprite { area, picture }: &Sprite) -> Result<LayerSurface> {
        let output = self.outputs.iter().find(|it| it.bounds.contains(area.center()));
        let (output, handle) = (output.ok_or(Code::DisplayNotFound)?, self.link.handle.clone());
        let (surface, inbox) = (self.compositor.create_surface(&handle, ()), Inbox::new());
        let layer = self.shell.get_layer_surface(
            &surface,
            Some(&output.proxy),
            Layer::Overlay,
            NAMESPACE.into(),
            &handle,
            inbox.clone(),
        );
        layer.set_anchor(Anchor::Top | Anchor::Left);
        // The margins then count from the display's edge, and not from a panel's.
        layer.set_exclusive_zone(-1);
        layer.set_margin(area.y - output.bounds.y, 0, 0, area.x - output.bounds.x);
        layer.set_size(area.width.cast_unsigned(), area.height.cast_unsigned());
        let nowhere = self.compositor.create_region(&handle, ());
        surface.set_input_region(Some(&nowhere));
        nowhere.destroy();
        surface.commit();
        let configured =
            self.link.wait_for(Some(COMPOSITOR_ANSWER_LIMIT), || inbox.take().pop())?;
        let Some(Event::Configure { serial, .. }) = configured else { return Err(silent()) };
        layer.ack_configure(serial);

        let (width, height) = (picture.width.cast_signed(), picture.height.cast_signed());
        let file = shared_memory(&picture.bgrx, picture.bgrx.len() as u64)?;
        let pool = self.memory.create_pool(file.as_fd(), 4 * width * height, &handle, ());
        let buffer = pool.create_buffer(0, width, height, 4 * width, Format::Argb8888, &handle, ());
        pool.destroy();
        let viewport = self.viewporter.get_viewport(&surface, &handle, ());
        viewport.set_destination(area.width, area.height);
        surface.attach(Some(&buffer), 0, 0);
        surface.damage_buffer(0, 0, width, height);
        surface.commit();
        Ok(LayerSurface(layer, viewport, surface, buffer))
    }
}

impl Wayland {
    pub(super) fn covers(&self, window: &Window) -> Result<Vec<Rect>> {
        let (scene, surface) = self.find(window)?;
        let is_seen = |it: &Surface| it.is_drawn() && !it.is_held();
        if scene.is_unplaced || scene.is_grabbed || !is_seen(&surface) {
            return Ok(vec![window.bounds]);
        }
        let in_front = scene.surfaces.iter().take_while(|it| it.id != surface.id);
        Ok(in_front.filter(|it| is_seen(it)).map(|it| it.frame).collect())
    }
}
