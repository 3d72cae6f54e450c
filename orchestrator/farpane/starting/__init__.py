"""Starting agents in new panes.

starter     checks a request, and makes sure that it starts one agent or none
launch      opens the pane, and waits for the agent to come up in it
usher       the script that runs in the pane, after the login shell and before the agent
worktrees   a new git worktree, undone if the start fails
places      the folders on offer: pinned, recent and browsed
"""
