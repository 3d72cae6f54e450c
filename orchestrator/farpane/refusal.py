"""The one error that reaches users."""


class Refusal(Exception):
    """Farpane will not or cannot do this. `reason` is a stable word; `message` is a sentence for the user."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message
