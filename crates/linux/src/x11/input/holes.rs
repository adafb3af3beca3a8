//! One-pixel holes in the input shapes of the windows that cover a target. Nothing shows on screen.

use std::borrow::Cow;

use platform::{Code, Point, Rect};
use x11rb::protocol::shape::{self, GetRectanglesReply, SK, SO};
use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt as _, MapState, Rectangle, Window};

use crate::x11::script::Script;
use crate::x11::server::{Result, Server, fault, relative, to_rect, to_rectangle};
use crate::x11::stack::{Layer, frame_of, layers};
use crate::x11::windows::GeometryQuery;

/// The requests that open holes, and those that close them again.
#[derive(Default)]
pub struct Holes {
    pub open: Script,
    /// Leaves each shape exactly as it was.
    pub close: Script,
}

impl Holes {
    /// Makes way to `target` at each of `points` that lies in it; the first must. To be called
    /// within a server grab.
    pub fn plan(server: &Server, target: Window, points: &[Point]) -> Result<Self> {
        let viewable = server.conn.get_window_attributes(target)?.reply()?.map_state;
        let area =
            GeometryQuery::ask(server, target)?.area()?.filter(|_| viewable == MapState::VIEWABLE);
        let area =
            area.ok_or_else(|| fault(Code::WindowUnavailable, "The window is not shown."))?;
        let (frame, layers) = (frame_of(server, target)?, layers(server)?);
        let mut layers = layers.into_iter().skip_while(|layer| layer.id != frame);
        let reachable = match (layers.next(), points.first()) {
            (Some(own), Some(first)) => area.contains(*first) && takes_input(server, own, *first)?,
            _ => false,
        };
        if !reachable {
            return Err(fault(Code::TargetOccluded, "The window takes no input at that place."));
        }
        let points: Vec<_> = points.iter().copied().filter(|point| area.contains(*point)).collect();
        let mut holes = Self::default();
        for cover in
            layers.filter(|layer| points.iter().any(|point| outer(*layer).contains(*point)))
        {
            holes.pierce(server, cover, &points)?;
        }
        Ok(holes)
    }

    fn pierce(&mut self, server: &Server, cover: Layer, points: &[Point]) -> Result<()> {
        let shape = shape::get_rectangles(&server.conn, cover.id, SK::INPUT)?.reply()?;
        let pixels: Vec<_> = (points.iter())
            .filter(|point| includes(&shape, cover, **point))
            .map(|point| relative(*point, origin(cover)))
            .map(|pixel| to_rectangle(Rect::new(pixel.x, pixel.y, 1, 1)))
            .collect();
        if pixels.is_empty() {
            return Ok(());
        }
        self.open.push(server, combine(SO::SUBTRACT, cover.id, &pixels))?;
        if !is_unset(&shape, cover) {
            return self.close.push(server, combine(SO::UNION, cover.id, &pixels));
        }
        // A shape that is set would no longer follow the window's size.
        let unset = shape::MaskRequest {
            operation: SO::SET,
            destination_kind: SK::INPUT,
            destination_window: cover.id,
            ..Default::default()
        };
        self.close.push(server, unset)
    }
}

fn combine(operation: SO, window: Window, pixels: &[Rectangle]) -> shape::RectanglesRequest<'_> {
    shape::RectanglesRequest {
        operation,
        destination_kind: SK::INPUT,
        ordering: ClipOrdering::UNSORTED,
        destination_window: window,
        x_offset: 0,
        y_offset: 0,
        rectangles: Cow::Borrowed(pixels),
    }
}

fn takes_input(server: &Server, layer: Layer, point: Point) -> Result<bool> {
    let input = shape::get_rectangles(&server.conn, layer.id, SK::INPUT)?;
    let outline = shape::get_rectangles(&server.conn, layer.id, SK::BOUNDING)?;
    Ok(includes(&input.reply()?, layer, point) && includes(&outline.reply()?, layer, point))
}

fn includes(shape: &GetRectanglesReply, layer: Layer, point: Point) -> bool {
    let pixel = relative(point, origin(layer));
    let in_shape = shape.rectangles.iter().any(|part| to_rect(*part).contains(pixel));
    outer(layer).contains(point) && (in_shape || is_unset(shape, layer))
}

/// Whether the window has no shape of its own. For a window without a shape the server makes up
/// this rectangle, which lacks the far borders.
fn is_unset(shape: &GetRectanglesReply, Layer { area, border, .. }: Layer) -> bool {
    let made_up = Rect::new(-border, -border, area.width + border, area.height + border);
    matches!(shape.rectangles[..], [only] if to_rect(only) == made_up)
}

fn origin(layer: Layer) -> Point {
    Point { x: layer.area.x, y: layer.area.y }
}

fn outer(Layer { area, border, .. }: Layer) -> Rect {
    Rect::new(area.x - border, area.y - border, area.width + 2 * border, area.height + 2 * border)
}
