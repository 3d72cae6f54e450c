"""Every conversation on the machine.

homes       the agents' config folders
catalog     their transcripts, kept current by `stat`; outline reads the two ends of one
sentry      the folders that need no `stat`
notes       what Farpane itself remembers of a conversation: its name and its profile
index       the search index's file; words is how text goes in and out of it
indexer     the process that writes the index; search runs it and asks the index
chronicle   all of that as one list, with what is live
"""
