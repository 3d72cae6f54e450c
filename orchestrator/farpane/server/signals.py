"""The signals that ask Farpane to stop."""

import signal


def stop_signals() -> list[signal.Signals]:
    # `nohup` asks us to outlive the terminal by ignoring SIGHUP.
    hangup = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]
    return [signal.SIGINT, signal.SIGTERM, *hangup]
