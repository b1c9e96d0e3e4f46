# expect: safe
# Which worker ran a task decides its file's name, and that is no difference.
import tempfile
from concurrent.futures import ThreadPoolExecutor


def render(page):
    with tempfile.NamedTemporaryFile("w", suffix=".html", delete=False) as out:
        out.write(page)
    return out.name


with ThreadPoolExecutor(2) as pool:
    for name in pool.map(render, ["home", "about"]):
        with open(name) as page:
            print(name, page.read())
