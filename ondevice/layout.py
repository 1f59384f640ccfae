"""The keys of a keyboard, and taps on them."""

from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Real
from typing import Any

from ondevice import core
from ondevice.arguments import items, require, strings

Key = tuple[float, float, float, float]
Tap = tuple[float, float]

_KEY_RULE = "a key must be (x, y, width, height)"
_TAP_RULE = "a tap must be (x, y) or None"


class Layout:
    """Where each key of a keyboard is.

    Args:
        keys: For the character that each key types, its (x, y, width, height): its centre and its
            size, in any one unit, with y growing downwards. The space bar is " ", and a letter
            stands for both of its cases.

    Raises:
        TypeError: A key is not four numbers.
        ValueError: There are no keys or more than 1,000, a name is not one character, a letter is
            in two places, a number isn't finite, or a size isn't above 0.
    """

    def __init__(self, keys: Mapping[str, Key]) -> None:
        require("keys", keys, Mapping)
        names = strings("keys", keys, core.MAX_KEYS)
        self._keys = {name: _numbers(keys[name], 4, _KEY_RULE) for name in names}
        self._core = core.Layout(list(self._keys.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._keys,)


def core_layout(layout: Layout | None) -> core.Layout | None:
    if layout is None:
        return None
    require("layout", layout, Layout)
    return layout._core


def points(taps: Iterable[Tap | None] | None, characters: int) -> list[list[float] | None]:
    given = [] if taps is None else list(islice(items("taps", taps), characters + 1))
    if len(given) > characters:
        raise ValueError(f"there are more taps than the {characters} characters that they are for")
    return [None if tap is None else _numbers(tap, 2, _TAP_RULE) for tap in given]


def _numbers(value: object, count: int, rule: str) -> list[float]:
    found = []
    if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping | set):
        found = list(islice(value, count + 1))
    if len(found) != count or not all(isinstance(number, Real) for number in found):
        raise TypeError(f"{rule}, not {value!r:.80}")
    try:
        return list(map(float, found))
    except OverflowError:
        raise ValueError(f"{rule}, with finite numbers") from None
