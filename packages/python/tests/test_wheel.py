import re
import shutil
import socket
import subprocess
import sys
from http.client import HTTPConnection
from importlib import metadata
from pathlib import Path

import pytest
from scripts import RACY

import photofinish

COMMAND = Path(sys.prefix, "bin", "photofinish")


def run(*arguments, command=COMMAND, **options):
    return subprocess.run([command, *arguments], capture_output=True, text=True, **options)


def test_the_installed_package_is_the_one_tested():
    package = Path(photofinish.__file__).parent
    assert package.is_relative_to(sys.prefix)
    assert (package / "py.typed").exists()
    assert run("--version").stdout.split() == ["photofinish", metadata.version("photofinish")]


def test_the_command_checks_a_script_with_no_environment(tmp_path):
    (tmp_path / "racy.py").write_text(RACY)
    for ran in [
        run("check", "racy.py", cwd=tmp_path, env={}),
        run("-m", "photofinish", "check", "racy.py", command=sys.executable, cwd=tmp_path, env={}),
    ]:
        assert ran.returncode == 1
        assert ran.stdout.startswith("Lost update")


def test_the_notices_are_carried():
    notices = {
        file.name: file for file in metadata.files("photofinish") if "licenses" in file.parts
    }
    assert {"LICENSE", "NOTICE.md", "PSF-2.0.txt", "LGPL-3.0.txt", "GPL-3.0.txt"} <= notices.keys()
    assert re.search(r"^clap \d", notices["command.txt"].read_text(), re.MULTILINE)
    assert re.search(r"^@codemirror/view \d", notices["site.txt"].read_text(), re.MULTILINE)


@pytest.fixture
def port():
    with subprocess.Popen([COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            yield int(re.search(rb"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())[1])
        finally:
            server.kill()


def fetch(port, path, method="GET"):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request(method, path)
    with connection.getresponse() as response:
        return response.status, response.getheader("Content-Type"), response.read()


def test_serve_gives_the_site_and_nothing_else(port):
    # A connection that says nothing, as browsers open ahead of need, holds up no other.
    with socket.create_connection(("127.0.0.1", port)):
        status, kind, page = fetch(port, "/?embed")
    assert (status, kind) == (200, "text/html; charset=utf-8")
    assets = re.search(r"assets/\w+", page.decode())[0]
    status, kind, engine = fetch(port, f"/{assets}/engine.wasm")
    assert (status, kind, engine[:4]) == (200, "application/wasm", b"\0asm")
    assert fetch(port, "/missing")[0] == 404
    assert fetch(port, "/../../../pyvenv.cfg")[0] == 404
    assert fetch(port, "/", "POST")[0] == 501


def test_serve_says_when_its_port_is_taken(port):
    ran = run("serve", "--port", str(port))
    assert ran.returncode == 2
    assert f"Port {port} cannot be used" in ran.stderr


def test_site_fills_a_folder_but_overwrites_no_other_site(tmp_path):
    assert run("site", tmp_path / "new").returncode == 0
    written = (tmp_path / "new/embed.js").stat().st_mtime_ns
    assert run("site", tmp_path / "new").returncode == 0
    assert (tmp_path / "new/embed.js").stat().st_mtime_ns == written

    (tmp_path / "index.html").write_text("mine")
    ran = run("site", tmp_path)
    assert (ran.returncode, (tmp_path / "index.html").read_text()) == (2, "mine")
    assert "holds other files" in ran.stderr


def test_the_command_alone_says_where_to_get_the_site(tmp_path):
    (tmp_path / "bin").mkdir()
    alone = shutil.copy(COMMAND, tmp_path / "bin")
    ran = run("serve", command=alone)
    assert ran.returncode == 2
    assert "installed without the playground" in ran.stderr
    site = Path(sys.prefix, "share/photofinish/site")
    assert run("site", tmp_path / "copy", "--from", site, command=alone).returncode == 0
    assert (tmp_path / "copy/index.html").exists()
