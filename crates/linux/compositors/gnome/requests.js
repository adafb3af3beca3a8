// What the host may ask of the Shell.

import Clutter from "gi://Clutter";
import GLib from "gi://GLib";
import Meta from "gi://Meta";
import Shell from "gi://Shell";

import { KeyRoutes } from "./key_routes.js";
import { Notifications } from "./notifications.js";
import { Overlay } from "./overlay.js";
import { Person, seatOf } from "./person.js";
import { isMaximized, scene, showsMenu, windowOf } from "./scene.js";

const KEEP_DRAWING_MS = 5000;
// The Shell keeps the fourth group of a keymap for the language of its own texts.
const LAYOUTS_IN_A_KEYMAP = 3;

const now = () => global.display.get_current_time_roundtrip();
// Shell 49 takes no directions.
const bothWays = (window) => (window.is_maximized ? [] : [Meta.MaximizeFlags.BOTH]);

export class Requests {
  // `tell` sends a host the signal of that name.
  constructor(shell, tell) {
    this.shell = shell;
    this.routes = new KeyRoutes(shell.Main);
    this.person = new Person(this.routes, shell.Main.inputMethod);
    this.notifications = new Notifications(shell.Main);
    // The hosts that are told when the focus or the order of windows changes.
    this.watchers = new Set();
    const tellWatchers = () => this.watchers.forEach((host) => tell(host, "Changed"));
    this.onChanges = ["notify::focus-window", "restacked"].map((name) => global.display.connect(name, tellWatchers));
    this.overlay = new Overlay(shell.Main);
    // The clone and its timer, for each window that is kept drawing.
    this.clones = new Map();
    // The keys that each host waits for, and the Shell's number for each.
    this.hosts = new Map();
    this.grabs = new Map();
    this.onKey = global.display.connect("accelerator-activated", (_, action) => {
      this.hosts.forEach((keys, host) => this.grabs.get(keys) === action && tell(host, "Pressed"));
    });
  }

  end() {
    [this.onKey, ...this.onChanges].forEach((handler) => global.display.disconnect(handler));
    this.person.end();
    this.routes.end();
    [...this.clones.keys()].forEach((window) => this.dropClone(window));
  }

  forget(host) {
    this.releaseKey(host);
    this.leaveSeat(host);
    this.routes.forget(host);
    this.watchers.delete(host);
    this.overlay.forget(host);
  }

  perform(request, host) {
    const { Main, version } = this.shell;
    const { to } = request;
    const window = "id" in request ? windowOf(request.id) : null;
    const all = {
      version: () => version,
      scene: () => ({ ...scene(Main), has_typed: this.routes.hasTyped }),
      seat: () => this.seat(),
      person: () => this.person.input(),
      takeSeat: () => this.person.takeSeat(host),
      leaveSeat: () => this.leaveSeat(host),
      aim: () => void (this.routes.aim = window),
      guardKeys: () => this.routes.guardKeys(host),
      unguardKeys: () => this.routes.unguardKeys(host),
      holdFocus: () => this.routes.holdFocus(to, host),
      takeHeld: () => this.routes.takeHeld(host),
      admit: () => this.routes.admit(window),
      watchWindows: () => void this.watchers.add(host),
      isShortcut: () => global.display.get_keybinding_action(to.code + 8, to.mask) !== Meta.KeyBindingAction.NONE,
      focus: () => this.focus(window),
      minimize: () => window.minimize(),
      restore: () => window.unminimize(),
      maximize: () => window.maximize(...bothWays(window)),
      fullscreen: () => (to ? window.make_fullscreen() : window.unmake_fullscreen()),
      close: () => window.delete(now()),
      place: () => place(window, to),
      showSpace: () => global.workspace_manager.get_workspace_by_index(to - 1).activate(now()),
      keepDrawing: () => this.keepDrawing(window),
      drawOverlay: () => this.overlay.draw(to, host),
      intercepts: () => intercepts(window, to),
      movePointer: () => seatOf().warp_pointer(to.x, to.y),
      layouts: () => this.layouts(),
      selectLayout: () => void this.sources()[to].activate(true),
      notifications: () => this.notifications.list(),
      closeNotification: () => this.notifications.close(to),
      holdKey: () => this.holdKey(to, host),
    };
    return all[request.do]();
  }

