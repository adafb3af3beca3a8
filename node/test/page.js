import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./stage.js";

/** The one block of code in a guide that holds `words`. */
export function example(words, guide = "node.md") {
  const page = readFileSync(join(ROOT, "docs/guides", guide), "utf8");
  const blocks = [...page.matchAll(/^```\w+\n(.*?)^```$/gms)].map(([, code]) => code).filter((code) => code.includes(words));
  assert.equal(blocks.length, 1, `${guide} has ${blocks.length} examples with ${words}`);
  return blocks[0];
}
