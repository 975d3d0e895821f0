"""The built-in `party` as a user would write it in Python. Prints the party's share of wins."""

import random
import sys
from dataclasses import dataclass


def roll(count: int, sides: int) -> int:
    return sum(random.randint(1, sides) for _ in range(count))


@dataclass(eq=False)
class Fighter:
    kind: str
    health: int
    ac: int
    dex: int
    to_hit: int
    die: int
    bonus: int
    slots: int = 0
    has_special: bool = True
    is_blessed: bool = False


def standing(team: list[Fighter]) -> list[Fighter]:
    return [fighter for fighter in team if fighter.health > 0]


def weakest(team: list[Fighter]) -> Fighter:
    return min(standing(team), key=lambda fighter: fighter.health)


def attack(actor: Fighter, target: Fighter) -> int:
    """How many times the damage dice are rolled: 0 on a miss, 2 on a natural 20."""
    face = roll(1, 20)
    if face in (1, 20):
        return 2 * (face == 20)
    return int(face + actor.to_hit + roll(actor.is_blessed, 4) >= target.ac)


def strike(actor: Fighter, target: Fighter) -> int:
    count = attack(actor, target)
    if count:
        target.health -= roll(count, actor.die) + actor.bonus
    return count


def burn(target: Fighter, damage: float) -> None:
    target.health -= int(damage / 2 if target.kind == "chief" else damage)


def take_turn(actor: Fighter, party: list[Fighter], goblins: list[Fighter]) -> None:
    if actor.kind == "warrior":
        if actor.has_special and actor.health <= 14:
            actor.has_special = False
            actor.health += roll(1, 10) + 3
        strike(actor, weakest(goblins))
    elif actor.kind == "rogue":
        can_cheat, target = len(standing(party)) > 1, None
        for _ in range(2):
            if not standing(goblins):
                break
            if target is None or target.health <= 0:
                target = max(standing(goblins), key=lambda fighter: fighter.health)
            count = strike(actor, target)
            if count and can_cheat and target.health > 0:
                can_cheat = False
                target.health -= roll(2 * count, 6)
    elif actor.kind == "priest":
        fallen = [fighter for fighter in party if fighter.health <= 0]
        if fallen and actor.slots:
            actor.slots -= 1
            fallen[0].health = roll(2, 4) + 3
        if actor.has_special and actor.slots:
            actor.has_special, actor.slots = False, actor.slots - 1
            for ally in standing(party)[:3]:
                ally.is_blessed = True
        else:
            strike(actor, weakest(goblins))
    elif actor.kind == "mage":
        enemies = standing(goblins)
        if actor.slots and len(enemies) >= 3:
            actor.slots -= 1
            for enemy in random.sample(enemies, 3):
                has_saved = roll(1, 20) + enemy.dex >= 13
                burn(enemy, roll(3, 6) / (1 + has_saved))
        else:
            enemy = random.choice(enemies)
            burn(enemy, roll(attack(actor, enemy), 10))
    else:
        victim = random.choice(standing(party))
        strike(actor, victim)
        if actor.kind == "chief" and standing(party):
            if victim.health <= 0:
                victim = random.choice(standing(party))
            strike(actor, victim)


def party_wins() -> bool:
    party = [
        Fighter("warrior", 28, 18, 1, 5, 8, 3),
        Fighter("rogue", 21, 15, 3, 5, 4, 2),
        Fighter("priest", 24, 16, 0, 4, 6, 2, slots=3),
        Fighter("mage", 17, 12, 2, 5, 0, 0, slots=2),
    ]
    goblins = [Fighter("goblin", roll(2, 6) + 2, 15, 2, 4, 6, 2) for _ in range(6)]
    goblins.append(Fighter("chief", 55, 16, 2, 5, 10, 3))
    order = sorted(party + goblins, key=lambda it: -roll(1, 20) - it.dex + random.random())
    while True:
        for actor in order:
            if actor.health > 0:
                take_turn(actor, party, goblins)
            if not standing(party) or not standing(goblins):
                return bool(standing(party))


if __name__ == "__main__":
    trials = int(sys.argv[1])
    random.seed(1)
    print(sum(party_wins() for _ in range(trials)) / trials)
