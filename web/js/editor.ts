// CodeMirror, behind the few calls that the app needs.

import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  EditorView,
  type ViewUpdate,
  drawSelection,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { type Marks, type Span, marks, offsetOf, setMarks } from "./marks.js";
import { theme } from "./theme.js";

/** The script has none. */
type FileName = string | undefined;
type Listener = (
  event: { edit: { file: FileName; text: string; whole: boolean } } | { cursor: { line: number; column: number } },
) => void;

// The engine counts columns in code points, and CodeMirror in UTF-16 units.
function cursorOf(state: EditorState): { line: number; column: number } {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  return { line: line.number, column: [...line.text.slice(0, head - line.from)].length };
}

/** Whether several lines have taken the place of all that was there, as when a script is pasted. */
function replacesAll({ changes, state }: ViewUpdate): boolean {
  let kept = 0;
  changes.iterGaps((_from, _to, length) => (kept += length));
  return kept === 0 && state.doc.lines > 2;
}

/** Left to itself, Chromium gives the new text the old one's colour in an inline style, which the policy forbids. */
function typeOver({ inputType, data }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  if (inputType !== "insertText" || !data || state.readOnly || state.selection.main.empty) return false;
  view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  /** The files that are not showing, each with its own history, so that Undo never crosses between two. */
  readonly #away = new Map<FileName, { state: EditorState; top: number }>();
  #file: FileName;
  #locksScript = false;

  constructor(host: HTMLElement, source: string, readOnly: boolean, listener: Listener) {
    // In a shadow root CodeMirror adopts its style sheets, so the page's policy can forbid inline ones.
    const root = host.attachShadow({ mode: "open" });
    this.#extensions = [
      marks,
      lineNumbers(),
      history(),
      drawSelection(),
      highlightSpecialChars(),
      indentOnInput(),
      bracketMatching(),
      search({ top: true }),
      indentUnit.of("    "),
      theme,
      readOnly ? EditorState.readOnly.of(true) : [],
      EditorView.contentAttributes.of(() => {
        const name = this.#file === undefined ? "Python script" : `File ${this.#file}`;
        return { "aria-label": readOnly ? name : `${name}. Press Escape, then Tab, to leave.`, tabindex: "0" };
      }),
      // The app handles Mod-Enter and dropped files, wherever they happen.
      keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      keymap.of(readOnly ? [] : [indentWithTab]),
      EditorView.domEventHandlers({
        drop: (event) => Boolean(event.dataTransfer?.files.length),
        beforeinput: typeOver,
      }),
      EditorView.updateListener.of((update) => {
        if (update.transactions.some((each) => each.annotation(Transaction.remote))) return;
        if (update.docChanged) {
          listener({ edit: { file: this.#file, text: update.state.doc.toString(), whole: replacesAll(update) } });
        }
        if (update.selectionSet) listener({ cursor: cursorOf(update.state) });
      }),
    ];
    this.#view = new EditorView({ root, parent: root, state: this.#stateOf(source) });
  }

  #stateOf(doc: string): EditorState {
    const isPython = this.#file?.endsWith(".py") ?? true;
    const lock = this.#locksScript && this.#file === undefined ? EditorState.readOnly.of(true) : [];
    return EditorState.create({ doc, extensions: [this.#extensions, lock, isPython ? pythonLanguage : []] });
  }

  #turnTo(file: FileName, text: string): void {
    const view = this.#view;
    const { state } = view.state.update({ effects: setMarks.of({ lines: [], labels: [] }) });
    this.#away.set(this.#file, { state, top: view.scrollDOM.scrollTop });
    this.#file = file;
    const kept = this.#away.get(file);
    view.setState(kept?.state ?? this.#stateOf(text));
    view.scrollDOM.scrollTo(0, kept?.top ?? 0);
  }

  /** Another script has been opened, and Undo must not lead back to the last. */
  begin(locksScript: boolean): void {
    this.#locksScript = locksScript;
    this.#away.clear();
    this.#view.setState(this.#stateOf(this.#view.state.doc.toString()));
  }

  /**
   * Shows a file. If its text is not as the editor left it, Undo takes that back. A patch is shown where it
   * begins, and gives the editor the keyboard for that Undo.
   */
  load(file: FileName, source: string, isPatch: boolean): void {
    if (file !== this.#file) this.#turnTo(file, source);
    const view = this.#view;
    const { doc } = view.state;
    const text = view.state.toText(source);
    if (doc.eq(text)) return;
    let line = 1;
    const last = isPatch ? Math.min(doc.lines, text.lines) : 1;
    while (line < last && doc.line(line).text === text.line(line).text) line++;
    const { from } = doc.line(line);
    view.dispatch({
      changes: { from, to: doc.length, insert: text.slice(from) },
      selection: { anchor: from },
      annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
    });
    if (!isPatch) return view.scrollDOM.scrollTo(0, 0);
    this.reveal({ line, column: 0 });
    // On a phone that would bring up the keyboard, over the result.
    if (matchMedia("(pointer: fine)").matches) view.focus();
  }

  mark(shown: Marks): void {
    this.#view.dispatch({ effects: setMarks.of(shown) });
  }

  /** Scrolls the editor alone: on a phone, the page must stay on the story. */
  reveal(span: Pick<Span, "line" | "column">): void {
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
