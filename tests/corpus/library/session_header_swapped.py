# expect: fails
# raises: AssertionError
import threading

import requests

session = requests.Session()


def fetch(user):
    session.headers["X-User"] = user
    response = session.get("https://shop.test/basket")
    assert response.request.headers["X-User"] == user


for user in ("ann", "bob"):
    threading.Thread(target=fetch, args=(user,)).start()
