// Shows a timeline. All text goes in through `element`, as text nodes, and never as markup.
/* exported apply, byId */
"use strict";

const SIGNS = { completed: "✓", skipped: "–", running: "…", unknown: "?", interrupted: "?" };
const FINE = ["completed", "skipped", "running"];
const ENDINGS = { unmet: "not met", crashed: "completed, and the app failed", interrupted: "unknown, since it never ended" };
const MOST_CHANGED_LINES = 200;

const timeline = { entries: [], looks: [], pictures: new Map(), notes: [], rows: [], selected: -1, isLive: false };

function byId(id) {
  return document.getElementById(id);
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.flat().filter((child) => child));
  return made;
}

function endingOf({ end }) {
  if (!end) return timeline.isLive ? "running" : "interrupted";
  return end.ending === "completed" && (end.app_exit?.signal || end.app_exit?.status) ? "crashed" : end.ending;
}

/** The call in few words, with the names that stand for its ids. */
function describe({ start, end }) {
  const given = end?.replay?.step.tool === start.tool ? end.replay.step : ((end ?? start).arguments ?? {});
  const words = (value) => {
    if (value === null) return "(not recorded)";
    return typeof value === "object" ? Object.values(value).map(words).join(" ") : String(value);
  };
  const isMinor = (name) => ["tool", "on", "pid", "window", "target", "env", "cwd", "timeout_ms", "screenshot"].includes(name);
  const part = ([name, value]) => {
    if (typeof value === "boolean") return value ? name : "";
    if (["within", "nth"].includes(name)) return `${name} ${value}`;
    return name === "text" && value !== null ? JSON.stringify(value) : words(value);
  };
  const parts = Object.entries(given).filter(([name]) => !isMinor(name)).map(part);
  return [start.tool, ...(parts.length ? parts : [given.on ?? ""])].join(" ").slice(0, 300);
}

