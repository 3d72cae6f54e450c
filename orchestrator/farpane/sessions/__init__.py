"""Sessions: agents running in panes now, and the one writer that types into each."""
