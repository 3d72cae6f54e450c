"""Drawing dialogs that were never recorded, in the layouts of several versions."""

import textwrap

GREY, BOLD, OFF = "\x1b[38;5;248m", "\x1b[1m", "\x1b[0m"
HINTS = [
    "tab to amend · esc to cancel",
    "Esc to cancel · Tab to amend · ctrl+e to explain",
    "Esc to exit",
    "",
]


def wrap(text, width, first, rest):
    return textwrap.wrap(text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def options(labels, selected, width):
    return [
        row
        for number, label in enumerate(labels, 1)
        for row in wrap(label, width - 1, f" {'❯' if number == selected else ' '} {number}. ", " " * 6)
    ]


def permission(layout, width, command, labels, selected, hint):
    inner = width - 2 * (layout == "boxed")
    ask = ["", *wrap("Do you want to proceed?", inner - 1, " ", " "), *options(labels, selected, inner)]
    foot = ["", *(GREY + row + OFF for row in wrap(hint, width - 1, " ", " "))]
    if layout == "ruled":
        body = ["╌" * width, *(f" │ {row}"[:width] for row in command), "╌" * width]
        return ["─" * width, f" {BOLD}Bash command{OFF}", "", *body, *ask, *foot]
    rows = [" Bash command", "", *(f"   {row}"[:inner] for row in command), *ask]
    if layout == "bare":
        return ["─" * width, *rows, *foot]
    return [
        "╭" + "─" * inner + "╮",
        *(f"│{row.ljust(inner)}│" for row in rows),
        "╰" + "─" * inner + "╯",
        *foot,
    ]


def composer(layout, width, draft):
    rows = [
        f"{'  ' if number else '❯ ' if layout == 'ruled' else '> '}{row}" for number, row in enumerate(draft)
    ]
    if layout == "boxed":
        inner = width - 2
        rows = [
            "╭" + "─" * inner + "╮",
            *(f"│ {row[: inner - 1].ljust(inner - 1)}│" for row in rows),
            "╰" + "─" * inner + "╯",
        ]
        return [*rows, "  ? for shortcuts"]
    return ["─" * width, *rows, "─" * width, "  ? for shortcuts"]
