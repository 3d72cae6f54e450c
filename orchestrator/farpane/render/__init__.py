"""Entries as HTML that is safe to insert: no script, no inline style, nothing loaded from elsewhere.

The app styles these elements and classes, and there are no others.

user        div.text, with span.chip for each image; div.text.command for a slash or shell command.
            What the user typed beside an answer to a dialog is a user item too.
assistant   Markdown's own elements. A table is in div.table; its cells may be .left, .center or .right.
            Code is pre.code[data-language] > code, with Pygments' short token classes on spans.
            Text too tangled to read as Markdown is div.text.
thinking    details.thinking > summary, then Markdown.
notice      div.notice, also .warning or .error. It holds text, or details > summary and Markdown,
            and perhaps pre.output.
tool        details.tool[data-tool], also .running, .done, .failed or .declined. Its summary holds
            span.name, span.subject and, for a change, span.stat > ins, del. Its div.body holds any of
            pre.code, dl.fields, div.diff, div.prose (Markdown), pre.output and span.chip.
diff        div.diff > div.line, also .add, .del, .same or .hunk; data-n is the line's number, if known.
clipping    Clipped content ends with button.more. Content too long even for that ends with p.cut.
"""
