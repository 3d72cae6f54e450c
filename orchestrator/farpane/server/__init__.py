"""The HTTP and JSON-RPC face of Farpane."""
