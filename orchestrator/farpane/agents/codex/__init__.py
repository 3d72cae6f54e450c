"""Codex: its screens, keys, transcripts and binding."""
