"""Who may use Farpane: devices, how they pair, and the names that the server answers to."""
