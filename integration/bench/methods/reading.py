"""The methods that read transcripts and projects."""

import html
import re
from urllib.parse import parse_qsl

from integration.bench import inputs
from integration.bench.shapes import AUTHORS, SHAPES, write_shape
from integration.rig.demo_agent import DemoAgent
from integration.rig.waiting import wait


def transcripts(watch, **_):
    cwd = watch.desk.folder("notes")
    for agent in AUTHORS:
        for shape in SHAPES:
            of, own = f"{agent}, {shape}", {"conversation": write_shape(watch.desk.home, agent, shape, cwd)}
            page = watch.again("conversation.watch", of, **own)
            with watch.during(f"conversation.page {of}, up to 20 more"):
                items = _with_earlier(watch, page, own)
            watch.again("conversation.item", of, item=max(items, key=_hidden_lines)["id"], **own)
            if image := re.search(r'src="/media\?([^"]+)"', "".join(item["html"] for item in items)):
                query = dict(parse_qsl(html.unescape(image[1])))
                watch.again("media.read", of, **query | {"image": int(query["image"])})
            if "MB" in shape:
                _append_again(watch, of, own["conversation"])
            watch.phone.call("conversation.unwatch", **own)
    watch.again("conversation.page", of, **own)
    watch.again("conversation.unwatch", **own)


def _hidden_lines(item):
    found = re.search(r"Show all ([\d,]+) lines", item["html"])
    return int(found[1].replace(",", "")) if found else 0


def _with_earlier(watch, page, own):
    items = page["items"]
    for _ in range(20):
        if page["before"]:
            page = watch.phone.call("conversation.page", before=page["before"], **own)
            items = page["items"] + items
    return items


def _append_again(watch, of, conversation):
    """Its longest record, while it is watched."""
    (path,) = watch.desk.home.glob(f".c*/**/*{conversation}.jsonl")
    with path.open("rb") as transcript:
        longest = max(transcript, key=len)
    with watch.during(f"Following {of}"), path.open("ab", buffering=0) as transcript:
        transcript.write(longest)
        watch.phone.call("conversation.page", conversation=conversation)


def history(watch, **_):
    def built():
        return not watch.phone.call("conversations.list", limit=0)["index"]["building"]

    for of, count in (("of the bulky ones", 0), ("of 10,000", 10_000)):
        if count:
            inputs.many_conversations(watch.desk.home, count, 400)
        watch.again("conversations.list", of)
        watch.again("conversations.list", f"{of}, newest 50", limit=50)
        watch.again("index.watch", of)
        watch.again("start.options", of)
        with watch.during(f"Indexing {of}"):
            wait(built, "the index", timeout=600)
        watch.again("conversations.list", f"{of}, a common word, newest 50", query="cache", limit=50)
        watch.again("conversations.list", f"{of}, one letter, newest 50", query="a", limit=50)
        watch.again("conversations.list", f"{of}, a common word, all", query="cache")
        if not count:
            watch.once("index.rebuild", of)


def projects(watch, **_):
    for files, lines in ((100, 20), (100_000, 10_000)):
        project = inputs.repository(watch.desk, files, lines, folder=f"repo-{files}")
        pane = DemoAgent(watch.desk).launch(folder=project.root.name)
        own, of = {"session": watch.phone.session(pane).id}, f"in {files:,} files"
        watch.again("composer.commands", of, **own)
        watch.again("composer.mentions", of, query="w", **own)
        watch.again("composer.mentions", f"{of}, by scattered letters", query="p0wdg7", **own)
        watch.again("project.changes", of, **own)
        watch.again("project.folder", f"of {files // 10:,} files", path="flat", **own)
        watch.again("folders.list", f"beside {files // 10:,} files", path=str(project.root / "flat"))
        watch.again("project.diff", f"of {lines:,} lines", path="long.py", start=lines * 9 // 10, **own)
        watch.again("project.file", f"of {lines:,} lines", path="long.py", start=lines * 9 // 10, **own)
        watch.again("conversation.media", of, conversation=project.id)
        watch.again("media.read", "of a project's image", path="chart.png", **own)
        watch.again("project.pin", of, path=str(project.root), pinned=True)
        project.git("rm", "-rq", "--cached", ".")
        watch.again("project.changes", f"{of}, all of them changed", **own)
        pane.close()
    project.write("narrow.txt", "a\n" * 2_400_000)
    watch.again(
        "project.file", "of 2,400,000 lines", path="narrow.txt", start=2_000_000, conversation=project.id
    )
