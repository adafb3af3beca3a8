// The entry point for GNOME Shell 45 and later.

import { PACKAGE_VERSION } from "resource:///org/gnome/shell/misc/config.js";
import * as Main from "resource:///org/gnome/shell/ui/main.js";
import { getInputSourceManager } from "resource:///org/gnome/shell/ui/status/keyboard.js";

import { Service } from "./service.js";

export default class {
  constructor(metadata) {
    this.folder = metadata.dir;
  }

  enable() {
    this.service = new Service(this.folder, { Main, getInputSourceManager, version: PACKAGE_VERSION });
  }

  // It also runs on the lock screen, to tell the host that the screen is locked.
  disable() {
    this.service.end();
    this.service = null;
  }
}
