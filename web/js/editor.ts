// CodeMirror, behind the few calls that the app needs.

import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, drawSelection, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { type Marks, type Span, marks, offsetOf, setMarks } from "./marks.js";
import { theme } from "./theme.js";

type Listener = (event: { edit: string } | { cursor: { line: number; column: number } }) => void;

// The engine counts columns in code points, and CodeMirror in UTF-16 units.
function cursorOf(state: EditorState): { line: number; column: number } {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  return { line: line.number, column: [...line.text.slice(0, head - line.from)].length };
}

export class Editor {
  readonly #view: EditorView;

  constructor(host: HTMLElement, source: string, readOnly: boolean, listener: Listener) {
    // In a shadow root CodeMirror adopts its style sheets, so the page's policy can forbid inline ones.
    const root = host.attachShadow({ mode: "open" });
    const extensions = [
      marks,
      lineNumbers(),
      history(),
      drawSelection(),
      highlightSpecialChars(),
      indentOnInput(),
      bracketMatching(),
      search({ top: true }),
      indentUnit.of("    "),
      pythonLanguage,
      theme,
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({
        "aria-label": readOnly ? "Python script" : "Python script. Press Escape, then Tab, to leave.",
        tabindex: "0",
      }),
      // The app handles Mod-Enter and dropped files, wherever they happen.
      keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      keymap.of(readOnly ? [] : [indentWithTab]),
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => {
        if (update.transactions.some((each) => each.annotation(Transaction.remote))) return;
        if (update.docChanged) listener({ edit: update.state.doc.toString() });
        if (update.selectionSet) listener({ cursor: cursorOf(update.state) });
      }),
    ];
    this.#view = new EditorView({ root, parent: root, doc: source, extensions });
  }

  /** Replaces the script, in a way that Undo takes back. */
  load(source: string): void {
    const { state } = this.#view;
    if (state.doc.eq(state.toText(source))) return;
    this.#view.dispatch({
      changes: { from: 0, to: state.doc.length, insert: source },
      selection: { anchor: 0 },
      annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
    });
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  mark(shown: Marks): void {
    this.#view.dispatch({ effects: setMarks.of(shown) });
  }

  /** Scrolls the editor alone: on a phone, the page must stay on the story. */
  reveal(span: Span): void {
    const view = this.#view;
    const { top, bottom } = view.lineBlockAt(offsetOf(view.state.doc, span.line, span.column));
    const { scrollTop, clientHeight } = view.scrollDOM;
    const margin = 2 * view.defaultLineHeight;
    if (top < scrollTop || bottom + margin > scrollTop + clientHeight) {
      view.scrollDOM.scrollTo({ top: top - clientHeight / 2 });
    }
  }

  destroy(): void {
    this.#view.destroy();
  }
}
