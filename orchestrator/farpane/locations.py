"""Where Farpane keeps its files. Light, since every quick command imports it."""

import os
from pathlib import Path

import platformdirs


def config_file() -> Path:
    return (_home() or platformdirs.user_config_path("farpane")) / "config.toml"


def state_folder() -> Path:
    return _home() or platformdirs.user_state_path("farpane")


def _home() -> Path | None:
    home = os.environ.get("FARPANE_HOME")
    return Path(home).expanduser().absolute() if home else None
