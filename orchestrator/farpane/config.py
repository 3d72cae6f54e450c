"""The optional config.toml."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from farpane.refusal import Refusal

_NAME = r"([A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*|\[[0-9A-Fa-f:.]+\])"

_Url = Annotated[str, Meta(pattern=rf"(?i)^https?://{_NAME}(:\d{{1,5}})?/?\Z")]
_Word = Annotated[str, Meta(pattern=r"^[^\x00]*\Z")]


class Profile(Struct, frozen=True):
    """A way to start an agent. Its values may be secrets, so no message quotes them."""

    agent: Annotated[str, Meta(description='an agent\'s name in quotes, such as "claude"')]
    args: Annotated[tuple[_Word, ...], Meta(description='a list of words, such as ["--model", "opus"]')] = ()
    env: Annotated[
        dict[Annotated[str, Meta(pattern=r"^[^=\x00]+\Z")], _Word],
        Meta(description='a table of values in quotes, such as { HTTPS_PROXY = "http://localhost:3128" }'),
    ] = {}

    @property
    def environment(self) -> dict[str, str]:
        """No shell sees these, so `~/` is expanded here."""
        return {
            name: f"{Path.home()}{value[1:]}" if value.startswith("~/") else value
            for name, value in self.env.items()
        }


class Config(Struct, frozen=True):
    """Each description completes the sentence "KEY must be ..." in an error."""

    port: Annotated[int, Meta(ge=0, le=65535, description="a number from 0 to 65535, without quotes")] = 8277
    host: Annotated[str, Meta(min_length=1, description='an address in quotes, such as "0.0.0.0"')] = (
        "127.0.0.1"
    )
    public_url: Annotated[
        _Url | None,
        Meta(description='a URL with no path, such as "https://desk.example.com"'),
    ] = None
    allowed_hosts: Annotated[
        tuple[Annotated[str, Meta(pattern=rf"^{_NAME}\Z")], ...],
        Meta(description='a list of names with no scheme or port, such as ["desk.example.com"]'),
    ] = ()
    tailscale_logins: Annotated[
        tuple[Annotated[str, Meta(pattern=r"^\S+\Z")], ...],
        Meta(description='a list of Tailscale logins, such as ["me@example.com"]'),
    ] = ()
    allowed_roots: Annotated[
        tuple[Annotated[str, Meta(pattern=r"^(/|~(/|\Z))")], ...],
        Meta(description='a list of whole paths, such as ["~/code", "/srv/work"]'),
    ] = ("~",)
    quick_actions: Annotated[
        tuple[Annotated[str, Meta(min_length=1)], ...],
        Meta(description='a list of messages, such as ["Run the tests", "/compact"]'),
    ] = ()
    voice_model: Annotated[
        str, Meta(min_length=1, description='a faster-whisper model or a folder, such as "base.en"')
    ] = "base.en"
    reject_unanswered_after: Annotated[
        Annotated[float, Meta(gt=0, le=604_800)] | None,
        Meta(description="a number of seconds, above 0 and at most 604800 (a week)"),
    ] = None
    push_contact: Annotated[
        Annotated[str, Meta(pattern=r"^(mailto:\S+@|https://)\S+\Z")] | None,
        Meta(description='a mailto: address or an https URL, such as "mailto:me@example.com"'),
    ] = None
    push_hold: Annotated[float, Meta(ge=0, le=3600, description="a number of seconds from 0 to 3600")] = 10
    push_short_turn: Annotated[float, Meta(ge=0, description="a number of seconds, 0 or more")] = 30
    push_offline_after: Annotated[float, Meta(ge=0, description="a number of seconds, 0 or more")] = 300
    connector_port: Annotated[int, Meta(ge=1, le=65535, description="a number from 1 to 65535")] = 8278
    connector_url: Annotated[
        _Url | None, Meta(description='a URL with no path, such as "https://mcp.example.com"')
    ] = None
    profiles: Annotated[dict[str, Profile], Meta(description="tables, each headed [profiles.NAME]")] = {}


def load_config(path: Path) -> Config:
    """Read `path`. A missing file means the defaults."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return Config()
    except OSError as error:
        raise _broken(path, f"{error.strerror}. Make it a readable file, or remove it.") from error
    except UnicodeDecodeError as error:
        raise _broken(path, "this is not UTF-8 text. Save it as UTF-8.") from error
    return parse_config(path, text)


def setting_name(written: str) -> str:
    return written.lower().replace("-", "_")


def parse_config(path: Path, text: str) -> Config:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _broken(path, f'{error}. Write each setting as key = value, with text in "quotes".') from error
    return Config(**_settings(path, Config, table))


def _settings(path: Path, kind: type[Struct], table: dict[str, Any], within: str = "") -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    settings: dict[str, Any] = {}
    for written, value in table.items():
        key = setting_name(written)
        if key not in hints:
            raise _broken(path, f"there is no setting {within + key!r}. The settings are {', '.join(hints)}.")
        if key in settings:
            raise _broken(path, f"{within}{key} is set twice. Remove one.")
        try:
            settings[key] = (
                _profiles(path, value) if key == "profiles" else msgspec.convert(value, hints[key])
            )
        except msgspec.ValidationError:
            expected = get_args(hints[key])[1].description
            found = "" if within or key == "profiles" else f", but is {value!r}"
            raise _broken(path, f"{within}{key} must be {expected}{found}.") from None
    return settings


def _profiles(path: Path, value: object) -> dict[str, Profile]:
    from farpane.agents.registry import AGENTS  # slow to import, and most commands need no agent

    profiles = {}
    for name, table in msgspec.convert(value, dict[str, dict[str, Any]]).items():
        settings = _settings(path, Profile, table, f"profiles.{name}.")
        if not name or not name.isprintable():
            raise _broken(path, f"{name!r} cannot be a profile's name.")
        if (agent := settings.get("agent", "").lower()) not in AGENTS:
            raise _broken(path, f"profiles.{name}.agent must be one of {', '.join(AGENTS)}.")
        profiles[name] = Profile(**settings | {"agent": agent})
    return profiles


def _broken(path: Path, problem: str) -> Refusal:
    return Refusal("bad_config", f"{path}: {problem}")
