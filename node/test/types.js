import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./stage.js";

/** Compiles `source` in a folder where the package is installed, as a strict user's project would. */
export async function assertCompiles(scratch, source) {
  writeFileSync(join(scratch.folder, "use.mts"), source);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  await scratch.run(join(ROOT, "node_modules/.bin/tsc"), [...options, "use.mts"]);
}
