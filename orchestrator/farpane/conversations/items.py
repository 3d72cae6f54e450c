"""Blocks as items, with the little that a block's own records do not say."""

import re
from pathlib import Path

from msgspec.structs import replace

from farpane.agents.transcripts import Message, Task, Tasks, ToolResult
from farpane.conversations.projection import Block
from farpane.conversations.reader import Reader
from farpane.refusal import Refusal
from farpane.render.items import render
from farpane.render.media import Attached, Place
from farpane.uploads import IMAGE_LINE, find_upload, upload_id
from farpane.wire.conversations import Item

# How far back a task's text is sought. Past this it is known by its number.
TASK_REACH = 8_000_000

_CHIPS = re.compile(r"\[Image #\d+\]")


def item_of(reader: Reader, conversation: str, block: Block, *, whole: bool = False) -> Item:
    entry, result = block.entry, block.result
    attached: list[Attached] = []
    if isinstance(entry, Message):
        entry, attached = _without_uploads(entry)
    if result and result.tasks:
        tasks = tuple(_named(reader, task, block.start) for task in result.tasks.tasks)
        result = replace(result, tasks=Tasks(tasks))
    place = Place(conversation, block.id)
    return Item(block.id, *render(entry, result, place=place, attached=attached, whole=whole), block.at)


def _without_uploads(message: Message) -> tuple[Message, list[Attached]]:
    """A message ends with a line for each upload. An image among them stands for the agent's copy of it."""
    text, images = message.text, message.images
    attached: list[Attached] = []
    while True:
        rest, _, line = text.rstrip().rpartition("\n")
        path = _CHIPS.sub("", line).strip().removeprefix(IMAGE_LINE)
        if not (id := upload_id(path)):
            return replace(message, text=text, images=max(images, 0)), attached
        attached.insert(0, _attached(id, Path(path).name))
        text, images = rest.rstrip(), images - line.lstrip().startswith(IMAGE_LINE)


def _attached(id: str, name: str) -> Attached:
    try:
        upload = find_upload(id)
    except Refusal:
        return Attached(id, name, is_image=False, is_deleted=True)
    return Attached(id, upload.name, upload.is_image, is_deleted=False)


def _named(reader: Reader, task: Task, end: int) -> Task:
    found = reader.lines.find_last(task.named_by, max(0, end - TASK_REACH), end) if task.named_by else None
    placed = None if found is None else next(reader.forward(reader.lines.line_start(found), end), None)
    for entry in placed.record.entries if placed else ():
        if isinstance(entry, ToolResult) and entry.tasks:
            return replace(task, text=entry.tasks.tasks[0].text)
    return task
