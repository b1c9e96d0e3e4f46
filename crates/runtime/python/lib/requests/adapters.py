"""Where a request would leave the process. Here it is answered from the user's replies."""

import _replies

from .exceptions import ReadTimeout
from .models import PreparedRequest, Response
from .structures import CaseInsensitiveDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class BaseAdapter:
    def send(self, request: PreparedRequest, **options: Any) -> Response:
        raise NotImplementedError

    def close(self) -> None:
        """There are no connections."""


class HTTPAdapter(BaseAdapter):
    def __init__(
        self,
        pool_connections: int = 10,
        pool_maxsize: int = 10,
        max_retries: object = 0,
        pool_block: bool = False,
    ) -> None:
        if pool_block:
            _replies.refuse("HTTPAdapter(pool_block=True)", "Limit the requests with a Semaphore.")
        self.max_retries = max_retries

    def send(
        self, request: PreparedRequest, stream: bool = False, timeout: Any = None, **options: Any
    ) -> Response:
        url, patience = request.url, timeout[1] if isinstance(timeout, tuple) else timeout
        reply = _replies.ask(request.method, url, patience)
        if reply is None:
            raise ReadTimeout(f"Read timed out. (read timeout={patience})", request=request)
        response = Response()
        response.status_code, response.reason, headers, response._content = reply[:4]
        response._seconds, response._is_set = reply[4:]
        response.url, response.request, response.encoding = url, request, "utf-8"
        response.headers = CaseInsensitiveDict(headers)
        return response
