import { cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { ROOT } from "./stage.js";

/** With no registry and an empty cache, an install that wanted to build would fail. */
const OFFLINE = { npm_config_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" };

/** A repository of the working tree, so that what is not yet committed is tested too. */
export async function repository(scratch) {
  const cwd = join(scratch.folder, "source");
  cpSync(ROOT, cwd, { recursive: true, filter: (path) => ![".git", "target", "node_modules"].includes(basename(path)) });
  const git = (...words) => scratch.run("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...words], { cwd });
  await git("init", "--quiet");
  await git("add", "--all");
  await git("commit", "--quiet", "--message=Test");
  Object.assign(scratch.env, OFFLINE);
  writeFileSync(join(scratch.folder, "package.json"), "{}");
  return (text) => text.replaceAll("/path/to/desktop-tools", cwd);
}
