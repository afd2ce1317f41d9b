# A utility brain: each option is scored at every step, and the best one wins.
format: 1
name: opportunist
kind: utility
game: arena
inertia: 0.15
options:
  patrol:
    weight: 0.05
  kite:
    if: sees_enemy
    weight: {value: 0.6, range: [0, 1]}
    score:
      - {of: enemy_distance, from: 1, to: {value: 6, range: [2, 12]}, curve: smooth}
  berserk:
    if: sees_enemy
    score:
      - {of: enemy_distance, from: {value: 8, range: [3, 12]}, to: 2, floor: 0.1}
      - {of: health - enemy_health, from: -1, to: 0.5, curve: fast, floor: 0.3}
  heal:
    if: not sees_enemy
    weight: {value: 0.5, range: [0, 1]}
    score:
      - {of: health, from: 0.8, to: 0.2}
      - {of: enemy_distance, from: 6, to: 12}