  focus(window) {
    this.routes.beforeFocus(window);
    this.shell.Main.activateWindow(window, now());
  }

  leaveSeat(host) {
    if (this.person.leaveSeat(host)) this.routes.aim = null;
  }

  sources() {
    return Object.values(this.shell.getInputSourceManager().inputSources);
  }

  layouts() {
    const current = this.shell.getInputSourceManager().currentSource;
    const describe = (it) => ({ id: it.id, name: it.displayName, is_layout: it.type === "xkb", is_current: it === current });
    return this.sources().map(describe);
  }

  seat() {
    const [x, y, state] = global.get_pointer();
    const current = this.shell.getInputSourceManager().currentSource;
    const place = [...new Set(this.sources().map((it) => it.xkbId))].indexOf(current?.xkbId);
    return {
      pointer: { x, y },
      state,
      group: Math.max(place, 0) % LAYOUTS_IN_A_KEYMAP,
      has_input_method: current?.type === "ibus" || !this.person.filter.isInPlace,
      time: Math.floor(GLib.get_monotonic_time() / 1000) % 2 ** 32,
      last_press: global.display.get_last_user_time(),
      idle: global.backend.get_core_idle_monitor().get_idletime(),
      has_menu: showsMenu(),
    };
  }

  // A covered window is told to stop drawing, unless there is a clone of it. Says whether this is new.
  keepDrawing(window) {
    const kept = this.clones.get(window);
    if (kept) GLib.source_remove(kept.timer);
    const clone = kept?.clone ?? new Clutter.Clone({ source: window.get_compositor_private(), width: 1, height: 1, opacity: 1 });
    const timer = GLib.timeout_add(GLib.PRIORITY_DEFAULT, KEEP_DRAWING_MS, () => this.dropClone(window));
    this.clones.set(window, { clone, timer });
    if (!kept) this.shell.Main.uiGroup.add_child(clone);
    return !kept;
  }

  dropClone(window) {
    const { clone, timer } = this.clones.get(window);
    GLib.source_remove(timer);
    clone.destroy();
    this.clones.delete(window);
    return GLib.SOURCE_REMOVE;
  }

  holdKey(keys, host) {
    if (!this.grabs.has(keys)) {
      const action = global.display.grab_accelerator(keys, Meta.KeyBindingFlags.NON_MASKABLE);
      if (action === Meta.KeyBindingAction.NONE) return false;
      this.shell.Main.wm.allowKeybinding(Meta.external_binding_name_for_action(action), Shell.ActionMode.ALL);
      this.grabs.set(keys, action);
    }
    this.hosts.set(host, keys);
    return true;
  }

  releaseKey(host) {
    const keys = this.hosts.get(host);
    if (this.hosts.delete(host) && ![...this.hosts.values()].includes(keys)) {
      global.display.ungrab_accelerator(this.grabs.get(keys));
      this.grabs.delete(keys);
    }
  }
}

function place(window, to) {
  const frame = window.get_frame_rect();
  const { x = frame.x, y = frame.y, width = frame.width, height = frame.height } = to;
  if (isMaximized(window)) window.unmaximize(...bothWays(window));
  window.move_resize_frame(true, x, y, width, height);
}

// Whether a click there would miss the window: for the top bar or a notification, for a window that
// the stage has yet to put behind it, or while it is still growing into its place.
function intercepts(window, { x, y }) {
  const own = window.get_compositor_private();
  const hit = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
  const isAtRest = own.scale_x === 1 && own.scale_y === 1 && own.translation_x === 0 && own.translation_y === 0;
  return !(hit && own.contains(hit) && isAtRest);
}
