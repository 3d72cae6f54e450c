"""The connector: chosen project folders, offered to a chat as an MCP server.

It faces the internet, so it is a process of its own that shares only the state file with the main server.
A *client* is a program that has registered, a *request* asks for consent, and a *grant* is consent given.
"""
