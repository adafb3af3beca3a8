import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./stage.js";

/** The one block of code in docs/guides/node.md that holds `words`. */
export function example(words) {
  const page = readFileSync(join(ROOT, "docs/guides/node.md"), "utf8");
  const blocks = [...page.matchAll(/^```\w+\n(.*?)^```$/gms)].map(([, code]) => code).filter((code) => code.includes(words));
  assert.equal(blocks.length, 1, `docs/guides/node.md has ${blocks.length} examples with ${words}`);
  return blocks[0];
}
