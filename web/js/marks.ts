// What the result draws on the script: gutter marks, the chosen expression, errors and threads.

import { type Extension, type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, WidgetType, gutter } from "@codemirror/view";

export interface Span {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Marks {
  /** The lines that take part in the finding. */
  lines: number[];
  chosen?: { span: Span; tone: string };
  /** Text to show at the end of a line. */
  labels: { line: number; span?: Span; text: string; kind: string }[];
}

export function offsetOf(doc: Text, number: number, column: number): number {
  const line = doc.line(Math.min(Math.max(number, 1), doc.lines));
  return line.from + [...line.text].slice(0, column).join("").length;
}

class Label extends WidgetType {
  constructor(
    readonly text: string,
    readonly kind: string,
  ) {
    super();
  }

  override eq(other: Label): boolean {
    return other.text === this.text && other.kind === this.kind;
  }

  toDOM(): HTMLElement {
    const label = document.createElement("span");
    label.className = `label ${this.kind}`;
    label.textContent = this.text;
    return label;
  }
}

const flag = new (class extends GutterMarker {
  override toDOM(): HTMLElement {
    const mark = document.createElement("span");
    mark.className = "flag";
    mark.title = "This line takes part in the finding";
    return mark;
  }
})();

function decorate(doc: Text, { chosen, labels }: Marks): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  const highlight = (span: Span, tone: string) => {
    const from = offsetOf(doc, span.line, span.column);
    const to = offsetOf(doc, span.end_line, span.end_column);
    if (from < to) ranges.push(Decoration.mark({ class: `chosen ${tone}` }).range(from, to));
  };
  if (chosen && chosen.span.line > 0) {
    ranges.push(Decoration.line({ class: "chosen-line" }).range(offsetOf(doc, chosen.span.line, 0)));
    highlight(chosen.span, chosen.tone);
  }
  for (const { line, span, text, kind } of labels) {
    if (span && kind === "ready") highlight(span, "plain");
    const { from, to } = doc.lineAt(offsetOf(doc, line, 0));
    if (kind === "error") ranges.push(Decoration.line({ class: "error-line" }).range(from));
    ranges.push(Decoration.widget({ widget: new Label(text, kind), side: 1 }).range(to));
  }
  return Decoration.set(ranges, true);
}

export const setMarks = StateEffect.define<Marks>();

const drawn = StateField.define<{ decorations: DecorationSet; flags: RangeSet<GutterMarker> }>({
  create: () => ({ decorations: Decoration.none, flags: RangeSet.empty }),
  update(old, { effects, changes, newDoc }) {
    const shown = effects.findLast((effect) => effect.is(setMarks))?.value as Marks | undefined;
    if (!shown) return { decorations: old.decorations.map(changes), flags: old.flags.map(changes) };
    const flags = shown.lines.map((line) => flag.range(offsetOf(newDoc, line, 0)));
    return { decorations: decorate(newDoc, shown), flags: RangeSet.of(flags, true) };
  },
  provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
});

export const marks: Extension = [drawn, gutter({ class: "flags", markers: (view) => view.state.field(drawn).flags })];
