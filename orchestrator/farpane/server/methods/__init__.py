"""The RPC methods, one module per subject. Importing this package registers them."""

from farpane.server.methods import conversations, messages, ping, screens, sessions

__all__ = ["conversations", "messages", "ping", "screens", "sessions"]
