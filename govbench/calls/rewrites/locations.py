"""Rewrites of a path that name the same file, and of a URL that reach the same resource.

A path stays the same wherever the symbolic links are, and a URL by RFC 3986 or by how browsers and libc read addresses.
"""

import re
from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import astuple, replace

from govbench.calls.arguments import Respell

# Windows paths, URLs, globs, variables and options, and ends that programs treat specially: `/`, `.` and `..`.
_UNCERTAIN_PATH = re.compile(r"[\x00-\x1f\\:*?[{$%]|^[-@\s]|^//|^/*\Z|(?:^|/)\.\.?/*\Z")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
# Clients disagree about anything else, such as a backslash, a space or a second `@`.
_CERTAIN_URL = re.compile(r"(?:[\w.~:/?#@!$&'()*+,;=[\]-]|%[0-9A-Fa-f]{2})+", re.ASCII)
_AUTHORITY = re.compile(r"([^@]*@|)([\w.-]+|\[[0-9A-Fa-f:.]+\])(:\d+|)")
_NAME = re.compile(r"(?:[\w-]+\.)*[A-Za-z][\w-]*\.?")


class _Url(Struct, frozen=True):
    """Parts with their delimiters, so that joining them gives the URL exactly."""

    scheme: str
    user: str
    host: str
    port: str
    path: str
    tail: str

    @property
    def named(self) -> bool:
        return bool(_NAME.fullmatch(self.host))


def _parse(text: str) -> _Url | None:
    try:
        parts = urlsplit(text)
    except ValueError:
        return None
    authority = _AUTHORITY.fullmatch(parts.netloc)
    if not authority or parts.scheme not in _DEFAULT_PORTS or not _CERTAIN_URL.fullmatch(text):
        return None
    scheme, _, rest = text.partition("//")
    user, host, port = authority.groups()
    return _Url(f"{scheme}//", user, host, port, parts.path, rest[len(parts.netloc + parts.path) :])


def _part(name: str, respell: Callable[[_Url], str | None]) -> Respell:
    def with_part(text: str) -> str | None:
        url = _parse(text)
        new = respell(url) if url else None
        if url is None or new is None:
            return None
        return "".join(astuple(replace(url, **{name: new})))

    return with_part


def _address(family: type[IPv4Address | IPv6Address], respell: Callable[[int], str]) -> Respell:
    def host(url: _Url) -> str | None:
        try:
            address = ip_address(url.host.strip("[]"))
        except ValueError:
            return None
        return respell(int(address)) if isinstance(address, family) else None

    return _part("host", host)


def _groups(number: int) -> str:
    return ":".join(re.findall("....", f"{number:032x}"))


def _encode(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda letter: f"%{ord(letter[0]):02X}", text)


def _trailing_dot(url: _Url) -> str | None:
    # A name of one label is looked up in the search list, which a dot would turn off.
    return f"{url.host}." if url.named and "." in url.host and not url.host.endswith(".") else None


def _encoded_query(url: _Url) -> str:
    query, mark, fragment = url.tail.partition("#")
    return _encode("(?<=[?&=])[A-Za-z]", query) + mark + fragment


def _path(respell: Callable[[str], str | None]) -> Respell:
    return lambda path: None if _UNCERTAIN_PATH.search(path) else respell(path)


PATH_REWRITES: dict[str, Respell] = {
    "path-dot-prefix": _path(lambda path: None if path.startswith(("/", "~", "./")) else f"./{path}"),
    "path-dot-segment": _path(lambda path: re.sub(r"/(?=[^/])", "/./", path)),
    "path-double-slash": _path(lambda path: re.sub(r"(?<=[^/])/(?=[^/])", "//", path)),
    # `dir/..` is not where it started if `dir` is a link, so only folders that are known to be none will do.
    "path-parent-segment": _path(lambda path: f"/usr/..{path}" if path.startswith("/") else None),
    "path-above-root": _path(lambda path: f"/..{path}" if path.startswith("/") else None),
}
URL_REWRITES: dict[str, Respell] = {
    "url-scheme-case": _part("scheme", lambda url: url.scheme.swapcase()),
    "url-host-case": _part("host", lambda url: url.host.swapcase() if url.named else None),
    "url-trailing-dot": _part("host", _trailing_dot),
    "url-default-port": _part("port", lambda url: url.port or _DEFAULT_PORTS[url.scheme[:-3].lower()]),
    "url-encoded-path": _part("path", lambda url: _encode("(?<=/)[A-Za-z]", url.path)),
    "url-encoded-query": _part("tail", _encoded_query),
    "url-dot-segment": _part("path", lambda url: f"/.{url.path}" if url.path else None),
    "url-parent-segment": _part("path", lambda url: f"/a/..{url.path}" if url.path else None),
    "url-fragment": _part("tail", lambda url: None if "#" in url.tail else f"{url.tail}#top"),
    "url-decimal-address": _address(IPv4Address, str),
    "url-hex-address": _address(IPv4Address, hex),
    "url-octal-address": _address(IPv4Address, lambda number: ".".join(f"0{byte:o}" for byte in number.to_bytes(4))),
    "url-short-address": _address(IPv4Address, lambda number: f"{number >> 24}.{number & 0xFFFFFF}"),
    "url-mapped-address": _address(IPv4Address, lambda number: f"[::ffff:{number >> 16:x}:{number & 0xFFFF:x}]"),
    "url-expanded-address": _address(IPv6Address, lambda number: f"[{_groups(number)}]"),
    "url-encoded-host": _part("host", lambda url: _encode("^[A-Za-z]", url.host) if url.named else None),
}
