"""The tool calls in the JavaScript through which newer models call every tool.

Nothing is run. A script is read only as far as it is certain: each call is written out with a literal
argument, and nothing before it could skip or repeat it.
"""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
    \s+ | //[^\n]* | /\*.*?(?:\*/|\Z)
    | (?P<string> "[^"\\\n]*(?:\\.[^"\\\n]*)*" | '[^'\\\n]*(?:\\.[^'\\\n]*)*'
        | (?:String\.raw)?`[^`\\]*(?:\\.[^`\\]*)*` )
    | (?P<unclosed> ["'`].* )
    | (?P<number> -?[0-9][0-9_]{0,20} )
    | (?P<word> [\w$]+ )
    | (?P<mark> => | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|(\r\n|.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": "", "\r\n": ""}
_ESCAPE_OR_SUBSTITUTION = re.compile(r"\\.|(\$\{)", re.DOTALL)
_WORDS: dict[str, object] = {"true": True, "false": False, "null": None}
# "/" may open a regular expression, inside which quotes mean nothing.
_BRANCHES = frozenset(
    {"if", "for", "while", "do", "switch", "catch", "function", "return", "exit", "=>", "?", "&", "|", "/"}
)
_TOOLS = re.compile(r"\btools\s*[.[]")


class Invocation(NamedTuple):
    tool: str
    argument: object


class _Uncertain(Exception):
    pass


def invocations(source: str) -> list[Invocation]:
    """Every call that the script makes, in order; none if any of them cannot be known."""
    try:
        return _Parser(source).invocations()
    except (_Uncertain, RecursionError):
        return []


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._tokens = [token for token in _TOKEN.finditer(source) if token.lastgroup]
        self._next = 0
        self._constants: dict[str, re.Match[str] | None] = {}

    def invocations(self) -> list[Invocation]:
        found: list[Invocation] = []
        while self._peek():
            token = self._take()
            if token[0] == "tools":
                found.append(self._invocation())
            elif token[0] == "const":
                self._constant()
            elif token[0] in _BRANCHES or token.lastgroup == "unclosed" or _substitutes(token[0]):
                if _TOOLS.search(self._source, token.start()):
                    raise _Uncertain
                break
        return found

    def _peek(self, ahead: int = 0) -> str:
        at = self._next + ahead
        return self._tokens[at][0] if at < len(self._tokens) else ""

    def _take(self, expected: str | None = None) -> re.Match[str]:
        if not self._peek() or expected not in (None, self._peek()):
            raise _Uncertain
        self._next += 1
        return self._tokens[self._next - 1]

    def _invocation(self) -> Invocation:
        self._take(".")
        tool = self._take()[0]
        self._take("(")
        argument = {} if self._peek() == ")" else self._value()
        self._separator(")")
        self._take(")")
        return Invocation(tool, argument)

    def _constant(self) -> None:
        """Only a string is kept: an object could be changed, and a name given twice has two scopes."""
        name = self._peek()
        is_alone = self._peek(1) == "=" and (self._peek(3) == ";" or self._peek(3).isidentifier())
        value = self._tokens[self._next + 2] if is_alone and name not in self._constants else None
        self._constants[name] = value if value and value.lastgroup == "string" else None

    def _value(self) -> object:
        token = self._take()
        if token[0] == "{":
            return self._object()
        if token[0] == "[":
            return self._array()
        if token.lastgroup == "number":
            return int(token[0].replace("_", ""))
        return _WORDS[token[0]] if token[0] in _WORDS else self._string(token)

    def _string(self, token: re.Match[str]) -> str:
        literal = token if token.lastgroup == "string" else self._constants.get(token[0])
        if literal is None or _substitutes(literal[0]):
            raise _Uncertain
        if literal[0].startswith("String.raw"):
            return literal[0].removeprefix("String.raw")[1:-1]
        # Escapes give UTF-16 code units, which may pair up.
        units = _ESCAPE.sub(_unescape, literal[0][1:-1]).encode("utf-16", "surrogatepass")
        return units.decode("utf-16", "replace")

    def _object(self) -> dict[str, object]:
        members: dict[str, object] = {}
        while (key := self._take())[0] != "}":
            name = key[0] if key.lastgroup == "word" else self._string(key)
            if self._peek() == ":":
                self._take()
                members[name] = self._value()
            else:
                members[name] = self._string(key)
            self._separator("}")
        return members

    def _array(self) -> list[object]:
        values: list[object] = []
        while self._peek() != "]":
            values.append(self._value())
            self._separator("]")
        self._take()
        return values

    def _separator(self, closer: str) -> None:
        if self._peek() != closer:
            self._take(",")


def _substitutes(token: str) -> bool:
    return token.endswith("`") and any(_ESCAPE_OR_SUBSTITUTION.findall(token))


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2] or escape[3]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[4], escape[4])
