"""`farpane demo`: a scripted agent that looks like Claude Code from outside, and a private tmux to run it in.

The agent runs nothing, and touches no file outside CLAUDE_CONFIG_DIR.
"""
