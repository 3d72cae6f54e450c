"""Changes that keep an input's structure, so that it gets past the first check. `other` is another input."""

import json
import re

SCREEN_PIECES = [
    "", " ", "  ", "❯ ", "› ", "> ", "1. ", "0. ", "2. ", "10. ", "[ ] ", "[✔] ", "✔", "↑", "↓", "↑ 3 more",
    "↓ 0 more", "→", "←", "─" * 9, "╌" * 9, "▔" * 9, "│", "╭", "╮", "▲", "● ", "• ", "⎿", "  1 of 2", "Yes",
    "No", "Esc to cancel", "\u00a0", "\u3000", "\u2028", "\u0301", "\u200d", "界", "🛒", "²", "٣", "\x1b[7m",
    "\x1b[2m", "\x1b[1m", "\x1b[0m", "\x1b[38;5;", "\x1b[48:2::1:2:3m", "\x1b]8;;", "\x1b[",
]  # fmt: skip
TEXT_PIECES = [
    "", " ", "\n", "\r", "\0", "\ud800", "\u202e", "🛒", "²", "\\", '"', "'", "`", "```", "```html\n",
    "*", "_", "[", "](", "![a](a.png)", "[a](javascript:a)", "|a|\n|-|\n", "> ", "- ", "(", "{", "<",
    "</div>", "&", "9", "<script>", '<img src="//a" onerror="a">', '<a href="/media?upload=a">', "<table>",
    "<command-name>", "<bash-input>", "<system-reminder>", "*** Begin Patch\n", "*** Update File: a\n",
    "@@ -1 +1 @@\n", "../", "/", "%", ":", "~", "\x1b[", "\x1b]",
]  # fmt: skip
ODD_VALUES = [
    None, True, False, 0, -1, 1.5, 1e308, 2**63, -(10**30), "", " ", [], {}, [None], [[]], [{}], {"": ""},
    "0001-01-01T00:00:00", "9999-12-31T23:59:59-23:59",
]  # fmt: skip
# No terminal is larger. A transcript's texts have no such bound.
COLUMNS, ROWS, LONG_TEXT = 600, 300, 60_000


def screen(data, other, rng):
    rows, others = (each.decode(errors="replace").split("\n") for each in (data, other))
    for _ in range(rng.randint(1, 4)):
        rows = rows or [""]
        at = max(0, len(rows) - 1 - int(rng.expovariate(1 / 10)))  # what matters is near the foot
        if rng.random() < 0.4:
            rows = _rearranged(rows, at, others, rng, longest=ROWS)[-ROWS:]
        elif rng.random() < 0.2:
            rows[at] = re.sub(r"\x1b\[[0-9;]*m", "", rows[at])
        else:
            rows[at] = _edited(rows[at], rng.choice(others), SCREEN_PIECES, rng, longest=COLUMNS)[
                : 2 * COLUMNS
            ]
    return "\n".join(rows).encode()


def json_lines(data, other, rng):
    lines, others = data.splitlines() or [b"{}"], other.splitlines() or [b"{}"]
    at = rng.randrange(len(lines))
    if rng.random() < 0.2:
        lines = _rearranged(lines, at, others, rng, longest=50)
    else:
        lines[at] = json_value(lines[at], rng.choice(others), rng)
    return b"".join(line + b"\n" for line in lines)


def json_value(data, other, rng):
    root, donor = [_loaded(data)], [_loaded(other)]
    for _ in range(rng.randint(1, 3)):
        holder, key = rng.choice(list(_places(root)))
        donor_holder, donor_key = rng.choice(list(_places(donor)))
        value, borrowed = holder[key], _copy(donor_holder[donor_key])
        if isinstance(value, str) and rng.random() < 0.6:
            holder[key] = _changed_text(value, borrowed, rng)
        elif holder is not root and rng.random() < 0.2:
            del holder[key]
        elif isinstance(holder, dict) and isinstance(donor_key, str) and rng.random() < 0.3:
            holder[donor_key] = borrowed
        elif rng.random() < 0.05:
            holder[key] = json.loads("[" * 400 + "]" * 400)
        else:
            holder[key] = rng.choice([borrowed, _copy(rng.choice(ODD_VALUES))])
    return json.dumps(root[0]).encode()


def _changed_text(text, borrowed, rng):
    if text.startswith("{") and rng.random() < 0.7:  # Codex keeps JSON in strings
        return json_value(text.encode(errors="replace"), json.dumps(borrowed).encode(), rng).decode()
    return _edited(text, str(borrowed), TEXT_PIECES, rng, longest=LONG_TEXT)


def _edited(text, other, pieces, rng, longest):
    start = rng.randint(0, len(text))
    end = rng.choice([start, start, start + rng.randint(1, 8), len(text)])
    piece = rng.choice([rng.choice(pieces), rng.choice(pieces), other[start:end], text[start:end]])
    if piece and rng.random() < 0.1:  # a long run is what makes a pattern slow
        piece *= longest // len(piece)
    return text[: start * (rng.random() < 0.9)] + piece + text[end:]


def _rearranged(parts, at, others, rng, longest):
    before, after = parts[:at], parts[at + 1 :]
    return rng.choice(
        [
            before,
            after,
            before + after,
            before + others[at:],
            before + [parts[at]] * rng.choice([2, 2, 3, longest]) + after,
            [*before, rng.choice(others), parts[at], *after],
            [*before, *after[:1], parts[at], *after[1:]],
        ]
    )


def _places(holder, depth=12):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if depth and isinstance(holder[key], dict | list):
            yield from _places(holder[key], depth - 1)


def _loaded(data):
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return {}


def _copy(value):
    return _loaded(json.dumps(value))
