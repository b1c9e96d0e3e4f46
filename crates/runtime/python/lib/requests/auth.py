"""What signs a request."""

import binascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .models import PreparedRequest


class AuthBase:
    def __call__(self, request: PreparedRequest) -> PreparedRequest:
        raise NotImplementedError("Auth hooks must be callable.")


class HTTPBasicAuth(AuthBase):
    def __init__(self, username: str, password: str) -> None:
        self.username = username
        self.password = password

    def __call__(self, request: PreparedRequest) -> PreparedRequest:
        pair = f"{self.username}:{self.password}".encode()
        request.headers["Authorization"] = "Basic " + binascii.b2a_base64(pair).decode().strip()
        return request
