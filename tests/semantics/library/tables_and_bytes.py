import base64
import binascii
import configparser
import csv
import getopt
import hashlib
import hmac
import html
import io
import ipaddress
import itertools
import pickle
import shlex
import struct
from collections import OrderedDict, deque
from dataclasses import dataclass
from html.parser import HTMLParser
from http import HTTPStatus
from urllib.parse import parse_qs, quote, urlencode, urljoin, urlparse


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def read(text, **options):
    return list(csv.reader(io.StringIO(text, newline=""), **options))


def written(rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


DIALECTS = [
    {},
    {"strict": True},
    {"escapechar": "\\"},
    {"escapechar": "\\", "doublequote": False},
    {"escapechar": "\\", "quoting": csv.QUOTE_NONE},
    {"skipinitialspace": True},
    {"quoting": csv.QUOTE_NOTNULL},
]
# Every short text, as one digest for each dialect.
for options in DIALECTS:
    texts = ["".join(it) for size in range(4) for it in itertools.product('a,"\\ \r\n', repeat=size)]
    results = [attempt(read, text, **options) for text in texts]
    results += [attempt(written, [[text], [text, None]], **options) for text in texts[:57]]
    print(options, hashlib.md5(repr(results).encode()).hexdigest())

print(read('name,said\r\nAda,"one, ""two""\nthree"\r\n\r\n,\r\n'))
print(read('1,"2",,3.5\n', quoting=csv.QUOTE_NONNUMERIC))
for quoting in range(6):
    print(repr(attempt(written, [["a b", 1, 2.5, None, "", True]], quoting=quoting)))
print(repr(written([["a;b", "c"]], delimiter=";", lineterminator="\n")))
print(repr(written([["a", "b"]], dialect="excel-tab")), sorted(csv.list_dialects()))
rows = csv.DictReader(["id,total", "1,20", "2"])
print(list(rows), rows.fieldnames, rows.line_num)
out = io.StringIO()
table = csv.DictWriter(out, ["id", "total"])
print(table.writeheader(), table.writerow({"id": 3}), repr(out.getvalue()))
print(csv.Sniffer().sniff("a;b;c\n1;2;3\n").delimiter)
print(attempt(csv.reader, [], delimiter="::"), attempt(csv.reader, [], "none"), sep="\n")
print(attempt(written, [3]), attempt(lambda: list(csv.reader([b"a"]))), sep="\n")

packed = struct.pack(">HhI3sd?", 1, -2, 3, b"abc", 0.5, True)
print(packed.hex(), struct.unpack(">HhI3sd?", packed), struct.calcsize("<3if"))
buffer = bytearray(6)
struct.Struct("<H").pack_into(buffer, -2, 513)
print(buffer, struct.unpack_from("<H", buffer, 4), list(struct.iter_unpack("<H", buffer)))
for call in [(struct.pack, "<2H", 1), (struct.unpack, "<H", b"a"), (struct.unpack_from, "<I", buffer, 4)]:
    print(attempt(*call))

for data in b"", b"a", b"ab", b"abc", bytes(range(250, 256)):
    forms = base64.b64encode(data), base64.urlsafe_b64encode(data), base64.b32encode(data)
    print(*forms, base64.b64decode(forms[0]) == data, binascii.hexlify(data), binascii.crc32(data))
for text in "YQ", "Y", "Y Q==\n", "YWJj=", "é":
    print(attempt(base64.b64decode, text))
print(attempt(base64.b64decode, "Y Q==", validate=True), attempt(binascii.unhexlify, "abc"))
print(hmac.new(b"key", b"text", hashlib.sha256).hexdigest(), hmac.compare_digest("a", "a"))
print(hmac.new(b"key", b"text", "sha1").hexdigest(), hashlib.sha384(b"").hexdigest()[:16])


@dataclass
class Order:
    number: int
    items: list


value = [Order(1, ["tea"]), OrderedDict(a=1.5), deque([1 << 70]), {b"x"}, (None, "é")]
print(pickle.loads(pickle.dumps(value)) == value, pickle.dumps({"a": [1, 2]}, 4))

settings = configparser.ConfigParser()
settings.read_string("[pool]\nworkers = 3\nname = pool of %(workers)s\n")
print(settings.getint("pool", "workers"), settings["pool"]["name"])
print(shlex.split("run 'two words' -v"), getopt.getopt(["-n", "3", "x"], "n:"))
print(urlparse("https://a.test:81/b?c=1#d"), urljoin("https://a.test/b/c", "../d"))
print(quote("a b/é"), urlencode({"q": "a b", "n": [1, 2]}, doseq=True), parse_qs("a=1&a=2"))
print(HTTPStatus(404).phrase, html.escape("<a>"), html.unescape("&eacute;&#65;"))
print([str(host) for host in ipaddress.ip_network("10.0.0.0/30").hosts()])


class Links(HTMLParser):
    def handle_starttag(self, tag, attributes):
        print(tag, attributes)


Links().feed("<p>See <a href='/b'>this</a></p>")
