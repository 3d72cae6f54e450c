"""A read-only view of the folder that an agent works in. Nearly everything here blocks, so use a thread.

project     the folder, and the paths that stay inside it
git         git, run so that it changes nothing and starts nothing
changes     what differs from the last commit
diffs       one file's changes
browsing    folders and files
excerpts    pages of numbered lines
index       every path in the project
made        the images and videos that a conversation's turns wrote
"""
