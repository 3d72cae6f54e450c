"""Terminal multiplexers behind one protocol. Backends know panes, and no agent."""
