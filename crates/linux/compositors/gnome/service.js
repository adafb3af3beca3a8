// The object on the session bus. It answers only the programs that `programs.json` lists.

import Gio from "gi://Gio";
import GLib from "gi://GLib";

import { capture } from "./capture.js";
import { Requests } from "./requests.js";

const PATH = "/org/desktoptools/Shell";
const NAME = "org.desktoptools.Shell1";
const INTERFACE = `<node><interface name="${NAME}">
  <method name="Ask"><arg type="s" direction="in"/><arg type="s" direction="out"/></method>
  <method name="Capture"><arg type="s" direction="in"/><arg type="ay" direction="out"/></method>
  <signal name="Started"/>
  <signal name="Pressed"/>
  <signal name="Changed"/>
</interface></node>`;

// The same file has the same id by any path, and a copy or a namesake in a sandbox has another.
function fileId(path) {
  try {
    return Gio.File.new_for_path(path).query_info("id::file", 0, null).get_attribute_string("id::file");
  } catch {
    return null;
  }
}

function pidOf(sender) {
  const daemon = ["org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus"];
  const name = new GLib.Variant("(s)", [sender]);
  return new Promise((resolve, reject) => {
    Gio.DBus.session.call(...daemon, "GetConnectionUnixProcessID", name, null, 0, -1, null, (bus, result) => {
      try {
        resolve(bus.call_finish(result).deepUnpack()[0]);
      } catch (error) {
        reject(error);
      }
    });
  });
}

export class Service {
  constructor(folder, shell) {
    this.folder = folder;
    this.shell = shell;
    // The watch on each admitted connection.
    this.admitted = new Map();
    this.requests = new Requests(shell, (host, signal) => Gio.DBus.session.emit_signal(host, PATH, NAME, signal, null));
    this.object = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
    this.object.export(Gio.DBus.session, PATH);
    this.object.emit_signal("Started", null);
  }

  end() {
    this.object.unexport();
    [...this.admitted.keys()].forEach((host) => this.forget(host));
    this.requests.end();
  }

  AskAsync([text], invocation) {
    this.answer(invocation, (host) => {
      const result = this.requests.perform(JSON.parse(text), host);
      return new GLib.Variant("(s)", [JSON.stringify(result ?? null)]);
    });
  }

  CaptureAsync([text], invocation) {
    this.answer(invocation, async () => {
      this.refuseIfLocked();
      const png = await capture(JSON.parse(text));
      // The picture may have waited for an animation.
      this.refuseIfLocked();
      return GLib.Variant.new_tuple([GLib.Variant.new_from_bytes(new GLib.VariantType("ay"), png, true)]);
    });
  }

  refuseIfLocked() {
    if (this.shell.Main.sessionMode.isLocked) throw new Error("the screen is locked");
  }

  async answer(invocation, work) {
    try {
      const host = invocation.get_sender();
      if (this.admitted.has(host) || (await this.admit(host))) invocation.return_value(await work(host));
      else invocation.return_dbus_error("org.freedesktop.DBus.Error.AccessDenied", "Only Desktop Tools may ask");
    } catch (error) {
      invocation.return_dbus_error("org.freedesktop.DBus.Error.Failed", error.message);
    }
  }

  async admit(host) {
    const running = fileId(`/proc/${await pidOf(host)}/exe`);
    const [, list] = this.folder.get_child("programs.json").load_contents(null);
    if (!running || !JSON.parse(new TextDecoder().decode(list)).map(fileId).includes(running)) return false;
    if (!this.admitted.has(host)) {
      this.admitted.set(host, Gio.bus_watch_name_on_connection(Gio.DBus.session, host, 0, null, () => this.forget(host)));
    }
    return true;
  }

  forget(host) {
    Gio.bus_unwatch_name(this.admitted.get(host));
    this.admitted.delete(host);
    this.requests.forget(host);
  }
}
