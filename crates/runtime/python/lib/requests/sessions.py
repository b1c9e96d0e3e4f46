"""A session, which makes a request out of its own settings and those of a call."""

from json import dumps
from urllib.parse import urlencode

from .adapters import BaseAdapter, HTTPAdapter
from .auth import HTTPBasicAuth
from .exceptions import InvalidSchema, InvalidURL, MissingSchema
from .models import PreparedRequest, Response
from .structures import CaseInsensitiveDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

_USUAL_ADAPTER = HTTPAdapter()


class Session:
    auth: Any = None
    cert: object = None
    stream = False
    verify = trust_env = True
    max_redirects = 30

    def __init__(self) -> None:
        self.headers = CaseInsensitiveDict({"User-Agent": "python-requests", "Accept": "*/*"})
        self.params: dict[str, object] = {}
        self.cookies: dict[str, str] = {}
        self.proxies: dict[str, str] = {}
        self.hooks: dict[str, Any] = {"response": []}
        self.adapters: dict[str, BaseAdapter] = {
            "https://": _USUAL_ADAPTER,
            "http://": _USUAL_ADAPTER,
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        for adapter in self.adapters.values():
            adapter.close()

    def mount(self, prefix: str, adapter: BaseAdapter) -> None:
        self.adapters[prefix] = adapter

    def get_adapter(self, url: str) -> BaseAdapter:
        fitting = [prefix for prefix in self.adapters if url.lower().startswith(prefix.lower())]
        if not fitting:
            raise InvalidSchema(f"No connection adapters were found for {url!r}")
        return self.adapters[max(fitting, key=len)]

    def send(self, request: PreparedRequest, **options: Any) -> Response:
        return self.get_adapter(request.url).send(request, **options)

    def request(
        self,
        method: str,
        url: object,
        params: Any = None,
        data: Any = None,
        headers: Any = None,
        cookies: object = None,
        files: object = None,
        auth: Any = None,
        timeout: object = None,
        allow_redirects: bool = True,
        proxies: object = None,
        hooks: Any = None,
        stream: bool | None = None,
        verify: object = None,
        cert: object = None,
        json: object = None,
    ) -> Response:
        request = PreparedRequest()
        request.method = method.upper()
        request.url = _address(str(url).lstrip(), _query(self.params, params))
        request.headers = CaseInsensitiveDict(self.headers)
        if headers:
            request.headers.update(headers)
        if not data and json is not None:
            request.body = dumps(json).encode()
            request.headers.setdefault("Content-Type", "application/json")
        else:
            request.body = urlencode(data, doseq=True) if isinstance(data, dict) else data
        if signer := auth or self.auth:
            request = (HTTPBasicAuth(*signer) if isinstance(signer, tuple) else signer)(request)
        options = {"stream": stream, "verify": verify, "cert": cert, "proxies": proxies}
        response = self.send(request, timeout=timeout, **options)
        listeners = (hooks or self.hooks).get("response", ())
        for listener in [listeners] if callable(listeners) else listeners:
            replacement = listener(response, timeout=timeout, **options)
            response = response if replacement is None else replacement
        return response

    def get(self, url: str, **kwargs: Any) -> Response:
        return self.request("GET", url, **kwargs)

    def options(self, url: str, **kwargs: Any) -> Response:
        return self.request("OPTIONS", url, **kwargs)

    def head(self, url: str, **kwargs: Any) -> Response:
        return self.request("HEAD", url, **kwargs)

    def post(self, url: str, data: object = None, json: object = None, **kwargs: Any) -> Response:
        return self.request("POST", url, data=data, json=json, **kwargs)

    def put(self, url: str, data: object = None, **kwargs: Any) -> Response:
        return self.request("PUT", url, data=data, **kwargs)

    def patch(self, url: str, data: object = None, **kwargs: Any) -> Response:
        return self.request("PATCH", url, data=data, **kwargs)

    def delete(self, url: str, **kwargs: Any) -> Response:
        return self.request("DELETE", url, **kwargs)


def _query(usual: dict[str, object], given: Any) -> str:
    if isinstance(given, str):
        return given
    pairs = {**usual, **given}.items() if isinstance(given, dict) else given or usual.items()
    kept = [(name, value) for name, value in pairs if value is not None]
    return urlencode(kept, doseq=True) if kept else ""


def _address(url: str, query: str) -> str:
    scheme, mark, rest = url.partition("://")
    if not mark:
        hint = f"Perhaps you meant https://{url}?"
        raise MissingSchema(f"Invalid URL {url!r}: No scheme supplied. {hint}")
    place, _, own_query = rest.partition("?")
    host, _, path = place.partition("/")
    if not host:
        raise InvalidURL(f"Invalid URL {url!r}: No host supplied")
    whole = f"{own_query}&{query}" if own_query and query else own_query or query
    return f"{scheme}://{host}/{path}" + (f"?{whole}" if whole else "")
