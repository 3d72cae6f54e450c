"""Every backend. A new one is a folder and a line here."""

from collections.abc import Mapping

from farpane_backends.herdr import Herdr
from farpane_backends.protocol import Multiplexer
from farpane_backends.tmux import Tmux


def multiplexers(environ: Mapping[str, str]) -> list[Multiplexer]:
    return [Tmux(environ), Herdr(environ)]
