"""Farpane: the coding agents in your terminal panes, on your phone."""
