"""A duel with a bandit. WASD moves, and the mouse aims and shoots.

    python duel.py              the brain in bandit.yaml; edit it while you play
    python duel.py shipped      the exported levels in that folder, without npcraft

`play` is the same game without a window, with a stand-in for the player.
"""

import importlib
import random
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pygame
from pygame import Vector2

WIDTH, HEIGHT = 720, 440
DT = 1 / 30
TIME_LIMIT = 40
RADIUS, SPEED, BULLET_SPEED, HEALTH = 15, 130, 420, 5
RELOAD = 0.8  # the player's
DURATIONS = {"shoot": 0.55, "dodge": 0.35, "retreat": 0.8}


@dataclass
class Gunner:
    position: Vector2
    health: int = HEALTH
    bullets: list[tuple[Vector2, Vector2]] = field(default_factory=list)

    def walk(self, direction: Vector2, pace: float = 1.0) -> None:
        if direction:
            x, y = self.position + direction.normalize() * SPEED * pace * DT
            self.position.update(min(max(x, 20), WIDTH - 20), min(max(y, 20), HEIGHT - 20))

    def fire(self, direction: Vector2) -> None:
        if direction:
            self.bullets.append((self.position.copy(), direction.normalize() * BULLET_SPEED * DT))

    def fly_bullets(self, target: "Gunner") -> None:
        flying = []
        for position, step in self.bullets:
            position += step
            if position.distance_to(target.position) < RADIUS + 3:
                target.health -= 1
            elif 0 < position.x < WIDTH and 0 < position.y < HEIGHT:
                flying.append((position, step))
        self.bullets = flying


class Duel:
    def __init__(self, brain: Any, seed: int) -> None:
        self.dice = random.Random(seed)
        self.player = Gunner(Vector2(80, self.dice.uniform(60, HEIGHT - 60)))
        self.bandit = Gunner(Vector2(WIDTH - 80, self.dice.uniform(60, HEIGHT - 60)))
        self.mind = brain.spawn(seed)
        self.time = self.loaded_at = self.began = self.said_until = 0.0
        self.sidestep, self.said = 90, ""

    @property
    def over(self) -> bool:
        return min(self.player.health, self.bandit.health) <= 0 or self.time > TIME_LIMIT

    @property
    def bandit_won(self) -> bool:
        return self.player.health <= 0 < self.bandit.health

    def step(self, move: Vector2, aim: Vector2 | None) -> None:
        self.time += DT
        self.player.walk(move)
        if aim is not None and self.time >= self.loaded_at:
            self.loaded_at = self.time + RELOAD
            self.player.fire(aim)
            self.mind.send("shot_at")
        self._bandits_turn()
        self.player.fly_bullets(self.bandit)
        self.bandit.fly_bullets(self.player)

    def _bandits_turn(self) -> None:
        """All that the game has to do for a brain: tell it the facts, and carry out its answer."""
        bandit, mind = self.bandit, self.mind
        towards = self.player.position - bandit.position
        behaviour = mind.decide(
            {"distance": towards.length(), "health": bandit.health / HEALTH}, DT
        )
        if mind.started:
            self.began, self.sidestep = self.time, self.dice.choice([-90, 90])
        for effect in mind.effects:
            self.said, self.said_until = effect.args[0], self.time + 1.5
        if behaviour == "approach":
            bandit.walk(towards)
        elif behaviour == "retreat":
            bandit.walk(-towards)
        elif behaviour == "dodge":
            bandit.walk(towards.rotate(self.sidestep), pace=1.5)
        if self.time - self.began >= DURATIONS.get(behaviour, TIME_LIMIT):
            if behaviour == "shoot":
                bandit.fire(towards.rotate(self.dice.uniform(-1, 1) * mind.args["spread"]))
            self.began = self.time
            mind.finish()


def play(brain: Any, seed: int) -> float:
    """The bandit's score against a middling player who shoots and shuffles. Above 0 is a win."""
    duel, dice, move = Duel(brain, seed), random.Random(seed + 1), Vector2()
    while not duel.over:
        towards = duel.bandit.position - duel.player.position
        if dice.random() < 0.05:
            move = towards.rotate(dice.uniform(0, 360)) * dice.choice([0, 0, 1])
        duel.step(move, towards.rotate(dice.gauss(0, 4)))
    lead = duel.bandit.health - duel.player.health
    return lead if duel.bandit_won else min(lead, 0)


def draw(screen: pygame.Surface, font: pygame.font.Font, duel: Duel, heading: str) -> None:
    screen.fill("#efe2c3")
    for gunner, colour in ((duel.player, "#2456c9"), (duel.bandit, "#c4302b")):
        pygame.draw.circle(screen, colour, gunner.position, RADIUS)
        for point in range(gunner.health):
            pygame.draw.circle(screen, colour, gunner.position + Vector2(point * 8 - 16, 23), 3)
        for position, _ in gunner.bullets:
            pygame.draw.circle(screen, "#222222", position, 3)
    words = duel.said if duel.time < duel.said_until else duel.mind.state or ""
    label = font.render(words, True, "#222222")
    screen.blit(label, label.get_rect(midbottom=duel.bandit.position - Vector2(0, 18)))
    screen.blit(font.render(heading, True, "#222222"), (12, 10))
    pygame.display.flip()


def load_levels(folder: str | None) -> Any:
    if folder is None:
        import npcraft

        return npcraft.Difficulty([npcraft.LiveBrain(Path(__file__).with_name("bandit.yaml"))])
    sys.path.insert(0, folder)
    runtime = importlib.import_module("npcraft_runtime")
    files = [Path(folder, f"{level}.json") for level in ("easy", "normal", "hard")]
    return runtime.Difficulty([runtime.load_brain(file) for file in files])


def main(folder: str | None = None) -> None:
    difficulty = load_levels(folder)
    pygame.init()
    screen, clock = pygame.display.set_mode((WIDTH, HEIGHT)), pygame.time.Clock()
    font, duel = pygame.font.Font(None, 24), Duel(difficulty.level, random.getrandbits(30))
    wins = losses = 0
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        if folder is None:
            try:
                difficulty.level.reload()
            except ValueError as fault:
                print(fault)
        held = pygame.key.get_pressed()
        move = Vector2(held[pygame.K_d] - held[pygame.K_a], held[pygame.K_s] - held[pygame.K_w])
        aim = Vector2(pygame.mouse.get_pos()) - duel.player.position
        duel.step(move, aim if pygame.mouse.get_pressed()[0] else None)
        draw(screen, font, duel, f"You {wins} : {losses} Bandit     level {difficulty.index + 1}")
        if duel.over:
            won = duel.bandit.health <= 0
            wins, losses = wins + won, losses + duel.bandit_won
            duel = Duel(difficulty.record(player_won=won), random.getrandbits(30))
        clock.tick(1 / DT)


if __name__ == "__main__":
    main(*sys.argv[1:2])
