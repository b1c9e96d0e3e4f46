// What the engine answers when the page opens on an example or a lesson, so that it need not wait.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";

/**
 * Each reply, by the text of its request.
 * @param {string} command
 * @returns {Record<string, string>}
 */
export function storedReplies(command) {
  const examples = readdirSync("web/examples").map((name) => readFileSync(`web/examples/${name}`, "utf8"));
  const input = JSON.stringify({ examples, course: readFileSync("web/lessons.toml", "utf8") });
  return JSON.parse(execFileSync(command, ["store"], { input, encoding: "utf8", maxBuffer: 1 << 28 }));
}
