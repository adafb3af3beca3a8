// Pictures as PNG, without the pointer.

import Gio from "gi://Gio";
import GLib from "gi://GLib";
import Shell from "gi://Shell";

import { windowOf } from "./scene.js";

const ANIMATED = ["opacity", "scale-x", "scale-y", "translation-x", "translation-y"];
const ANIMATION_LIMIT_MS = 1500;
const POLL_MS = 10;

Gio._promisify(Shell.Screenshot, "composite_to_stream");
Gio._promisify(Shell.Screenshot.prototype, "screenshot_area");

// A window's own pixels within `area`, however it is covered, or without `id` the screen's.
export async function capture({ id, area }) {
  const stream = Gio.MemoryOutputStream.new_resizable();
  if (id === undefined) {
    await new Shell.Screenshot().screenshot_area(area.x, area.y, area.width, area.height, stream);
  } else {
    for (let waited = 0; isAnimated(windowOf(id)); waited += POLL_MS) {
      if (waited >= ANIMATION_LIMIT_MS) throw new Error("the window is still being animated");
      await new Promise((resolve) => GLib.timeout_add(GLib.PRIORITY_DEFAULT, POLL_MS, resolve));
    }
    const texture = paint(windowOf(id), area).get_texture();
    await Shell.Screenshot.composite_to_stream(texture, 0, 0, -1, -1, 1, null, 0, 0, 1, stream);
  }
  stream.close(null);
  return stream.steal_as_bytes();
}

// Setting one of these ends its animation, so `paint` would leave the window small or faint for good.
function isAnimated(window) {
  return ANIMATED.some((name) => window.get_compositor_private().get_transition(name));
}

function paint(window, area) {
  const actor = window.get_compositor_private();
  // The type of a rectangle differs between versions, so one is borrowed.
  const clip = Object.assign(window.get_frame_rect(), area);
  // One that waits for the overview to close is small and faint. No frame is drawn before these are put back.
  const { opacity, scale_x, scale_y, translation_x, translation_y } = actor;
  Object.assign(actor, { opacity: 255, scale_x: 1, scale_y: 1, translation_x: 0, translation_y: 0 });
  try {
    return actor.paint_to_content(clip);
  } finally {
    Object.assign(actor, { opacity, scale_x, scale_y, translation_x, translation_y });
  }
}
