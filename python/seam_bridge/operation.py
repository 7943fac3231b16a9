"""What the harness says of each operation, so that the bridge knows none by name."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from seam_bridge.abi import Param


@dataclass
class Operation:
    params: dict[str, str] = field(default_factory=dict)  # the kind of each
    inputs: list[dict[str, Any]] = field(default_factory=list)
    outputs: list[dict[str, Any]] = field(default_factory=list)  # but for a count
    least_inputs: int = 0  # the others are optional
    has_count: bool = False
    is_classic: bool = True
    has_axis: bool = False  # which the parameter `axis` picks
    works_in_place: bool = False  # as the parameter `in_place` says
    words: dict[str, dict[str, object]] = field(default_factory=dict)  # of a Python definition

    def value_of(self, name: str, param: Param) -> Any:
        kind = self.params[name]
        if kind == "word":
            word = param.text.decode()
            return self.words.get(name, {}).get(word, word)
        if kind == "real":
            return param.real
        return bool(param.integer) if kind == "boolean" else param.integer


class Registry:
    def __init__(self) -> None:
        self.describe: Callable[[bytes], bytes] = lambda _name: b"null"
        self.departures: Callable[[], bytes] = bytes  # see offered_departures in the harness
        self.known: dict[str, Operation] = {}
        self.words: dict[str, dict[str, dict[str, object]]] = {}

    def __getitem__(self, name: str) -> Operation:
        if name not in self.known:
            described = json.loads(self.describe(name.encode())) or {}
            self.known[name] = Operation(**described, words=self.words.get(name, {}))
        return self.known[name]


OPERATIONS = Registry()
