"""Messages: stored before they are acknowledged, typed once, and confirmed by the transcript."""
