// An empty folder outside the checkout, with the program on PATH.

import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { join } from "node:path";

import { BINARY, ROOT, Scratch } from "./stage.js";

export const LOGIN = ["/usr/bin/python3", join(ROOT, "crates/testkit/fixtures/login.py"), "log"];

export class User extends Scratch {
  constructor(t) {
    // Before the folder goes, which has the desktops' names.
    t.after(() => {
      const run = (...words) => spawnSync(BINARY, ["headless", ...words], { env: this.env, encoding: "utf8" }).stdout;
      for (const line of run("list").split("\n").filter(Boolean)) run("stop", JSON.parse(line).name);
    });
    super(t);
    const bin = join(this.folder, "bin");
    mkdirSync(bin);
    symlinkSync(BINARY, join(bin, "desktop-tools"));
    // Only the system's Python has GTK.
    symlinkSync("/usr/bin/python3", join(bin, "python3"));
    this.env.PATH = `${bin}:${this.env.PATH}`;
    copyFileSync(join(ROOT, "examples/app.py"), join(this.folder, "app.py"));
  }

  async shell(script, options) {
    return (await this.run("sh", ["-ec", script], options)).output;
  }

  async tool(words, options) {
    return (await this.run("desktop-tools", words, options)).output;
  }

  /** The values that `login.py` has logged under that name. */
  logged(name) {
    const path = join(this.folder, "log");
    const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line)).flatMap((event) => (name in event ? [event[name]] : []));
  }
}
