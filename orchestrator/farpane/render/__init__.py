"""Entries as HTML that is safe to insert: no script, no inline style, nothing loaded from elsewhere.

The app styles these elements and classes, and there are no others.

user        div.text, after div.media if anything was attached; div.text.command for a slash or shell command.
            What the user typed beside an answer to a dialog is a user item too.
assistant   Markdown's own elements. A table is in div.table; its cells may be .left, .center or .right.
            Code is pre.code[data-language] > code, with Pygments' short token classes on spans.
            A diagram is such a block with data-language="mermaid", which the app may draw in its place.
            A task is li.task, also .done, in Markdown's own list. Linked project media follow in div.media.
            Text too tangled to read as Markdown is div.text.
thinking    details.thinking > summary, then Markdown.
notice      div.notice, also .warning or .error. It holds text, or details > summary and Markdown,
            and perhaps pre.output.
tool        details.tool[data-tool], also .running, .done, .failed or .declined. Its summary holds
            span.name, span.subject and, for a change, span.stat > ins, del. Its div.body holds any of
            pre.code, dl.fields, div.diff, div.prose (Markdown), pre.output, ul.tasks and div.run.
            A to-do list has data-tool="tasks" and is open. Images in the result follow it in div.media.
tasks       ul.tasks > li.task, also .active or .done.
run         div.run[data-conversation] is empty: a subagent's run, to page and watch under that id.
media       div.media holds any of img[src][alt], video[src][aria-label], a.chip[href][download] for an
            uploaded file and span.chip.deleted for one that is gone. Every address is /media on this server.
            An image or a video can fail to load, and the app then shows its label as span.chip.deleted.
diff        div.diff > div.line, also .add, .del, .same or .hunk; data-n is the line's number, if known.
            In a project's diffs, lines hold Pygments' spans.
source      div.source > div.line.same[data-n], with Pygments' spans: a file in the viewer.
clipping    Clipped content ends with button.more. Content too long even for that ends with p.cut.
"""
