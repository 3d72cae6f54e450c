"""Agents know screens and transcripts, and no backend."""
