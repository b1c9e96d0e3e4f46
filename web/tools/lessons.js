// Reads web/lessons/*.md, whose form docs/lessons.md describes.

import { readFileSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Marked } from "marked";

const FOLDER = fileURLToPath(new URL("../lessons/", import.meta.url));

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The lines that a fix may not delete, besides those that the lesson marks. */
const ESSENTIAL = /^\s*assert\b|\bThread\(|\.(start|submit|map|gather|run)\(/;

const markdown = new Marked({ renderer: { html: ({ text }) => escaped(text) } });

/**
 * @param {string} file
 * @param {string} text
 */
export function parseLesson(file, text) {
  const [heading, ...tokens] = markdown.lexer(text).filter((token) => token.type !== "space");
  /** @param {string} problem */
  const wrong = (problem) => new Error(`web/lessons/${file}: ${problem}`);
  if (heading?.type !== "heading") throw wrong("it must start with a heading");
  /** @param {string} role */
  const block = (role) => {
    const at = tokens.findIndex((token) => token.type === "code" && token.lang === `python ${role}`);
    if (at < 0) throw wrong(`it has no block that starts \`\`\`python ${role}`);
    return /** @type {import("marked").Tokens.Code} */ (tokens.splice(at, 1)[0]).text + "\n";
  };
  const [marked, answer] = [block("broken"), block("answer")];
  const KEEP = / {2}# keep$/gm;
  const broken = marked.replace(KEEP, "");
  const kept = marked.split("\n").filter((line) => line.endsWith("  # keep") || ESSENTIAL.test(line));
  const keep = kept.map((line) => line.replace(KEEP, ""));
  if (keep.length === 0) throw wrong("its broken script has no assert, no thread and no line that ends in `# keep`");
  const name = file.replace(/^\d+-|\.md$/g, "");
  return { name, title: String(heading.text), html: markdown.parser(tokens), broken, answer, keep };
}

export function readLessons() {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith(".md"));
  return files.sort().map((file) => parseLesson(file, readFileSync(FOLDER + file, "utf8")));
}
