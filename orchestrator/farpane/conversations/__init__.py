"""Conversations, read from agents' transcripts without ever reading one whole.

A position is a byte offset into a transcript. From the bottom up:

lines       complete lines, forwards or backwards from a position
abridging   a line without the middle of its longest strings (pure)
reader      the same as records, and where a rewind leads
projection  records in order as blocks (pure)
digest      records in order as a summary (pure)
items       blocks as items
paging      pages, built backwards from a position, or forwards from a search hit
moments     the call that was running at some time
marks       positions that keep their order across rewinds (pure)
tail        what has been read of one transcript so far; it blocks, so it runs in a thread
follower    keeps a tail current by file events, and tells watchers
attachment  a session's view of a follower
library     every conversation, by id
"""
