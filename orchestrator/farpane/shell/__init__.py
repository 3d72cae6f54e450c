"""Agents typed at a shell prompt, put in a pane for people who use no multiplexer. No server is needed.

running   opens the pane and attaches to it, or steps aside
valet     the script in that pane, which runs the agent and reports how it ended
shim      the shell functions that send plain `claude` and `codex` here
"""
