// Types and lists for any runtime. This module loads no other.

import type { DesktopArguments } from "./generated/arguments.js";

export type * from "./generated/arguments.js";
export type * from "./results.js";

/** A tool's name without `desktop_`, and with `-` for `_`. */
export type DesktopOp = keyof DesktopArguments;
export type DesktopReadOp = (typeof DESKTOP_READ_OPS)[number];
export type DesktopListingOp = (typeof DESKTOP_LISTING_OPS)[number];
export type DesktopSnapshotOp = (typeof DESKTOP_SNAPSHOT_OPS)[number];
export type DesktopRole = (typeof DESKTOP_ROLES)[number];
export type DesktopCode = (typeof DESKTOP_CODES)[number];

/** An op with its arguments. */
export type DesktopRequest<Op extends DesktopOp = DesktopOp> = {
  [Each in DesktopOp]: { op: Each } & DesktopArguments[Each];
}[Op];

/** The op that a name stands for, in any spelling that the host takes: `desktop_set_value`, `SetValue`. */
export function desktopOp(name: unknown): DesktopOp | undefined {
  if (typeof name !== "string") return undefined;
  const wanted = foldName(name).replace(/^desktop/, "");
  return DESKTOP_OPS.find((op) => foldName(op) === wanted);
}

/** Whether the request may send input, and so has an outcome. */
export function isDesktopAction(request: { op: string } | string): boolean {
  const op = opOf(request);
  if (op === undefined || lists(DESKTOP_READ_OPS, op)) return false;
  if (typeof request === "string" || !lists(DESKTOP_LISTING_OPS, op)) return true;
  return Object.entries<unknown>(request).some(([name, value]) => name !== "op" && value != null);
}

/** Whether the request is an action that takes no snapshot, as on an app, a window or a menu. */
export function isDesktopManagement(request: { op: string } | string): boolean {
  return isDesktopAction(request) && !lists(DESKTOP_SNAPSHOT_OPS, opOf(request));
}

/** Whether this is one key without modifiers: a character, or a key's name in any letter case. */
export function isDesktopKey(key: unknown): key is string {
  if (typeof key !== "string") return false;
  if (/^[^\p{Cc}\p{Cs}]$/u.test(key)) return true;
  const names = [...DESKTOP_KEYS, ...DESKTOP_SYSTEM_KEYS, ...DESKTOP_KEY_ALIASES];
  return names.some((name) => foldName(name) === foldName(key));
}

/** A name without the letter case, spaces and joiners that vary between writers. */
export function foldName(name: string): string {
  return name.replace(/[\s_-]/g, "").toLowerCase();
}

function opOf(request: { op: string } | string): DesktopOp | undefined {
  return desktopOp(typeof request === "string" ? request : request.op);
}

function lists(ops: readonly DesktopOp[], op: DesktopOp | undefined): boolean {
  return ops.some((listed) => listed === op);
}

// The rest of this file is made from crates/protocol by `UPDATE_TYPES=1 cargo test --test typescript`.

/** Every op. */
export const DESKTOP_OPS = [
  "apps", "windows", "screen", "inspect", "wait", "read", "spaces", "menus", "dialog",
  "menubar-items", "notifications", "clipboard-read", "steps", "launch", "open", "click", "scroll",
  "drag", "type", "insert", "key", "hover", "press", "select", "set-value", "set-cell", "set-cells",
  "element-action", "fill-password", "menu", "dialog-answer", "activate", "hide", "unhide", "quit",
  "focus", "minimize", "restore", "maximize", "fullscreen", "move", "resize", "close",
  "switch-space", "clipboard-write", "menubar-click", "dock", "notification-action", "system-key",
  "input-source",
] as const;

/** The ops that never send input. */
export const DESKTOP_READ_OPS = [
  "apps", "windows", "screen", "inspect", "wait", "read", "spaces", "menus", "dialog",
  "menubar-items", "notifications", "clipboard-read",
] as const;

/** The actions that only list when they get no arguments. */
export const DESKTOP_LISTING_OPS = [
  "dock", "input-source",
] as const;

/** The actions on a snapshot. */
export const DESKTOP_SNAPSHOT_OPS = [
  "click", "scroll", "drag", "type", "insert", "key", "hover", "press", "select", "set-value",
  "set-cell", "set-cells", "element-action", "fill-password",
] as const;

/** The actions that take `expect`. */
export const DESKTOP_EXPECT_OPS = [
  "click", "scroll", "drag", "type", "insert", "key", "hover", "press", "select", "set-value",
  "set-cell", "set-cells", "element-action", "fill-password", "system-key",
] as const;

/** What `until` can be. */
export const DESKTOP_WAIT_CONDITIONS = [
  "window_appears", "window_gone", "dialog_appears", "dialog_gone", "element_appears",
  "element_gone", "text_changes", "text_equals", "text_contains", "app_running", "app_frontmost",
  "app_quit",
] as const;

/** What `element-action` can do. */
export const DESKTOP_ELEMENT_ACTIONS = [
  "AXShowMenu", "AXIncrement", "AXDecrement", "AXConfirm", "AXCancel", "AXPick", "AXRaise",
  "AXScrollToVisible",
] as const;

/** The kinds of click. */
export const DESKTOP_CLICK_KINDS = [
  "single", "double", "right", "middle", "triple",
] as const;

/** On Linux `command` is Control. */
export const DESKTOP_MODIFIERS = [
  "command", "control", "option", "shift", "super",
] as const;

