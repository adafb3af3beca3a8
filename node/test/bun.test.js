import assert from "node:assert/strict";
import { test } from "node:test";

import { BUN, ROOT, Scratch } from "./stage.js";

test("the client's tests pass on Bun", async (t) => {
  const env = { CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR };
  const words = ["test", "--timeout=120000", "./node/test/client.test.js"];
  const { errors } = await new Scratch(t).run(BUN, words, { cwd: ROOT, env, patience: 600_000 });
  assert.match(errors, /^ *[1-9]\d* pass$/m);
});
