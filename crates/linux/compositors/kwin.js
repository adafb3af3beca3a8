// Runs inside KWin 5.27 or 6, and does what the host at the bus name `HOST` asks.
// KWin's engine knows ES2016 and no more.

const IS_SIX = "stackingOrder" in workspace;
// KWin gives up on a call after 25 s.
const RENEWAL_MS = 20000;
// A host that takes longer to ask for a held window has stopped.
const HOLD_LIMIT_MS = 3000;
// KWin allows 25 workspaces.
const SPACE_IDS_PER_DISPLAY = 100;

const box = (area) => ({
  x: Math.round(area.x),
  y: Math.round(area.y),
  width: Math.round(area.width),
  height: Math.round(area.height),
});

function overlap(one, other) {
  const x = Math.max(one.x, other.x);
  const y = Math.max(one.y, other.y);
  const width = Math.min(one.x + one.width, other.x + other.width) - x;
  const height = Math.min(one.y + one.height, other.y + other.height) - y;
  return { x, y, width, height };
}

const handleOf = (window) => String(window.internalId);
// The first 48 bits, which JSON holds exactly.
const idOf = (window) => parseInt(handleOf(window).replace(/[^0-9a-f]/g, "").slice(0, 12), 16);
const list = (items) => Array.prototype.slice.call(items);
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const desktops = () => (IS_SIX ? list(workspace.desktops) : []);

const isX11Window = (window) => /X11|Xwayland/.test(String(window));

// A host's overlay, which is drawn through the layer shell.
const isOverlay = (window) => window.utility && !window.moveable && !isX11Window(window);

// KWin 5 stacks such a surface by its type and not by its layer, so a window that is raised would cover it.
if (!IS_SIX) {
  workspace.clientAdded.connect((window) => {
    if (isOverlay(window)) window.keepAbove = true;
  });
}

function frontFirst() {
  const all = list(IS_SIX ? workspace.windowList() : workspace.clientList());
  const isThere = (window) => !window.deleted && !window.outline && !window.dndIcon && !isOverlay(window);
  return all.filter(isThere).sort((one, other) => other.stackingOrder - one.stackingOrder);
}

function kindOf(window) {
  if (window.tooltip || window.notification || window.criticalNotification || window.onScreenDisplay) return "overlay";
  if (window.popupWindow || window.appletPopup) return "popup";
  if (window.desktopWindow) return "wallpaper";
  if (window.dock) return "panel";
  // A surface of the layer shell, or one of KWin's own.
  if ((window.pid <= 0 && !isX11Window(window)) || !(window.closeable || window.moveable || window.fullScreen)) return "overlay";
  if (window.splash) return "splash";
  return window.dialog ? "dialog" : "normal";
}

// Workspaces count from 1. A window on several counts as on the current one, if it is.
function spacesOf(window) {
  if (window.onAllDesktops) return [];
  return IS_SIX ? list(window.desktops).map((it) => it.x11DesktopNumber) : list(window.x11DesktopIds);
}

// From KWin 6.7 on, each display may show a workspace of its own.
const hasSpacesPerDisplay = () => options.perOutputVirtualDesktops === true;
const screens = () => (IS_SIX ? list(workspace.screenOrder || workspace.screens) : upTo(workspace.numScreens));
const desktopOn = (screen) => (hasSpacesPerDisplay() && screen ? workspace.currentDesktopForScreen(screen) : workspace.currentDesktop);
const currentOn = (screen) => (IS_SIX ? desktopOn(screen).x11DesktopNumber : workspace.currentDesktop);
const spaceId = (number, display) => number + (hasSpacesPerDisplay() ? Math.max(display, 0) * SPACE_IDS_PER_DISPLAY : 0);

function allSpaces() {
  const names = IS_SIX ? desktops().map((it) => it.name) : upTo(workspace.desktops).map((it) => workspace.desktopName(it + 1));
  const on = (screen, display) =>
    names.map((name, index) => ({ id: spaceId(index + 1, display), name, is_current: index + 1 === currentOn(screen), display }));
  return hasSpacesPerDisplay() ? [].concat(...screens().map(on)) : on(null, null);
}

function showSpace(id) {
  const desktop = IS_SIX ? desktops()[(id % SPACE_IDS_PER_DISPLAY) - 1] : id;
  if (hasSpacesPerDisplay()) workspace.setCurrentDesktopForScreen(desktop, screens()[Math.floor(id / SPACE_IDS_PER_DISPLAY)]);
  else workspace.currentDesktop = desktop;
}

