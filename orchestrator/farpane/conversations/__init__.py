"""Conversations, read from agents' transcripts without ever reading one whole.

A position is a byte offset into a transcript. From the bottom up:

lines       complete lines, forwards or backwards from a position
reader      the same as records, and where a rewind leads
projection  records in order as blocks, each of which renders to an item (pure)
digest      records in order as a summary (pure)
paging      pages, built backwards from a position
marks       positions that keep their order across rewinds (pure)
tail        what has been read of one transcript so far; it blocks, so it runs in a thread
follower    keeps a tail current by file events, and tells watchers
attachment  a session's view of a follower
library     every conversation, by id
"""
