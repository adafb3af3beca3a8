// Adds the live screen to the page, and the person's mouse and keys while they have taken over.
/* global apply, byId, timeline */

const MOST_PICTURES = 500;
const WHEEL_STEP = 50;
const KEY_NAMES = { " ": "space", ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
const PASSED_KEYS = /^(Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|PageUp|PageDown|F\d+)$/;

const [canvas, keyboard, button] = ["screen", "keyboard", "takeover"].map(byId);
const socket = new WebSocket(`ws://${location.host}/live${location.search}`);
let isTaken = false;
let drawing = Promise.resolve();
const wheel = { x: 0, y: 0 };

function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function showControl(taken, state) {
  const hasChanged = taken !== isTaken;
  isTaken = taken;
  button.textContent = taken ? "Hand back" : "Take over";
  button.disabled = socket.readyState !== WebSocket.OPEN;
  keyboard.disabled = !taken;
  byId("stage").classList.toggle("taken", taken);
  byId("state").textContent = state;
  if (hasChanged) (taken ? keyboard : button).focus();
}

async function draw(file) {
  const picture = await createImageBitmap(file);
  if (canvas.width !== picture.width || canvas.height !== picture.height) Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}

function modifiers(event) {
  const held = { control: event.ctrlKey || event.metaKey, option: event.altKey, shift: event.shiftKey };
  return Object.keys(held).filter((name) => held[name]);
}

function move(event) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const along = (offset, shown, whole) => Math.max(0, Math.min(whole - 1, Math.floor((offset / shown) * whole)));
  send({ kind: "move", x: along(event.clientX - left, width, canvas.width), y: along(event.clientY - top, height, canvas.height) });
}

function whileTaken(target, type, handle) {
  target.addEventListener(type, (event) => isTaken && handle(event), { passive: false });
}

function sendText() {
  if (keyboard.value) send({ kind: "text", text: keyboard.value });
  keyboard.value = "";
}

socket.onmessage = ({ data }) => {
  if (typeof data !== "string") return void (drawing = drawing.then(() => draw(data)));
  const message = JSON.parse(data);
  if (message.kind === "control") {
    const taken = "The agent is paused, and sees nothing. Shift+Escape leaves the screen.";
    return showControl(message.taken, message.error ?? (message.taken ? taken : "The agent is in control."));
  }
  apply(message);
  for (const oldest of [...timeline.pictures.keys()].slice(0, -MOST_PICTURES)) timeline.pictures.delete(oldest);
};
socket.onclose = () => showControl(false, "The connection has ended.");
button.onclick = () => send({ kind: isTaken ? "hand_back" : "take_over" });

whileTaken(canvas, "pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
whileTaken(canvas, "mousemove", move);
whileTaken(canvas, "contextmenu", (event) => event.preventDefault());
for (const [type, down] of [["mousedown", true], ["mouseup", false]]) {
  whileTaken(canvas, type, (event) => {
    event.preventDefault();
    keyboard.focus();
    move(event);
    if (event.button < 3) send({ kind: "button", button: event.button + 1, down, modifiers: modifiers(event) });
  });
}
whileTaken(canvas, "wheel", (event) => {
  event.preventDefault();
  move(event);
  for (const [axis, delta, back] of [["y", event.deltaY, 4], ["x", event.deltaX, 6]]) {
    wheel[axis] += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta : Math.sign(delta) * WHEEL_STEP;
    if (Math.abs(wheel[axis]) < WHEEL_STEP) continue;
    const step = { kind: "button", button: back + Number(wheel[axis] > 0), modifiers: modifiers(event) };
    [true, false].forEach((down) => send({ ...step, down }));
    wheel[axis] = 0;
  }
});

// Text comes by way of the field, so that dead keys, input methods and pasting work as they do elsewhere.
whileTaken(keyboard, "input", (event) => event.isComposing || sendText());
whileTaken(keyboard, "compositionend", sendText);
whileTaken(keyboard, "keydown", (event) => {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (event.isComposing) return;
  if (key === "Escape" && shiftKey) return button.focus();
  const isShortcut = (ctrlKey || metaKey || (altKey && /^\w$/.test(key))) && !event.getModifierState("AltGraph");
  if ((ctrlKey || metaKey) && key.toLowerCase() === "v") return;
  if (!(key in KEY_NAMES || PASSED_KEYS.test(key) || (isShortcut && key.length === 1))) return;
  event.preventDefault();
  send({ kind: "key", key: KEY_NAMES[key] ?? key.toLowerCase(), modifiers: modifiers(event) });
});

document.title = "Desktop Tools, live";
byId("live").hidden = false;
timeline.isLive = true;
apply([]);
