// Moving the focus just before a key is delivered, so that each key reaches the window that it is for.

import GLib from "gi://GLib";

import { isOpen, isPopup } from "./scene.js";

const now = () => global.display.get_current_time_roundtrip();

export class KeyRoutes {
  constructor(Main) {
    this.Main = Main;
    // For each host whose action may take the focus: the person's window, and how often it has asked.
    this.guards = new Map();
    this.hasTyped = false;
    // The window that a host's keys are for, and the one that gave up the focus for such a key.
    this.aim = null;
    this.interrupted = null;
    this.resumption = 0;
    // The hosts that hold the focus, and each new window that gets no keys so far.
    this.holders = new Set();
    this.held = new Map();
    this.onWindow = global.display.connect("window-created", (_, window) => this.hold(window));
  }

  end() {
    global.display.disconnect(this.onWindow);
    this.resume();
  }

  forget(host) {
    this.guards.delete(host);
    this.hasTyped &&= this.guards.size > 0;
    this.holdFocus(false, host);
  }

  // Says whether there is a window for their keys.
  guardKeys(host) {
    const window = global.display.focus_window;
    if (window) this.guards.set(host, { window, count: (this.guards.get(host)?.count ?? 0) + 1 });
    this.hasTyped = false;
    return window !== null;
  }

  unguardKeys(host) {
    const guard = this.guards.get(host);
    if (guard && --guard.count === 0) this.guards.delete(host);
    this.hasTyped &&= this.guards.size > 0;
  }

  holdFocus(isOn, host) {
    this.holders[isOn ? "add" : "delete"](host);
    if (this.holders.size === 0) this.held.clear();
  }

  hold(window) {
    const active = global.display.focus_window;
    if (this.holders.size > 0 && active) {
      this.held.set(window, { theirs: this.held.get(active)?.theirs ?? active, toldTo: new Set(), wasLeft: false });
    }
  }

  // A window that the host cannot list yet is given later.
  takeHeld(host) {
    const due = [...this.held].filter(([window, it]) => !it.toldTo.has(host) && isOpen(window));
    due.forEach(([, it]) => it.toldTo.add(host));
    return due.map(([window]) => window.get_stable_sequence());
  }

  admit(window) {
    if (this.held.get(window)?.wasLeft) window.activate(now());
    this.held.delete(window);
  }

  // A host is about to move the focus away from where they last put it.
  beforeFocus(window) {
    this.guards.forEach((guard) => (guard.window ??= global.display.focus_window));
    this.held.delete(window);
  }

  // After a click or a shortcut of theirs, the focus is where they want it.
  followTheirChoice() {
    this.guards.forEach((guard) => (guard.window = null));
    this.held.clear();
  }

  beforeTheirKey() {
    this.resume();
    this.hasTyped = this.guards.size > 0;
    const active = global.display.focus_window;
    const held = active && !isPopup(active) ? this.held.get(active) : null;
    const theirs = [...this.guards.values()][0]?.window ?? held?.theirs;
    if (!theirs || theirs === active || !isOpen(theirs) || this.Main.modalCount > 0) return;
    if (held) held.wasLeft = true;
    theirs.activate(now());
  }

  beforeOurKey() {
    const { aim } = this;
    const active = global.display.focus_window;
    if (!aim || !active || active === aim || !isOpen(aim) || aim.is_ancestor_of_transient(active)) return;
    aim.focus(now());
    this.interrupted = active;
    this.resumption ||= GLib.idle_add(GLib.PRIORITY_HIGH, () => this.resume());
  }

  resume() {
    if (this.resumption) GLib.source_remove(this.resumption);
    if (this.interrupted && isOpen(this.interrupted)) this.interrupted.focus(now());
    this.interrupted = null;
    this.resumption = 0;
    return GLib.SOURCE_REMOVE;
  }
}
