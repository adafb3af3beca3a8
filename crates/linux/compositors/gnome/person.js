// Hearing each input event, and telling the person's from those of any host.
//
// Mutter hands an extension no event that is meant for an app. But each one resets the idle time
// before its window is chosen, and that runs an activity watch while the event is the current one.

import Clutter from "gi://Clutter";
import GLib from "gi://GLib";

import { InputMethodFilter } from "./input_method.js";

// Each event runs this code, so it listens only this long after it was last asked.
const INTEREST_MS = 120000;
const { EventType: Type, ModifierType: Mask } = Clutter;
const SHORTCUT_MODIFIERS = Mask.CONTROL_MASK | Mask.MOD1_MASK | Mask.MOD4_MASK;
const HELD_MODIFIERS = 0xff & ~(Mask.LOCK_MASK | Mask.MOD2_MASK);
const BUTTONS = 0x1f00;

const now = () => GLib.get_monotonic_time() / 1000;

export function seatOf() {
  return (global.stage.context?.get_backend() ?? Clutter.get_default_backend()).get_default_seat();
}

export class Person {
  // `routes` is told of each key before it has a window.
  constructor(routes, inputMethod) {
    this.routes = routes;
    this.monitor = global.backend.get_core_idle_monitor();
    this.watch = 0;
    // The hosts that have a remote desktop session, the devices from before those, and theirs.
    this.senders = new Set();
    this.earlierDevices = new Set();
    this.ourDevices = new Set();
    this.filter = new InputMethodFilter(inputMethod, (event) => this.beforeInputMethod(event));
  }

  end() {
    this.filter.end();
    if (this.watch) this.monitor.remove_watch(this.watch);
    this.watch = 0;
  }

  listen() {
    this.asked = now();
    if (this.watch) return;
    this.lastKey = this.lastPointer = Math.max(now() - this.monitor.get_idletime(), 0);
    this.lastChoice = null;
    this.watchOnce();
  }

  watchOnce() {
    this.watch = this.monitor.add_user_active_watch(() => {
      this.watch = 0;
      if (now() - this.asked < INTEREST_MS) this.watchOnce();
      const event = Clutter.get_current_event();
      if (event) this.hear(event);
    });
  }

  input() {
    this.listen();
    // What is down while a host sends may be that host's.
    const state = this.senders.size > 0 ? 0 : global.get_pointer()[2];
    return {
      last_key: this.lastKey,
      last_pointer: this.lastPointer,
      last_choice: this.lastChoice,
      holds_modifier: (state & HELD_MODIFIERS) !== 0,
      holds_button: (state & BUTTONS) !== 0,
    };
  }

  takeSeat(host) {
    this.listen();
    if (this.senders.size === 0) {
      const devices = seatOf().list_devices();
      this.ourDevices = new Set(devices.filter((it) => this.ourDevices.has(it)));
      this.earlierDevices = new Set(devices);
    }
    this.senders.add(host);
  }

  // Says whether it had the seat.
  leaveSeat(host) {
    return this.senders.delete(host);
  }

  // Ours are virtual, and so is the source of a pointer's jump, if it has any.
  isOurs(device) {
    if (device && this.senders.size > 0 && !this.earlierDevices.has(device) && !device.get_device_node()) {
      this.ourDevices.add(device);
    }
    return !device || this.ourDevices.has(device);
  }

  // Says whether the key is ours. From Shell 45 on, one that IBus consumes resets no idle time.
  beforeInputMethod(event) {
    const device = event.get_source_device();
    if (device && this.isOurs(device)) return true;
    if (this.watch) this.hear(event);
    return false;
  }

  hear(event) {
    const type = event.type();
    const isKey = type === Type.KEY_PRESS || type === Type.KEY_RELEASE;
    if ([Type.IM_COMMIT, Type.IM_DELETE, Type.IM_PREEDIT].includes(type)) return;
    if (this.isOurs(event.get_source_device())) {
      if (type === Type.KEY_PRESS) this.routes.beforeOurKey();
      return;
    }
    this[isKey ? "lastKey" : "lastPointer"] = now();
    if (type === Type.KEY_PRESS) this.routes.beforeTheirKey();
    const isShortcut = isKey && (event.get_state() & SHORTCUT_MODIFIERS) !== 0;
    if (isShortcut || type === Type.BUTTON_PRESS || type === Type.TOUCH_BEGIN) {
      this.lastChoice = now();
      this.routes.followTheirChoice();
    }
  }
}
