# A behaviour tree that fights in the arena.
# Try it:
#   npcraft show FILE
#   npcraft battle FILE veteran
#   npcraft evolve FILE
format: 1
name: starter
kind: tree
game: arena                     # for your own game, list its facts and behaviours instead

params:                         # a range lets evolve tune the value
  hide_below: {value: 0.3, range: [0, 1]}
  charge_within: {value: 3, range: [1, 10]}

tree:
  selector:                     # the first child that does not fail runs; earlier ones take over
    - if: health < hide_below   # tested when the node starts
      cooldown: 10
      sequence: [cover, heal]   # each runs until the game says that it has ended
    - while: sees_enemy         # tested at every decision
      subtree: fight
    - patrol

subtrees:
  fight:
    selector:
      - {if: enemy_distance < charge_within, do: berserk}
      - random:                 # odds are tunable
          - {odds: 0.7, do: kite, timeout: 4}
          - {odds: 0.3, do: berserk}
