"""This Didn't Happen in plain Python, written from the rulebook for clarity. It shares no logic with the kernels.

Play is a generator that reads from top to bottom like the rulebook: it yields a `Question` and is sent a `Choice`.
"""

import random
from itertools import combinations

from tests.timestream.reference_board import Board, GameOver
from tests.timestream.reference_cards import Box, standin_tables
from tests.timestream.reference_pieces import Choice, End, Question, Settings, Tile


def handfuls(hand):
    return [cards for size in range(1, len(hand) + 1) for cards in combinations(hand, size)]


def hand_over(source, target, cards):
    for card in cards:
        source.remove(card)
        target.append(card)


def ask(player, topic, choices):
    """The player's choice. Nobody is asked where there is only one."""
    return choices[0] if len(choices) == 1 else (yield Question(player, topic, choices))


class Reference(Board):
    """One game. `question` is the decision at hand, or None once the game is over."""

    def __init__(self, box, settings, pick):
        super().__init__(box, settings, pick)
        self.order = list(self.players)
        self.event = None
        self._play = self.play()
        self.answer(None)

    def answer(self, choice):
        try:
            self.question = self._play.send(choice)
        except GameOver:
            self.question = None

    def play(self):
        self.settle()
        for player in self.players:
            poses = [Choice("pose", pose=(portrait, mode)) for portrait in (0, 1) for mode in (0, 1)]
            player.portrait, player.mode = (yield from ask(player, "pose", poses)).pose
        while self.round < self.settings.max_rounds:
            self.round += 1
            if self.paradoxes:
                self.active_paradox = self.pick(("active_paradox",), self.paradoxes)
            yield from self.travel_phase()
            yield from self.action_phase()
            yield from self.event_phase()
            self.experience_history()
            self.time_moves_on()
        self.finish("timeout", "out_of_rounds")

    def turn_order(self):
        self.order = sorted(self.players, key=lambda player: (self.when(player.place), player.seat))
        return self.order

    # Exchanges, in phases 1 and 2

    def exchange_and_choose(self, player, topic, choices_of):
        """Let the player exchange cards until they choose something else, which is returned."""
        choice = yield from ask(player, topic, choices_of(player) + self.exchanges(player))
        made = 0
        while choice.verb == "exchange":
            hand_over(player.hand, choice.other.hand, [choice.card] if choice.card else [])
            hand_over(choice.other.hand, player.hand, [choice.taken] if choice.taken else [])
            made += 1
            more = self.exchanges(player) if made < self.settings.hand_limit else []
            choice = yield Question(player, topic, choices_of(player) + more)
        return choice

    def exchanges(self, player):
        choices, limit = [], self.settings.hand_limit
        for other in self.players_with(player):
            if other is player or not self.may(player, "exchange") or not self.may(other, "exchange"):
                continue
            choices += [Choice("exchange", other=other, card=a, taken=b) for a in player.hand for b in other.hand]
            if len(other.hand) < limit:
                choices += [Choice("exchange", other=other, card=card) for card in player.hand]
            if len(player.hand) < limit:
                choices += [Choice("exchange", other=other, taken=card) for card in other.hand]
        return choices

    # Phase 1

    def travel_phase(self):
        for player in self.turn_order():
            choice = yield from self.exchange_and_choose(player, "travel", self.journeys)
            if choice.verb == "travel":
                if self.settings.machine_travels and self.is_at_machine(player):
                    self.machine = choice.place
                player.place, player.aside = choice.place, False

    def journeys(self, player):
        if self.destroyed or not self.may(player, "travel"):
            return [Choice("stay")]
        places = [place for place in self.stream if place is not self.machine]
        return [
            Choice("stay"),
            *(Choice("travel", place) for place in (places if self.is_at_machine(player) else [self.machine])),
        ]

    # Phase 2

    def action_phase(self):
        for player in self.turn_order():
            choice = yield from self.exchange_and_choose(player, "action", self.actions)
            yield from self.act(player, choice)
        for player in self.order:
            if isinstance(player.place, Tile) and not player.injured and self.may(player, "rotate"):
                choice = yield from ask(player, "mode", [Choice("keep_mode"), Choice("rotate")])
                if choice.verb == "rotate":
                    player.mode = 1 - player.mode

    def actions(self, player):
        here, hand = player.place, player.hand
        choices = [Choice("research", tile) for tile in self.unseen(here.era) if self.when(tile) < self.when(here)]
        if self.stacks[here.era] and self.has_room(player):
            choices.append(Choice("gather"))
        if player.injured:
            choices.append(Choice("rest"))
        if len(hand) > 1:
            choices += [Choice("cache", other=other, card=card) for other in self.ahead_of(player) for card in hand]
        workshop = isinstance(here, Tile) or self.settings.repair_place == "anywhere"
        if self.is_at_machine(player) and self.mendable and workshop:
            choices += [Choice("repair", card=card) for card in hand]
        if isinstance(here, Tile) and not here.altered:
            choices += [Choice(verb, cards=cards) for verb in ("intervene", "protect") for cards in handfuls(hand)]
        if isinstance(here, Tile) and (here.intervening or here.protecting):
            choices += [Choice("sacrifice", card=card) for card in hand]
        return [Choice("wait"), *(choice for choice in choices if self.may(player, choice.verb))]

    def unseen(self, era):
        return [tile for tile in self.tiles[era] if not tile.seen]

    def ahead_of(self, player):
        if self.settings.cache_direction == "later":
            return [other for other in self.players if self.when(other.place) > self.when(player.place)]
        return [other for other in self.players if self.when(other.place) < self.when(player.place)]

    def act(self, player, choice):
        here = player.place
        if choice.card:
            self.discard(player.hand, choice.card)
        match choice.verb:
            case "gather":
                yield from self.gather(player)
            case "research":
                choice.place.seen = True
            case "rest":
                player.injured = False
            case "cache":
                gift = yield from ask(player, "gift", [Choice("gift", cards=cards) for cards in handfuls(player.hand)])
                hand_over(player.hand, choice.other.hand, gift.cards)
                yield from self.keep_hand_limit(choice.other)
            case "repair":
                self.health += 1
                self.counts["exposed_repairs"] += self.is_deadly(here)
            case "intervene":
                hand_over(player.hand, here.intervening, choice.cards)
                self.settle()
            case "protect":
                hand_over(player.hand, here.protecting, choice.cards)
                self.settle()
            case "sacrifice":
                self.discard(here.intervening, *here.intervening)
                self.discard(here.protecting, *here.protecting)
                self.draw_paradox()
                self.settle()

    def gather(self, player):
        self.draw_resource(player)
        yield from self.keep_hand_limit(player)

    def keep_hand_limit(self, player):
        while len(player.hand) > self.settings.hand_limit:
            yield from self.discard_one(player)

    def discard_one(self, player):
        choice = yield from ask(player, "discard", [Choice("discard", card=card) for card in player.hand])
        self.discard(player.hand, choice.card)

    # Phase 3

    def event_phase(self):
        for player in self.turn_order():
            if isinstance(player.place, Tile) and self.box.events:
                yield from self.face_event(player)
                continue
            player.bars.clear()
            if self.is_in_danger(player):
                self.damage(player)
            elif isinstance(player.place, End):
                yield from self.gather(player)
        if self.is_deadly(self.machine) and not self.destroyed:
            self.counts["rounds_exposed"] += 1
            self.damage_machine()
        if self.paradox_says("harm"):
            self.damage_machine()
        self.check_loss()

    def face_event(self, player):
        self.event = self.pick(("events", player.seat), self.box.events)
        section = self.event.sections[player.place.era]
        can_pass = section.test <= player.assets and self.may(player, "tests")
        player.bars.clear()
        steps = section.effect
        if section.test:
            choices = [Choice("pass_test"), Choice("fail_test")] if can_pass else [Choice("fail_test")]
            if (yield from ask(player, "test", choices)).verb == "fail_test":
                steps = section.fail
        for step in steps:
            yield from self.follow(player, step)
            self.check_loss()
        self.event = None

    def follow(self, player, step):
        era = player.place.era
        match step.split():
            case ["damage"]:
                self.damage(player)
            case ["heal"]:
                player.injured = False
            case ["lost"]:
                self.lose_in_time(player)
            case ["draw"]:
                yield from self.gather(player)
            case ["discard"] if player.hand:
                yield from self.discard_one(player)
            case ["forward"]:
                player.place = self.next_place(player.place)
            case ["back"] if player.place is not self.tiles[era][0]:
                player.place, player.aside = self.stream[self.when(player.place) - 1], False
            case ["peek"] if self.unseen(era):
                choice = yield from ask(player, "peek", [Choice("peek", tile) for tile in self.unseen(era)])
                choice.place.seen = True
            case ["harm"]:
                self.damage_machine()
            case ["mend"] if self.mendable:
                self.health += 1
            case ["paradox"]:
                self.draw_paradox()
            case ["flip"]:
                player.portrait = 1 - player.portrait
            case ["bar", deed]:
                player.bars.add(deed)

    # Phases 4 and 5

    def experience_history(self):
        for player in self.players:
            if isinstance(player.place, Tile) and self.may(player, "history"):
                player.place.seen = True

    def time_moves_on(self):
        for _ in range(2 if self.paradox_says("rush") else 1):
            for player in self.players:
                if self.may(player, "drift"):
                    player.place = self.next_place(player.place)
            if not self.paradox_says("bar drift"):
                self.machine = self.next_place(self.machine)
        self.check_loss()


def play_random(seed: int, games: int) -> int:
    """Play random games on the stand-in cards at the default settings, and return how many decisions they took."""
    box, chance, decisions = Box(standin_tables()), random.Random(seed), 0
    for _ in range(games):
        game = Reference(box, Settings(), lambda purpose, cards: chance.choice(cards))
        while game.question:
            game.answer(chance.choice(game.question.choices))
            decisions += 1
    return decisions
