// The editor's looks. Every colour is one of the page's variables, which reach into its shadow root.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const tone = (name: string) => ({ background: `var(--${name}-wash)`, boxShadow: `0 2px 0 var(--${name})` });

const frame = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", color: "var(--ink)", fontSize: "var(--text-code)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.65", fontVariantLigatures: "none" },
  ".cm-content": { padding: "var(--space-3) 0" },
  ".cm-line": { padding: "0 var(--space-4) 0 var(--space-2)" },
  ".cm-cursor": { borderLeft: "2px solid var(--ink)" },
  ".cm-gutters": { background: "var(--card)", color: "var(--faint)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.2em", padding: "0 var(--space-2) 0 0" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--selection)",
  },
  "&.cm-focused .cm-matchingBracket": { background: "none", outline: "1px solid var(--faint)" },
  ".cm-panels": { background: "var(--paper)", color: "var(--ink)", borderColor: "var(--rule)" },
  ".cm-textfield, .cm-button": { background: "var(--card)", border: "1px solid var(--rule)", fontSize: "inherit" },
  ".cm-panel.cm-search [name=close]": { color: "var(--ink)" },
  ".cm-searchMatch": { background: "var(--sync-wash)" },
  ".flags": { width: "1.3em" },
  ".flag": {
    display: "inline-block",
    marginLeft: "0.55em",
    borderLeft: "0.55em solid var(--write)",
    borderBlock: "0.35em solid transparent",
  },
  ".chosen-line": { background: "var(--hover)" },
  ".chosen": { borderRadius: "2px", ...tone("plain") },
  ".chosen.read": tone("read"),
  ".chosen.write": tone("write"),
  ".chosen.sync": tone("sync"),
  ".error-line": { background: "var(--write-wash)" },
  ".label": {
    marginLeft: "var(--space-3)",
    padding: "1px var(--space-2)",
    borderRadius: "var(--radius)",
    font: "600 var(--text-small) var(--sans)",
    background: "var(--plain-wash)",
    color: "var(--ink)",
  },
  ".label.error": { background: "var(--write)", color: "var(--card)" },
  ".label.ready": { background: "var(--ink)", color: "var(--card)" },
  ".label.waiting": { background: "var(--sync-wash)", color: "var(--sync)" },
});

// Blue, red and amber mean read, write and synchronise, so the syntax keeps to other hues.
const syntax = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier], color: "var(--keyword)" },
  { tag: [tags.string, tags.special(tags.string), tags.escape], color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.meta], color: "var(--number)" },
  { tag: tags.comment, color: "var(--dim)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)], fontWeight: "700" },
]);

export const theme = [frame, syntaxHighlighting(syntax)];
