"""Every conversation on the machine.

homes       the agents' config folders
catalog     their transcripts, kept current by `stat`; outline reads the two ends of one
head_start  the first reading of the outlines, in a child, while the server starts
sentry      the folders that need no `stat`
notes       what Farpane itself remembers of a conversation: its name and its profile
index       the search index's file; words is how text goes in and out of it
indexer     the process that writes the index; search runs it and asks the index
rows        the rows of a list, each made when it is first wanted
chronicle   all of that as one list, with what is live
"""
