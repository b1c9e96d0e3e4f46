// A teacher's text as HTML. micromark writes HTML in it as text, and drops addresses that could run code.

import { micromark } from "micromark";

/** A picture would tell its host who is reading. */
const WITHOUT_PICTURES = { disable: { null: ["labelStartImage"] } };

export function renderMarkdown(text: string): string {
  const html = micromark(text, { extensions: [WITHOUT_PICTURES] });
  // The page has headings of its own above the text, and a link must not lead away from the reader's work.
  return html.replace(/<(\/?)h[1-6]>/g, "<$1h4>").replaceAll("<a href=", '<a target="_blank" rel="noreferrer" href=');
}
