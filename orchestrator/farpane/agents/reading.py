"""What an agent's screen says, in terms that are the same for every agent."""

from collections.abc import Sequence

from msgspec import Struct

from farpane.agents.transcripts import ToolCall
from farpane.terminal.lists import Listing
from farpane.terminal.wrapping import squash
from farpane.wire.dialogs import DialogKind, Obstacle, Option, Tab
from farpane.wire.sessions import Mode, Status

DESK_TYPING = Obstacle("desk_typing", "Someone has begun to type an answer at the desk.")
SHELL_MODE = Obstacle("shell_mode", "The pane is in shell mode, where a message would run as a command.")


class Choice(Struct, frozen=True):
    option: Option
    position: int  # counted from 1 through the whole list, scrolled-away rows included
    digit: str | None = None  # the key that picks it at once, as the screen numbers it
    scrolls: bool = False  # stands for rows out of view: picking it only moves the selection there


def scroll_choices(choices: list[Choice], listing: Listing) -> tuple[Choice, ...]:
    """`choices`, with one more at each end where the list goes on out of view."""

    def beyond(arrow: str, hidden: int | None, edge: Choice, step: int) -> list[Choice]:
        if hidden is None or edge.position + step < 1:
            return []
        # Without a count, only one more row is certain to be there.
        position = edge.position + step * min(hidden or 1, len(choices))
        label = f"{arrow} {hidden} more" if hidden else f"{arrow} more"
        return [Choice(Option(str(position), label), position, scrolls=True)]

    return (
        *beyond("↑", listing.above, choices[0], -1),
        *choices,
        *beyond("↓", listing.below, choices[-1], 1),
    )


class Shown(Struct, frozen=True):
    """A dialog as the screen has it."""

    kind: DialogKind
    title: str = ""
    question: str | None = None
    lead: str = ""  # what is said before the subject
    subject: str = ""  # the command, diff or plan, row for row
    language: str | None = None  # the subject's
    notes: str = ""  # what is said after it
    clipped: bool = False
    choices: tuple[Choice, ...] = ()
    tabs: tuple[Tab, ...] = ()
    position: str | None = None
    subagent: str | None = None
    context: str = ""  # anything else on screen that tells it from an identical one
    selected: int | None = None  # a Choice.position
    field: str | None = None  # the text in the selected row's field, when that has the keyboard
    arrows: tuple[str, str] = ("up", "down")
    commit: str | None = "enter"  # takes the selected row; None if that would change a saved default

    @property
    def outline(self) -> tuple[object, ...]:
        """What stays the same while the dialog is scrolled, moved through or typed in."""
        return self.kind, self.position

    @property
    def matter(self) -> tuple[object, ...]:
        """What is asked, whatever the width."""
        return (
            self.outline,
            self.tabs,
            squash(self.question or ""),
            self.subagent,
            self.context,
            *map(squash, (self.title, self.lead, self.subject, self.notes)),
        )

    @property
    def meanings(self) -> dict[str, tuple[str, bool | None]]:
        """What each option's id stands for."""
        options = (choice.option for choice in self.choices)
        return {
            option.id: (squash(option.label), option.effect == "toggle" and option.checked)
            for option in options
        }

    @property
    def fingerprint(self) -> tuple[object, ...]:
        return self.matter, self.meanings

    def choice_at(self, position: int | None) -> Choice | None:
        return next((choice for choice in self.choices if choice.position == position), None)


def only_one(calls: Sequence[ToolCall]) -> ToolCall | None:
    """The call that a dialog is about, unless those that fit it differ."""
    return calls[0] if calls and all(call.parts == calls[0].parts for call in calls) else None


class Composer(Struct, frozen=True):
    draft: str
    partial: bool = False  # more of the draft is out of view
    shell: bool = False  # Enter would run the draft
    stashed: bool = False  # another draft has been set aside
    modal: bool = False  # the first Escape only leaves an editing mode


class Reading(Struct, frozen=True):
    status: Status
    rows: range = range(0)  # of the dialog or composer: what must not change between a look and a key
    dialog: Shown | None = None
    composer: Composer | None = None
    obstacle: Obstacle | None = None
    offer: Obstacle | None = None  # something to open that, unlike an obstacle, is in no one's way
    remedy: tuple[str, ...] = ()  # the keys that clear the obstacle, or take up the offer
    conversation: str | None = None  # when the screen names it
    mode: Mode | None = None
    ungated: bool | None = None  # whether the agent skips permissions, if the screen tells
    model: str | None = None
    effort: str | None = None
    activity: str | None = None
    reply: tuple[str, ...] = ()  # the last thing on screen, if that is the agent's prose
    reply_cut: bool = False  # its beginning has scrolled away
    foreign: bool = False  # the agent is not one whose screens we know
