//! sway's tree of outputs, workspaces and containers, as a scene.

use platform::Rect;
use serde::Deserialize;

use crate::wayland::scene::{Scene, Screen, Surface, Workspace};

const SCRATCHPAD: &str = "__i3";

/// An output, workspace, container or window in sway's tree.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SwayNode {
    pub id: u64,
    name: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    rect: Rect,
    window_rect: Rect,
    deco_rect: Rect,
    border: String,
    focused: bool,
    visible: bool,
    sticky: bool,
    fullscreen_mode: u8,
    pid: Option<i64>,
    app_id: Option<String>,
    window: Option<u64>,
    window_properties: X11Properties,
    current_workspace: Option<String>,
    scale: Option<f64>,
    transform: Option<String>,
    nodes: Vec<SwayNode>,
    floating_nodes: Vec<SwayNode>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct X11Properties {
    class: Option<String>,
    instance: Option<String>,
    window_role: Option<String>,
    transient_for: Option<u64>,
}

impl SwayNode {
    pub fn scene(&self) -> Scene {
        let mut scene =
            Scene { is_grabbed: !self.descendants().any(|it| it.focused), ..Scene::default() };
        for output in &self.nodes {
            let is_real = output.name.as_deref() != Some(SCRATCHPAD);
            let is_current = |it: &SwayNode| is_real && it.name == output.current_workspace;
            for space in &output.nodes {
                let place = Surface {
                    space: is_real.then_some(space.id as u32),
                    is_minimized: !is_real,
                    is_elsewhere: is_real && !is_current(space),
                    ..Surface::default()
                };
                for (is_tiled, top) in [(false, &space.floating_nodes), (true, &space.nodes)] {
                    let views = top
                        .iter()
                        .rev()
                        .flat_map(SwayNode::descendants)
                        .filter(|it| it.pid.is_some());
                    scene.surfaces.extend(
                        views.map(|view| view.surface(self, Surface { is_tiled, ..place.clone() })),
                    );
                }
                scene.spaces.extend(place.space.map(|id| Workspace {
                    id,
                    name: space.name.clone().unwrap_or_default(),
                    is_current: is_current(space),
                    display: Some(scene.displays.len()),
                }));
            }
            scene.displays.extend(is_real.then(|| {
                Screen {
                    name: output.name.clone().unwrap_or_default(),
                    bounds: output.rect,
                    visible_bounds: output
                        .nodes
                        .iter()
                        .find(|it| is_current(it))
                        .map_or(output.rect, |it| it.rect),
                    scale: output.scale.unwrap_or(1.0),
                    rotation: output
                        .transform
                        .as_deref()
                        .and_then(|it| it.rsplit('-').next()?.parse().ok())
                        .unwrap_or(0),
                }
            }));
        }
        // A floating window can reach over from another output, and a dialog floats over full screen.
        scene
            .surfaces
            .sort_by_key(|it| (!it.is_drawn(), it.is_tiled || it.is_fullscreen, !it.is_fullscreen));
        scene
    }

    fn surface(&self, root: &SwayNode, place: Surface) -> Surface {
        let (outer, inner, x11) = (self.rect, self.window_rect, &self.window_properties);
        let text = |text: &Option<String>| text.clone().unwrap_or_default();
        let parent =
            x11.transient_for.and_then(|id| root.descendants().find(|it| it.window == Some(id)));
        let title_bar = self.deco_rect.height;
        Surface {
            id: self.id,
            pid: self.pid.and_then(|pid| pid.try_into().ok()).unwrap_or_default(),
            title: text(&self.name),
            class: text(if self.app_id.is_some() { &self.app_id } else { &x11.class }),
            instance: text(&x11.instance),
            role: text(&x11.window_role),
            bounds: Rect { x: outer.x + inner.x, y: self.content_top(place.is_tiled), ..inner },
            frame: Rect { y: outer.y - title_bar, height: outer.height + title_bar, ..outer },
            parent: parent.map(|parent| parent.id),
            space: place.space.filter(|_| !self.sticky),
            is_x11: self.window.is_some(),
            is_tucked_away: !self.visible,
            is_focused: self.focused,
            is_fullscreen: self.fullscreen_mode != 0,
            ..place
        }
    }

    /// The top edge of a window's contents. sway reckons the top from the border on the screen and
    /// all else from the one to come, and a new window has none on the screen. So this goes up from
    /// the bottom edge, which is as thick as the left one, except where a tile hides one of them.
    fn content_top(&self, is_tiled: bool) -> i32 {
        let (outer, inner) = (self.rect, self.window_rect);
        if is_tiled && self.border != "none" {
            return outer.y + inner.y;
        }
        outer.y + outer.height - inner.x - inner.height
    }

    /// This node, and then all below it.
    pub fn descendants(&self) -> Box<dyn Iterator<Item = &SwayNode> + '_> {
        let below = self.nodes.iter().chain(&self.floating_nodes).flat_map(SwayNode::descendants);
        Box::new(std::iter::once(self).chain(below))
    }

    pub fn workspace_name(&self, id: u32) -> Option<&str> {
        self.descendants()
            .find(|it| it.kind == "workspace" && it.id == u64::from(id))?
            .name
            .as_deref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn view(border: &str, rect: [i32; 4], window_rect: [i32; 4]) -> SwayNode {
        let [rect, window_rect] =
            [rect, window_rect].map(|[x, y, width, height]| Rect { x, y, width, height });
        SwayNode { border: border.into(), rect, window_rect, ..SwayNode::default() }
    }

    #[test]
    fn a_new_window_is_where_it_will_be_under_its_title_bar() {
        let content = [2, 0, 640, 480];
        for is_tiled in [false, true] {
            assert_eq!(view("none", [318, 135, 644, 507], content).content_top(is_tiled), 160);
            assert_eq!(view("normal", [318, 160, 644, 482], content).content_top(is_tiled), 160);
        }
    }

    #[test]
    fn a_tile_may_hide_its_side_borders_alone() {
        assert_eq!(view("pixel", [0, 0, 1280, 800], [0, 2, 1280, 796]).content_top(true), 2);
    }
}
