"""Other machines, each with a Farpane of its own at the far end of `ssh`.

The machine that owns a pane checks every key and keeps the outbox. This one passes calls on, and keeps a
copy of what it was last told. All that comes back is typed, scoped to its host and cleaned first.
"""
