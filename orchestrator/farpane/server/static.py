"""The built app: which file a path names, and how it is sent."""

import re
import zlib
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath

from litestar import Response

_FILE_PATH = re.compile(r"(/[\w-][\w.-]{0,99}){1,3}", re.ASCII)
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".ico": "image/x-icon",
    ".woff2": "font/woff2",
}
_COMPRESSED = {"br": ".br", "gzip": ".gz"}  # best first
_REFUSED_CODING = re.compile(r"q=0(\.0*)?")


class StaticFiles:
    def __init__(self, folder: Traversable) -> None:
        self._folder = folder

    def find(self, path: str) -> str | None:
        """The name of the file served at `path`."""
        path = "/index.html" if path == "/" else path
        servable = _FILE_PATH.fullmatch(path) and PurePosixPath(path).suffix in _MEDIA_TYPES
        return path[1:] if servable and self._folder.joinpath(path[1:]).is_file() else None

    def respond(self, name: str, accept_encoding: str, if_none_match: str) -> Response[bytes]:
        # The build puts a hash of the content in each name under assets/.
        lifetime = "public, max-age=31536000, immutable" if name.startswith("assets/") else "no-cache"
        headers = {"cache-control": lifetime, "vary": "accept-encoding"}
        file = self._folder.joinpath(name)
        accepted = _accepted_codings(accept_encoding)
        for coding, suffix in _COMPRESSED.items():
            if coding in accepted and (sibling := self._folder.joinpath(name + suffix)).is_file():
                file, headers["content-encoding"] = sibling, coding
                break
        body = file.read_bytes()
        headers["etag"] = f'"{len(body):x}-{zlib.crc32(body):x}"'
        media_type = _MEDIA_TYPES[PurePosixPath(name).suffix]
        if headers["etag"] in if_none_match:
            return Response(b"", status_code=304, headers=headers, media_type=media_type)
        return Response(body, headers=headers, media_type=media_type)


def _accepted_codings(header: str) -> set[str]:
    offers = (offer.partition(";") for offer in header.lower().replace(" ", "").split(","))
    return {coding for coding, _, weight in offers if not _REFUSED_CODING.fullmatch(weight)}
