// The windows, displays and workspaces, in the form that the host reads.

import Meta from "gi://Meta";
import Shell from "gi://Shell";

const Type = Meta.WindowType;
const KINDS = new Map([
  [Type.NORMAL, "normal"],
  [Type.UTILITY, "normal"],
  [Type.TOOLBAR, "normal"],
  [Type.SPLASHSCREEN, "splash"],
  [Type.DIALOG, "dialog"],
  [Type.MODAL_DIALOG, "dialog"],
  [Type.DESKTOP, "wallpaper"],
  [Type.DOCK, "panel"],
  [Type.MENU, "popup"],
  [Type.DROPDOWN_MENU, "popup"],
  [Type.POPUP_MENU, "popup"],
  [Type.COMBO, "popup"],
]);

const box = ({ x, y, width, height }) => ({ x, y, width, height });
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

function frontFirst() {
  const actors = global.get_window_actors().filter((actor) => !actor.is_destroyed());
  return global.display.sort_windows_by_stacking(actors.map((actor) => actor.meta_window)).reverse();
}

export function windowOf(id) {
  const window = frontFirst().find((it) => it.get_stable_sequence() === id);
  if (!window) throw new Error("the window has closed");
  return window;
}

// A Wayland window has no size until its app has drawn it.
export const isOpen = (window) => frontFirst().includes(window) && window.get_frame_rect().width > 1;
export const isPopup = (window) => KINDS.get(window.window_type) === "popup";
export const showsMenu = () => frontFirst().some(isPopup);

// The Shell's own dialogs ask for passwords and permissions, but for the one that runs a command.
function isPrompting(Main) {
  for (let actor = global.stage.get_key_focus(); actor; actor = actor.get_parent()) {
    if (actor.has_style_class_name?.("run-dialog")) return false;
  }
  return Main.actionMode === Shell.ActionMode.SYSTEM_MODAL;
}

// Shell 49 renamed it.
export const isMaximized = (window) => window.is_maximized?.() ?? window.get_maximized() === Meta.MaximizeFlags.BOTH;

function describe(window) {
  const frame = window.get_frame_rect();
  const isX11 = window.get_client_type() === Meta.WindowClientType.X11;
  const isHere = window.located_on_workspace(global.workspace_manager.get_active_workspace());
  return {
    id: window.get_stable_sequence(),
    pid: Math.max(window.get_pid(), 0),
    kind: KINDS.get(window.window_type) ?? "overlay",
    title: window.title ?? "",
    class: window.get_wm_class() ?? "",
    instance: window.get_wm_class_instance() ?? "",
    role: window.get_role() ?? "",
    // Only an X11 window can have decorations that are not its own.
    bounds: box(isX11 && window.decorated ? window.frame_rect_to_client_rect(frame) : frame),
    buffer: box(window.get_buffer_rect()),
    frame: box(frame),
    parent: window.get_transient_for()?.get_stable_sequence(),
    space: window.is_on_all_workspaces() ? null : (window.get_workspace()?.index() ?? 0) + 1,
    is_x11: isX11,
    is_modal: window.window_type === Type.MODAL_DIALOG,
    is_minimized: !window.showing_on_its_workspace(),
    is_elsewhere: !isHere,
    is_focused: window.has_focus(),
    is_maximized: isMaximized(window),
    is_fullscreen: window.is_fullscreen(),
  };
}

export function scene(Main) {
  const spaces = global.workspace_manager;
  const primary = global.display.get_primary_monitor();
  const monitors = upTo(global.display.get_n_monitors()).sort((one, other) => (other === primary) - (one === primary));
  const [x, y] = global.get_pointer();
  return {
    surfaces: frontFirst()
      .map(describe)
      .filter((it) => it.bounds.width > 1),
    displays: monitors.map((index) => ({
      name: `Monitor ${index + 1}`,
      bounds: box(global.display.get_monitor_geometry(index)),
      visible_bounds: box(spaces.get_active_workspace().get_work_area_for_monitor(index)),
      scale: global.display.get_monitor_scale(index),
    })),
    spaces: upTo(spaces.n_workspaces).map((index) => ({
      id: index + 1,
      name: Meta.prefs_get_workspace_name(index),
      is_current: index === spaces.get_active_workspace_index(),
    })),
    pointer: { x, y },
    is_locked: Main.sessionMode.isLocked,
    is_grabbed: Main.modalCount > 0,
    is_prompting: isPrompting(Main),
  };
}