function describe(window) {
  const current = currentOn(window.output);
  const frame = box(window.frameGeometry);
  const area = box(workspace.clientArea(KWin.MaximizeArea, window));
  const spaces = spacesOf(window);
  const activities = list(window.activities);
  const isHere = spaces.length === 0 || spaces.includes(current);
  const isX11 = isX11Window(window);
  return {
    id: idOf(window),
    handle: handleOf(window),
    pid: Math.max(window.pid, 0),
    kind: kindOf(window),
    // KWin 5 numbers windows of the same title.
    title: IS_SIX ? window.captionNormal : window.caption.replace(/ <\d+>\u200e$/, ""),
    class: String(window.resourceClass),
    instance: isX11 ? String(window.resourceName) : "",
    role: String(window.windowRole),
    // The frame has KWin's decorations, and the buffer the app's shadows.
    bounds: box(IS_SIX ? window.clientGeometry : overlap(window.frameGeometry, window.bufferGeometry)),
    buffer: box(window.bufferGeometry),
    frame,
    parent: window.transientFor ? idOf(window.transientFor) : null,
    space: spaces.length === 0 ? null : spaceId(isHere ? current : spaces[0], screens().indexOf(window.output)),
    is_x11: isX11,
    is_modal: window.modal,
    is_minimized: window.minimized || window.hidden,
    is_elsewhere: !isHere || (activities.length > 0 && !activities.includes(workspace.currentActivity)),
    is_focused: window.active,
    is_maximized: IS_SIX && "maximizeMode" in window ? window.maximizeMode === 3 : JSON.stringify(frame) === JSON.stringify(area),
    is_fullscreen: window.fullScreen,
  };
}

function scene() {
  const area = (kind, screen) => box(workspace.clientArea(kind, screen, desktopOn(screen)));
  const pointer = workspace.cursorPos;
  return {
    surfaces: frontFirst().map(describe),
    displays: screens().map((it) => ({ bounds: area(KWin.ScreenArea, it), visible_bounds: area(KWin.MaximizeArea, it) })),
    spaces: allSpaces(),
    pointer: { x: pointer.x, y: pointer.y },
    // KWin's own locker tells of itself on the session bus.
    is_locked: false,
    is_grabbed: IS_SIX && ["overview", "windowview", "tileseditor"].some((it) => workspace.isEffectActive(it)),
  };
}

const heldKeys = new Set();

const ACTIVE = IS_SIX ? "activeWindow" : "activeClient";
// A launcher, or the surface with which a host probes the seat, cannot be moved.
const isOrdinary = (window) => window && (window.moveable || window.fullScreen) && ["normal", "dialog"].includes(kindOf(window));
let lastActive = null;
// The windows that may have the focus. Null while any may.
let admitted = null;
// Those that were kept from it, and that the host has not asked for yet.
let held = [];

const holdLimit = new QTimer();
holdLimit.interval = HOLD_LIMIT_MS;
holdLimit.singleShot = true;
holdLimit.timeout.connect(() => {
  const newest = frontFirst().find((it) => held.includes(idOf(it)));
  if (!newest) return;
  REQUESTS.holdFocus(false);
  workspace[ACTIVE] = newest;
});

// KWin handles no key between a window's activation and this, so none reaches a window that is held.
workspace[IS_SIX ? "windowActivated" : "clientActivated"].connect((window) => {
  if (isOrdinary(window)) {
    const isNew = admitted && !admitted.has(idOf(window));
    const theirs = isNew && frontFirst().find((it) => idOf(it) === lastActive && !it.minimized);
    if (isNew) admitted.add(idOf(window));
    if (theirs) {
      held.push(idOf(window));
      holdLimit.start();
      workspace[ACTIVE] = theirs;
    } else {
      lastActive = idOf(window);
    }
  }
  call("Changed", "", () => {});
});

const REQUESTS = {
  scene,
  focus(_, window) {
    if (admitted) admitted.add(idOf(window));
    workspace[ACTIVE] = window;
  },
  holdFocus(isOn) {
    admitted = isOn ? new Set(frontFirst().map(idOf)) : null;
    held = [];
    lastActive = isOrdinary(workspace[ACTIVE]) ? idOf(workspace[ACTIVE]) : null;
  },
  takeHeld: () => held.splice(0),
  minimize: (_, window) => void (window.minimized = true),
  restore: (_, window) => void (window.minimized = false),
  maximize: (_, window) => window.setMaximize(true, true),
  fullscreen: (to, window) => void (window.fullScreen = to),
  close: (_, window) => window.closeWindow(),
  place(to, window) {
    const frame = box(window.frameGeometry);
    window.setMaximize(false, false);
    window.frameGeometry = Object.assign(frame, to);
  },
  showSpace,
  holdKey(keys) {
    if (heldKeys.has(keys)) return;
    heldKeys.add(keys);
    // KWin keeps the keys that it first saw under a name, so the name has them.
    registerShortcut(`Desktop Tools ${keys}`, "Pause Desktop Tools", keys, () => call("Pressed", keys, () => {}));
  },
};

function perform(request) {
  try {
    const window = frontFirst().find((it) => idOf(it) === request.id);
    if ("id" in request && !window) return { Err: "the window has closed" };
    const result = REQUESTS[request.do](request.to, window);
    return { Ok: result === undefined ? null : result };
  } catch (error) {
    return { Err: String(error) };
  }
}

function call(method, text, then) {
  callDBus(HOST, "/", "org.desktoptools.Host", method, text, then);
}

let hostHasAnswered = true;

function offer(answer) {
  call("Next", answer, (request) => {
    hostHasAnswered = true;
    if (request) offer(JSON.stringify(perform(JSON.parse(request))));
  });
}

const renewal = new QTimer();
renewal.interval = RENEWAL_MS;
renewal.timeout.connect(() => {
  if (!hostHasAnswered) {
    callDBus("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting", "unloadScript", `desktop-tools${HOST}`);
  }
  hostHasAnswered = false;
  offer("");
});
renewal.start();
offer("ready");