/** The keys that have a name. */
export const DESKTOP_KEYS = [
  "space", "enter", "tab", "escape", "backspace", "delete", "insert", "up", "down", "left", "right",
  "home", "end", "pageup", "pagedown", "help", "menu", "keypaddecimal", "keypadmultiply",
  "keypadplus", "keypadminus", "keypaddivide", "keypadequals", "keypadenter", "keypadclear", "f1",
  "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12", "f13", "f14", "f15", "f16",
  "f17", "f18", "f19", "f20", "keypad0", "keypad1", "keypad2", "keypad3", "keypad4", "keypad5",
  "keypad6", "keypad7", "keypad8", "keypad9",
] as const;

/** The media keys, for `system-key`. */
export const DESKTOP_SYSTEM_KEYS = [
  "play_pause", "next_track", "previous_track", "volume_up", "volume_down", "mute", "brightness_up",
  "brightness_down", "keyboard_brightness_up", "keyboard_brightness_down",
] as const;

/** Other names that keys answer to. */
export const DESKTOP_KEY_ALIASES = [
  "spacebar", "plus", "minus", "comma", "period", "slash", "return", "esc", "del", "forwarddelete",
  "ins", "arrowup", "uparrow", "arrowdown", "downarrow", "arrowleft", "leftarrow", "arrowright",
  "rightarrow", "pgup", "prior", "next", "pgdn", "pgdown", "contextmenu", "kpenter",
] as const;

/** The roles of controls. */
export const DESKTOP_ROLES = [
  "group", "window", "dialog", "alert", "button", "toggleButton", "popUpButton", "comboBox",
  "checkbox", "radioButton", "switch", "link", "textField", "textArea", "staticText", "heading",
  "image", "canvas", "terminal", "document", "webArea", "slider", "stepper", "dateField",
  "progressBar", "scrollArea", "scrollBar", "splitter", "separator", "toolbar", "statusBar",
  "tooltip", "tabGroup", "tab", "menuBar", "menu", "menuItem", "list", "listItem", "tree",
  "treeItem", "table", "row", "cell", "columnHeader", "rowHeader",
] as const;

/** The host's error codes. */
export const DESKTOP_CODES = [
  "INVALID_ARGUMENTS", "UNKNOWN_TOOL", "UNSUPPORTED", "CANCELLED", "TIMEOUT", "SNAPSHOT_UNKNOWN",
  "SNAPSHOT_SPENT", "SNAPSHOT_STALE", "ELEMENT_NOT_FOUND", "ELEMENT_AMBIGUOUS", "ELEMENT_CHANGED",
  "CONTEXT_CHANGED", "ELEMENT_DISABLED", "ELEMENT_OFF_SCREEN", "PIXELS_CHANGED", "FOCUS_CHANGED",
  "BLOCKED_BY_DIALOG", "POINT_OUTSIDE_WINDOW", "TARGET_OCCLUDED", "VALUE_NOT_SETTABLE",
  "SECURE_FIELD_REQUIRES_FILL", "TEXT_NOT_FOUND", "NO_TABLE", "CELL_NOT_EDITABLE",
  "CELL_NOT_IN_SNAPSHOT", "FILL_REFUSED", "EXPECTATION_ALREADY_MET", "APP_NOT_FOUND",
  "APP_NOT_RESPONDING", "WINDOW_NOT_FOUND", "WINDOW_UNAVAILABLE", "TARGET_STALE",
  "TARGET_AMBIGUOUS", "DIALOG_NOT_FOUND", "ITEM_NOT_FOUND", "DISPLAY_NOT_FOUND",
  "NO_ACCESSIBILITY_TREE", "READ_INCOMPLETE", "NO_PICTURE", "OCR_UNAVAILABLE", "FILE_EXISTS",
  "SAVE_FAILED", "CLIPBOARD_RESERVED", "CLIPBOARD_UNREADABLE", "PASTE_UNVERIFIABLE_RECEIVER",
  "PASTE_NAME_EXISTS", "CLIPBOARD_WRITE_FAILED", "LANE_BUSY", "SEAT_BUSY", "FOREGROUND_REQUIRED",
  "PERSON_ACTIVE", "FOCUS_DENIED", "DESKTOP_ACTION_UNVERIFIED", "TYPING_UNVERIFIED",
  "INSERTION_UNVERIFIED", "TOGGLE_UNCHANGED", "CELL_UNVERIFIED", "FILL_UNVERIFIED",
  "CONDITION_NOT_MET", "STEPS_STOPPED", "KEY_SEQUENCE_STOPPED", "MENU_ITEM_NOT_FOUND",
  "LAUNCH_FAILED", "CALLER_NOT_APPROVED", "OBSERVE_ONLY", "APP_NOT_ALLOWED", "PAUSED",
  "SELF_TARGET_REFUSED", "SYSTEM_UI_REFUSED", "SCREEN_LOCKED", "PERMISSION_DENIED",
  "SECURE_INPUT_ACTIVE", "AGENT_NOT_FOUND", "NOT_CONFIRMED", "NO_DISPLAY", "DESKTOP_REQUEST_FAILED",
  "STATE_UNAVAILABLE", "HOST_NOT_RUNNING", "HOST_NOT_SERVING", "HOST_ALREADY_RUNNING", "HOST_BUSY",
  "HOST_FAULT", "DESKTOP_NOT_RUNNING", "HEADLESS_FAILED", "RESULT_TOO_LARGE", "HOST_UNTRUSTED",
  "CLIENT_NOT_ADMITTED", "CLIENT_OUTDATED", "PROTOCOL_MISMATCH", "MALFORMED_REQUEST",
  "REQUEST_TOO_LARGE",
] as const;
