"""Which key does what: the table of actions, as changed by the user's keys.toml."""

import string
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from textual.events import Key
from textual.keys import Keys

from sketchscape.errors import SketchscapeError, located, unknown
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.labels import BUILT_IN
from sketchscape.textfiles import read_text
from sketchscape_tui.app.actions import ACTIONS, TOGETHER, Action, Scope

ERASER = "."
_NAMED_KEYS = sorted({key.value for key in Keys if key.value[0].isalpha()} - {"ctrl+c"})
_RESERVED: dict[Scope, dict[str, str]] = {
    "canvas": dict.fromkeys(string.digits, "a taught brush")
    | {label.glyph: f"the {label.name} brush" for label in BUILT_IN.brushes}
    | {ERASER: "the eraser"},
    "colours": {key: c.name for c in COLOURS for key in (c.glyph, c.glyph.upper())},
}
_RESERVED["shape"] = _RESERVED["lesson"] = _RESERVED["canvas"] | {"y": "the brush being taught"}
_SYMBOLS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc"}
_SYMBOLS |= {"pageup": "PgUp", "pagedown": "PgDn"}


class Keymap:
    """Keys are single characters, or Textual's names such as `space` and `ctrl+z`."""

    def __init__(self, changes: Mapping[str, object] | None = None) -> None:
        self._keys = {a.id: a.keys.split() for actions in ACTIONS.values() for a in actions}
        for name, keys in (changes or {}).items():
            if name not in self._keys:
                raise SketchscapeError(unknown("action", name, self._keys))
            with located(name):
                self._keys[name] = [
                    _key(key) for key in (keys if isinstance(keys, list) else [keys])
                ]
        for scopes in TOGETHER:
            self._check_clashes(scopes)
        self._actions = {
            (scope, key): action
            for scope, actions in ACTIONS.items()
            for action in actions
            for key in self._keys[action.id]
        }

    @classmethod
    def load(cls, path: Path) -> "Keymap":
        """Read lines such as `undo = ["U", "ctrl+z"]`. With no file, the defaults hold."""
        if not path.exists():
            return cls()
        text = read_text(path)
        with located(str(path)):
            try:
                return cls(tomllib.loads(text))
            except tomllib.TOMLDecodeError as error:
                raise SketchscapeError(str(error)) from error

    def find(self, scope: Scope, key: str) -> Action | None:
        return self._actions.get((scope, key))

    def shown(self, name: str) -> list[str]:
        """An action's keys as people write them, the main one first."""
        return [key if len(key) == 1 else _spelt(key) for key in self._keys[name]]

    def main(self, name: str) -> str:
        return next(iter(self.shown(name)), "")

    def _check_clashes(self, scopes: Sequence[Scope]) -> None:
        owners = dict(_RESERVED.get(scopes[0], {}))
        for action in (action for scope in scopes for action in ACTIONS[scope]):
            for key in self._keys[action.id]:
                if owners.setdefault(key, action.id) != action.id:
                    raise SketchscapeError(
                        f"{key!r} is the key of both {action.id} and {owners[key]}"
                    )


def plain_key(event: Key) -> str:
    """Spell a key as the table does.

    >>> plain_key(Key("question_mark", "?")), plain_key(Key("space", " "))
    ('?', 'space')
    """
    is_plain = event.is_printable and event.key != "space" and "+" not in event.key
    return (is_plain and event.character) or event.key


def _key(key: object) -> str:
    if not isinstance(key, str):
        raise SketchscapeError('write a key in quotes, as "U", or a list of them')
    if len(key) == 1 and key.isprintable():
        return "space" if key == " " else key
    if key.lower() not in _NAMED_KEYS:
        raise SketchscapeError(unknown("key", key.lower(), _NAMED_KEYS))
    return key.lower()


def _spelt(key: str) -> str:
    return "+".join(_SYMBOLS.get(part, part.capitalize()) for part in key.split("+"))
