"""Claude Code. Outside facts were observed on 2.1.358."""