function duration(ms) {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

function rowParts(entry, index) {
  const ending = endingOf(entry);
  const sign = element("span", `sign ${ending}`, SIGNS[ending] ?? "✗");
  sign.role = "img";
  sign.ariaLabel = ENDINGS[ending] ?? ending;
  const time = entry.end && element("span", "time", duration(entry.end.duration_ms));
  return [element("span", "number", String(index + 1)), sign, element("span", "what", describe(entry)), time ?? ""];
}

function showRow(index) {
  const entry = timeline.entries[index];
  if (!timeline.rows[index]) {
    const row = element("li", "row");
    Object.assign(row, { id: `step-${index + 1}`, role: "option", ariaSelected: "false", onclick: () => select(index) });
    byId("timeline").append((timeline.rows[index] = row));
  }
  timeline.rows[index].replaceChildren(...rowParts(entry, index));
}

function failures() {
  return timeline.entries.flatMap((entry, index) => (FINE.includes(endingOf(entry)) ? [] : [index]));
}

function showSummary() {
  const failed = failures();
  const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const gaps = new Set(timeline.notes.flatMap(({ note }) => note.reason ?? []));
  byId("summary").replaceChildren(
    `${count(timeline.entries.length, "step")}, `,
    element("strong", failed.length ? "failed" : "completed", failed.length ? count(failed.length, "failure") : "no failure"),
    element("span", "gap", ...[...gaps].map((reason) => ` · ${reason}`)),
  );
  const link = (index) => Object.assign(element("button", "row", rowParts(timeline.entries[index], index)), { onclick: () => select(index) });
  byId("failures").hidden = failed.length === 0;
  byId("failures").querySelector("ol").replaceChildren(...failed.map((index) => element("li", "", link(index))));
}

function figure(caption, look, marks = []) {
  if (!look) return undefined;
  const title = element("figcaption", "", `${caption}: ${look.title || look.app}`);
  const data = timeline.pictures.get(look.picture);
  if (!data) return element("figure", "", title, element("p", "facts", "There is no picture."));
  const image = Object.assign(element("img", ""), { src: `data:image/jpeg;base64,${data}`, alt: `The window, ${caption.toLowerCase()}` });
  const mark = (area) => {
    const made = Object.assign(element("span", area[2] ? "mark" : "mark point"), { role: "img", ariaLabel: "The target" });
    ["left", "top", "width", "height"].forEach((side, at) => (made.style[side] = `${area[at] * 100}%`));
    return made;
  };
  return element("figure", "", title, element("div", "picture", image, marks.map(mark)));
}

function changes(before, after) {
  if (before.window !== after.window) return [`Work goes on in ${JSON.stringify(after.title || after.app)}.`];
  // The focus moves with nearly every action.
  const plain = (line) => line.trim().replace(/ focused$/, "");
  const lines = ({ title, outline }) => new Set([`title ${JSON.stringify(title)}`, ...outline.split("\n").map(plain)]);
  const [was, now] = [lines(before), lines(after)];
  const only = (own, other, kind, sign) =>
    [...own].filter((line) => !other.has(line)).slice(0, MOST_CHANGED_LINES).map((line) => element("span", kind, `${sign} ${line}\n`));
  const all = [...only(was, now, "removed", "−"), ...only(now, was, "added", "+")];
  return all.length ? all : ["No control changed."];
}

function text(...lines) {
  return Object.assign(element("pre", "", ...lines), { tabIndex: 0 });
}

function section(title, lines) {
  return lines?.length ? element("section", "", element("h3", "", title), text(lines)) : undefined;
}

function folded(title, content) {
  return content && element("details", "", element("summary", "", title), text(content));
}

function showStep() {
  const index = timeline.selected;
  const entry = timeline.entries[index];
  if (!entry) return byId("step").replaceChildren(element("p", "facts", timeline.isLive ? "Calls appear here as they are made." : "The trace has no calls."));
  const { start, end, aim } = entry;
  const [ending, before] = [endingOf(entry), timeline.looks[entry.before]];
  const after = entry.after === entry.before ? undefined : timeline.looks[entry.after];
  const evidence = end?.evidence && `evidence: ${end.evidence.replaceAll("_", " ")}`;
  const facts = [evidence, end && duration(end.duration_ms), new Date(start.time_ms).toLocaleString()].filter((fact) => fact);
  const problem = (title, message, more) => element("div", "problem", element("p", "", element("strong", "", title), ` ${message}`), more);
  const printed = timeline.notes.filter((it) => it.entries === index + 1).flatMap(({ note }) => note.text ?? []);
  const given = JSON.stringify((end ?? start).arguments, null, 2);
  byId("step").replaceChildren(
    ...[
      element("h2", "", `${index + 1}. ${describe(entry)}`),
      element("p", "facts", element("strong", ending, ENDINGS[ending] ?? ending), facts.map((fact) => ` · ${fact}`)),
      end?.error && problem(end.error.code, end.error.message, element("p", "facts", end.error.hint)),
      end?.app_exit && problem(end.app_exit.name, end.app_exit.message, end.app_exit.output && text(end.app_exit.output)),
      element("div", "pictures", figure("Before", before, aim?.marks), figure(aim || start.tool === "wait" ? "After" : "Seen", after)),
      before && after && section("What changed", changes(before, after)),
      section("The app printed", printed),
      folded("Outline before", before?.outline),
      folded(before ? "Outline after" : "Outline", after?.outline),
      folded("Arguments", given !== "null" && given),
    ].filter((part) => part),
  );
}

function select(index) {
  const row = timeline.rows[index];
  if (!row) return;
  timeline.rows[timeline.selected]?.setAttribute("aria-selected", "false");
  timeline.selected = index;
  row.ariaSelected = "true";
  row.scrollIntoView({ block: "nearest" });
  byId("timeline").setAttribute("aria-activedescendant", row.id);
  showStep();
}

/** Takes in parts of the timeline. Whoever is at the last step stays at the last. */
function apply(updates) {
  const follows = timeline.selected === timeline.entries.length - 1;
  for (const update of updates) {
    if (update.kind === "picture") timeline.pictures.set(update.name, update.data);
    if (update.kind === "look") timeline.looks[update.index] = update.look;
    if (update.kind === "note") timeline.notes.push(update);
    if (update.note?.text) {
      byId("output").hidden = false;
      byId("output").querySelector("pre").append(update.note.text);
    }
    if (update.kind === "entry") {
      timeline.entries[update.index] = update.entry;
      showRow(update.index);
    }
  }
  showSummary();
  if (follows && timeline.entries.length) select(timeline.entries.length - 1);
  else if (!timeline.entries.length || updates.some((it) => it.kind === "entry" && it.index === timeline.selected)) showStep();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("textarea")) return;
  const [at, last] = [timeline.selected, timeline.entries.length - 1];
  const nextFailure = () => failures().find((index) => index > at) ?? failures()[0];
  const anywhere = { j: () => at + 1, k: () => at - 1, f: nextFailure };
  const inList = {
    arrowdown: () => at + 1,
    arrowup: () => at - 1,
    pagedown: () => Math.min(at + 20, last),
    pageup: () => Math.max(at - 20, 0),
    home: () => 0,
    end: () => last,
  };
  const key = event.key.toLowerCase();
  const move = anywhere[key] ?? (event.target.closest("main") ? undefined : inList[key]);
  if (!move) return;
  event.preventDefault();
  select(move());
});

apply(JSON.parse(byId("updates").textContent));
byId("updates").remove();
select(failures()[0] ?? 0);
byId("timeline").focus();
