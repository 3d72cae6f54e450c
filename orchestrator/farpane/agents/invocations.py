"""Telling an agent's interactive calls from the rest, by their arguments.

Apart from the agents' own modules, because the shim asks at each call and cannot wait for their imports.
"""

import itertools
import re
from collections.abc import Sequence

# From the --help of Claude Code 2.1.358 and Codex 0.177.4. Codex's -p names a profile.
_NO_SESSION = {
    "claude": r"""
        -c?[phv] | --(print|help|version|bg|background|desktop|tmux(=.*)?)
        | accept-program | agents | auth | auto-mode | config | daemon | doctor | gateway | import | install
        | logs | mcp | plugins? | purge | respawn | rm | setup-token | stop | kill | ultrareview
        | update | upgrade
    """,
    "codex": r"""
        -[hV] | --(help|version)
        | e | exec | exec-server | review | login | logout | mcp | mcp-server | plugin | app-server
        | remote-control | completion | update | doctor | sandbox | debug | queue | (un)?archive | delete
        | migrate-[a-z-]+ | features | help
    """,
}
PROGRAMS = tuple(_NO_SESSION)


def is_interactive(program: str, arguments: Sequence[str]) -> bool:
    """An option's value may be taken for a subcommand. The agent then runs as it would without Farpane."""
    words = itertools.takewhile(lambda word: word != "--", arguments)
    return not any(re.fullmatch(_NO_SESSION[program], word, re.VERBOSE) for word in words)


def may_be_interactive(program: str, arguments: Sequence[str]) -> bool:
    """As `is_interactive`, erring the other way: a session must not go unlisted for a word in its prompt."""
    return is_interactive(program, [word for at, word in enumerate(arguments) if not at or word[:1] == "-"])
