# A utility brain that fights in the arena.
# Try it:
#   npcraft show FILE
#   npcraft battle FILE veteran
#   npcraft evolve FILE
format: 1
name: starter
kind: utility
game: arena                     # for your own game, list its facts and behaviours instead

inertia: 0.15                   # the option in hand counts for this much more

options:                        # the highest weight times scores wins
  patrol:
    weight: 0.1
  kite:
    if: sees_enemy
    weight: {value: 0.5, range: [0, 1]}         # a range lets evolve tune it
  berserk:
    if: sees_enemy
    score:                      # each goes from 0 at `from` to 1 at `to`
      - {of: enemy_distance, from: 8, to: 2, curve: smooth}
      - {of: health, from: 0, to: 0.5, floor: 0.5}
