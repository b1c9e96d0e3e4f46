"""The exceptions that scripts catch, with the bases that they have in `requests`."""

# ruff: noqa: N818
import json


class RequestException(OSError):
    def __init__(self, *args: object, request: object = None, response: object = None) -> None:
        super().__init__(*args)
        self.response = response
        self.request = request or getattr(response, "request", None)


class InvalidJSONError(RequestException): ...


class HTTPError(RequestException): ...


class ConnectionError(RequestException): ...


class ProxyError(ConnectionError): ...


class SSLError(ConnectionError): ...


class Timeout(RequestException): ...


class ConnectTimeout(ConnectionError, Timeout): ...


class ReadTimeout(Timeout): ...


class URLRequired(RequestException): ...


class TooManyRedirects(RequestException): ...


class MissingSchema(RequestException, ValueError): ...


class InvalidSchema(RequestException, ValueError): ...


class InvalidURL(RequestException, ValueError): ...


class ChunkedEncodingError(RequestException): ...


class ContentDecodingError(RequestException): ...


class RetryError(RequestException): ...


class JSONDecodeError(InvalidJSONError, json.JSONDecodeError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        found = json.JSONDecodeError(msg, doc, pos)
        vars(self).update(vars(found), request=None, response=None)
        self.args = found.args

    def __str__(self) -> str:
        return str(self.args[0])
