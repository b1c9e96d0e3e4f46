"""From a line of CSV to its fields and back. These functions see only values that cannot change."""

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE, QUOTE_STRINGS, QUOTE_NOTNULL = range(6)

# Where in a record the reader is. Between two records it is at `START`.
START, _BEFORE_FIELD, _BARE, _ESCAPE, _ESCAPED_BREAK = range(5)
QUOTED, _QUOTED_ESCAPE, _AFTER_QUOTE, _AFTER_BREAK = range(5, 9)
# It follows the last character of each line.
_END = ""

# The delimiter, quotechar, escapechar, doublequote, skipinitialspace, quoting and strict.
type Rules = tuple[str, str | None, str | None, bool, bool, int, bool]
# A field's text, and whether it was in quotes.
type Field = tuple[str, bool]
# The place, the fields so far, and the one that is unfinished.
type Reading = tuple[int, tuple[Field, ...], Field]

NEW_RECORD: Reading = START, (), ("", False)


class Error(Exception):
    __module__ = "_csv"


def read_line(line: str, reading: Reading, rules: Rules, limit: int) -> Reading:
    delimiter, quote, escape, doubles, skips_spaces, quoting, is_strict = rules
    quote = None if quoting == QUOTE_NONE else quote
    place, earlier, (text, is_quoted) = reading
    fields = list(earlier)
    for letter in (*line, _END):
        is_break = letter in ("\r", "\n", _END)
        if place == _AFTER_BREAK or (place == START and is_break):
            if not is_break:
                raise Error(
                    "new-line character seen in unquoted field - "
                    "do you need to open the file with newline=''?"
                )
            place = _AFTER_BREAK if letter else START
        elif place == _ESCAPE:
            text += letter or "\n"
            place = _ESCAPED_BREAK if letter in ("\r", "\n") else _BARE
        elif place == _QUOTED_ESCAPE:
            text, place = text + (letter or "\n"), QUOTED
        elif place == QUOTED:
            if letter == escape:
                place = _QUOTED_ESCAPE
            elif letter == quote:
                place = _AFTER_QUOTE if doubles else _BARE
            else:
                text += letter
        elif place == _ESCAPED_BREAK and letter == _END:
            continue
        elif place <= _BEFORE_FIELD and letter == quote:
            place, is_quoted = QUOTED, True
        elif place == _AFTER_QUOTE and letter == quote:
            text, place = text + letter, QUOTED
        elif place != _AFTER_QUOTE and letter == escape:
            place = _ESCAPE
        elif place <= _BEFORE_FIELD and letter == " " and skips_spaces:
            place = _BEFORE_FIELD
        elif is_break or letter == delimiter:
            fields.append((text, is_quoted))
            text, is_quoted = "", False
            place = _BEFORE_FIELD if not is_break else _AFTER_BREAK if letter else START
        elif place == _AFTER_QUOTE and is_strict:
            raise Error(f"'{delimiter}' expected after '{quote}'")
        else:
            text, place = text + letter, _BARE
        if len(text) > limit:
            raise Error(f"field larger than field limit ({limit})")
    return place, tuple(fields), (text, is_quoted)


def values(fields: tuple[Field, ...], quoting: int) -> tuple[str | float | None, ...]:
    def value(text: str, is_quoted: bool) -> str | float | None:
        if not is_quoted and not text and quoting in (QUOTE_NOTNULL, QUOTE_STRINGS):
            return None
        if not is_quoted and text and quoting in (QUOTE_NONNUMERIC, QUOTE_STRINGS):
            return float(text)
        return text

    return tuple(value(*field) for field in fields)


def write_line(fields: tuple[tuple[str | None, bool], ...], rules: Rules, ending: str) -> str:
    """Each field is its text, which is None for None, and whether it must be in quotes."""
    delimiter, quote, escape, doubles, skips_spaces, quoting, _ = rules
    special = {delimiter, escape, quote, "\r", "\n", *ending}
    written = []
    for given, is_quoted in fields:
        if not given and (len(fields) == 1 or (delimiter == " " and skips_spaces)):
            quotes_mean_text = given is None and quoting in (QUOTE_STRINGS, QUOTE_NOTNULL)
            if quoting == QUOTE_NONE or quotes_mean_text:
                if len(fields) == 1:
                    raise Error("single empty field record must be quoted")
                raise Error(
                    "empty field must be quoted if delimiter is a space "
                    "and skipinitialspace is true"
                )
            is_quoted = True
        text = ""
        for letter in given or "":
            if letter not in special:
                text += letter
            elif quoting == QUOTE_NONE or letter == escape or (letter == quote and not doubles):
                if escape is None:
                    raise Error("need to escape, but no escapechar set")
                text += escape + letter
            else:
                text, is_quoted = text + letter * (2 if letter == quote else 1), True
        written.append(f"{quote}{text}{quote}" if is_quoted else text)
    return delimiter.join(written) + ending
