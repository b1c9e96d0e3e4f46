"""Has urllib answer from the replies that were set."""

import email.message
import io
import urllib.request
import urllib.response
from typing import Any

import _replies


def answer(_: object, __: object, request: urllib.request.Request, **options: Any) -> Any:
    timeout = request.timeout if isinstance(request.timeout, int | float) else None
    reply = _replies.ask(request.get_method(), request.full_url, timeout)
    if reply is None:
        raise TimeoutError("timed out")
    status, phrase, pairs, body = reply[:4]
    headers = email.message.Message()
    for name, value in pairs:
        headers[name] = value
    response = urllib.response.addinfourl(io.BytesIO(body), headers, request.full_url, status)
    vars(response).update(msg=phrase, reason=phrase, getheader=headers.get)
    return response


urllib.request.AbstractHTTPHandler.do_open = answer  # type: ignore[assignment]
