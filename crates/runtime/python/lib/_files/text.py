"""The file object for text.

What it has read ahead is kept as bytes, and is decoded as it is handed over. That only suits an
encoding in which a line ends as it does in ASCII.
"""

import _disk

from _boot.refusals import refuse
from _files.base import File, as_size
from _files.errors import as_integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _files.binary import Buffered

_CHUNK = 8192
_MARK = b"\xef\xbb\xbf"
_LONGEST_CHARACTER = 4


class TextIOWrapper(File):
    __module__ = "_io"
    __slots__ = ("_codec", "_newline", "buffer", "encoding", "errors", "line_buffering", "mode")
    _CLOSED = "I/O operation on closed file."
    write_through = False

    def __init__(
        self,
        buffer: Buffered,
        mode: str,
        encoding: str | None,
        errors: str | None,
        newline: str | None,
        line_buffering: bool,
    ) -> None:
        self._share(buffer, buffer._capacity)
        self.buffer, self.mode, self.line_buffering = buffer, mode, line_buffering
        self.encoding = "UTF-8" if encoding in (None, "locale") else encoding
        self.errors, self._newline = errors or "strict", newline
        is_marked = self.encoding.lower().replace("-", "").replace("_", "") == "utf8sig"
        # Empty for UTF-8 with a byte order mark.
        self._codec = "" if is_marked else self.encoding
        if newline not in (None, "", "\n", "\r", "\r\n"):
            raise ValueError(f"illegal newline value: {newline}")
        if "\r\n".encode(self._codec or "utf-8") != b"\r\n":
            refuse(f"A text file in {encoding}", "Open it in binary mode, and decode what is read.")

    name = property(lambda self: self.buffer.name)

    def write(self, text: Any, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if not self._writes:
            self._lacks("not writable")
        translated = str.replace(text, "\n", self._newline or "\n")
        data = translated.encode(self._codec or "utf-8", self.errors)
        _disk.step_in_memory()
        if not self._codec and self._position() == 0:
            data = _MARK + data
        self._checked(_disk.buffer(self._descriptor, data, True, self._capacity))
        if self.line_buffering and ("\n" in translated or "\r" in translated):
            self.flush()
        return len(text)

    def _read_chunk(self, size: int) -> bytes:
        chunk = super()._read_chunk(size)
        is_first = not self._codec and _disk.seek(self._descriptor, 0, 1) == len(chunk)
        return chunk.removeprefix(_MARK) if is_first else chunk

    def _decoded(self, data: bytes) -> str:
        text = data.decode(self._codec or "utf-8", self.errors)
        return text.replace("\r\n", "\n").replace("\r", "\n") if self._newline is None else text

    def _line_end(self, data: bytes, is_all: bool) -> int:
        """This and the next give how many of the bytes to take, or -1 if that takes more."""
        if self._newline:
            at = data.find(self._newline.encode())
            return at + len(self._newline) if at >= 0 else -1
        feed = data.find(b"\n")
        back = data.find(b"\r", 0, feed if feed >= 0 else len(data))
        if back < 0 or back + 1 == feed:
            return feed + 1 or -1
        return back + 1 if is_all or back + 1 < len(data) else -1

    def _characters_end(self, data: bytes, count: int, is_all: bool) -> int:
        codec = self._codec or "utf-8"
        text = data[: (count + 2) * _LONGEST_CHARACTER].decode(codec, "surrogateescape")
        end = count
        if self._newline is None:
            while end < len(text) and (short := count - end + text.count("\r\n", 0, end)):
                end += short
            end += end > 0 and text[end - 1 : end + 1] == "\r\n"
            if end - text.count("\r\n", 0, end) < count:
                return -1
        # The last character may be the start of a longer one, or of a line's ending.
        is_cut = end + _LONGEST_CHARACTER > len(text) and (
            "\udc80" <= text[-1:] <= "\udcff" or text[end - 1 :] == "\r"
        )
        if end > len(text) or (is_cut and not is_all):
            return -1
        return len(text[:end].encode(codec, "surrogateescape"))

    def _read_up_to(self, size: int, is_line: bool) -> str:
        """As in CPython, a thread that reads the file replaces what another has just read ahead."""
        data, is_all = self._begin_reading(), False
        while True:
            end = self._line_end(data, is_all) if is_line else -1
            if size >= 0:
                sooner = self._characters_end(data, size, is_all)
                end = sooner if end < 0 or 0 <= sooner < end else end
            if end >= 0 or is_all:
                end = end if end >= 0 else len(data)
                _disk.set_ahead(self._descriptor, data[end:])
                return self._decoded(data[:end])
            _disk.set_ahead(self._descriptor, b"")
            chunk = self._read_chunk(max(_CHUNK, size - len(data)))
            data, is_all = data + chunk, not chunk

    def read(self, size: int | None = -1, /) -> str:
        if not self._reads:
            self._lacks("not readable")
        size = as_size(size)
        return self._decoded(self._read_rest()) if size < 0 else self._read_up_to(size, False)

    def readline(self, size: int | None = -1, /) -> str:
        if not self._reads:
            self._lacks("not readable")
        return self._read_up_to(as_size(size), True)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        if whence not in (0, 1, 2):
            raise ValueError(f"invalid whence ({whence}, should be 0, 1 or 2)")
        if whence and offset:
            self._lacks(f"can't do nonzero {'cur' if whence == 1 else 'end'}-relative seeks")
        if as_integer(offset) < 0:
            raise ValueError(f"negative seek position {offset}")
        return self._move(as_integer(offset), whence)

    def tell(self) -> int:
        if self._writes:
            self.flush()
        return super().tell()

    def reconfigure(self, **options: object) -> None:
        refuse("reconfigure() of a file", "Give those options to open() in its place.")

    def detach(self) -> None:
        refuse("detach() of a file", "Use its buffer attribute in its place.")

    def __repr__(self) -> str:
        return (
            f"<_io.TextIOWrapper name={self.name!r} mode={self.mode!r} encoding={self.encoding!r}>"
        )
