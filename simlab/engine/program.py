"""A program: the compiled policies of one table, and the memory in which one thread plays."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable
from typing import Any

from simlab.engine import loop, reach
from simlab.engine.game import RANDOM, Game, Policy
from simlab.engine.kernel import compile_kernel
from simlab.engine.primitives import ask
from simlab.engine.records import address_of, load_bytes
from simlab.engine.variant import Variant
from simlab.errors import SimlabError


class Program:
    """A game's kernels, each compiled when first needed. It holds the code as it was then: make a new one for each run.

    `checked` turns on bounds checks in simlab's own code too.
    """

    def __init__(self, game: Game, checked: bool = False) -> None:
        self.game = game
        self._checked = checked
        self._entries = loop.entries(game)
        self.fingerprints = reach.Fingerprints()
        self._addresses: dict[Any, int] = {}
        self._asked: dict[Policy, list[Policy]] = {}

    def _kernel(self, entry: Callable[[Any, Any], int], label: str, checked: bool = False) -> int:
        return compile_kernel(entry, (loop.Job, self.game.turn_record), label, checked or self._checked)

    @functools.cached_property
    def play(self) -> int:
        return self._kernel(self._entries.play, f"the rules of {self.game.name}")

    @functools.cached_property
    def obey(self) -> int:
        return self._kernel(self._entries.obey, f"the rules of {self.game.name} for replays", checked=True)

    @functools.cached_property
    def decide(self) -> int:
        return self._kernel(loop.decide_entry(self.game), f"the turns of {self.game.name} for replays")

    def _chooser(self, choose: Callable[[Any], int], label: str) -> int:
        if choose not in self._addresses:
            entry, turn = loop.policy_entry(choose, guarded=not reach.is_ours(choose)), self.game.turn_record
            self._addresses[choose] = compile_kernel(entry, (turn, turn), label, self._checked)
        return self._addresses[choose]

    def _choose(self, policy: Policy) -> int:
        return self._chooser(policy.choose, f"the policy {policy.name} for {self.game.name}")

    def _peek(self, policy: Policy) -> int:
        if policy.peek and policy.peek not in self._addresses:
            records = (self.game.turn_record, self.game.hidden)
            label = f"what {policy.name} sees in {self.game.name}"
            self._addresses[policy.peek] = compile_kernel(loop.peek_entry(policy.peek), records, label, self._checked)
        return self._addresses.get(policy.peek, 0)

    def _delegates(self, policy: Policy) -> list[Policy]:
        """The policies that `policy` may `ask`, directly or not: those whose names stand in its code."""
        if policy not in self._asked:
            self._asked[policy] = []
            fingerprints = reach.Fingerprints()
            fingerprints.of(loop.policy_entry(policy.choose, guarded=False))
            named = fingerprints.strings if ask in fingerprints.functions else set()
            direct = [other for name, other in self.game.ladder.items() if name in named and not other.peek]
            found = [*direct, *(further for other in direct for further in self._delegates(other))]
            if policy in found:
                raise SimlabError(f"The policy {policy.name} asks itself for a move, which would never end.")
            self._asked[policy] = found
        return self._asked[policy]

    def _cast(self, variant: Variant) -> list[Policy]:
        """Every policy that may make a move in the variant's games."""
        return [*variant.policies, *(other for policy in variant.policies for other in self._delegates(policy))]

    def _mistake(self, variant: Variant) -> int:
        mistake = self.game.mistake or loop.any_other_move
        return self._chooser(mistake, f"the mistakes of {self.game.name}") if variant.settings["mistake_rate"] else 0

    def fingerprint(self, variant: Variant) -> str:
        """Stands for all the code that decides the variant's games."""
        mistake = (self.game.mistake or loop.any_other_move) if variant.settings["mistake_rate"] else None
        parts = [self._entries.play, mistake, *(part for p in self._cast(variant) for part in (p.choose, p.peek))]
        prints = [self.fingerprints.of(source) for part in parts if (source := reach.source_function(part))]
        return hashlib.sha256("".join(prints).encode()).hexdigest()[:32]

    def has_users_code(self, variant: Variant) -> bool:
        return not all(map(reach.is_ours, (self.game.step, *(policy.choose for policy in variant.policies))))

    def compile(self, variant: Variant) -> None:
        """Make every kernel that a batch of the variant needs."""
        _ = self.play, self._mistake(variant)
        for policy in self._cast(variant):
            if policy is not RANDOM:
                _ = self._choose(policy), self._peek(policy)

    def seat(self, variant: Variant, desk: Desk) -> None:
        """Make `desk` ready to play the variant."""
        job = desk.job
        load_bytes(desk.turn.rules, variant.rules)
        job.seats = variant.seats
        seated = [variant.policy_at(seat) for seat in range(variant.seats)]
        job.choose[: len(seated)] = [loop.AT_RANDOM if policy is RANDOM else self._choose(policy) for policy in seated]
        job.peek[: len(seated)] = [self._peek(policy) for policy in seated]
        for other in self._cast(variant)[len(variant.policies) :]:
            setattr(desk.turn.delegates, other.name, self._choose(other))
        job.mistake_rate = variant.settings["mistake_rate"]
        job.mistake = self._mistake(variant)


class Desk:
    """The memory in which one thread plays a game."""

    def __init__(self, game: Game, halt: loop.Halt | None = None) -> None:
        self.turn = game.turn_record()
        self.hidden = game.hidden()
        self.halt = halt or loop.Halt()
        self.job = loop.Job()
        self.job.hidden = address_of(self.hidden)
        self.job.halt = address_of(self.halt)
