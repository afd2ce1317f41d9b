# A state machine that fights in the arena. Try it:
#   npcraft check FILE
#   npcraft battle FILE veteran
#   npcraft evolve FILE
format: 1
name: starter
kind: machine

# For your own game, replace this line with its lists:
#   facts: [sees_enemy, enemy_distance, health]
#   behaviours: [idle, kite, berserk, cover, heal]
game: arena

params:                         # a range lets evolve tune the value
  retreat_below: {value: 0.3, range: [0, 1]}
  charge_within: {value: 3, range: [1, 10]}

events:                         # each is raised once, when its condition becomes true
  hurt: health < retreat_below

on:                             # rules that hold in every state
  - event: hurt
    to: {cover: 0.5, stay: 0.5} # odds are rolled once when the rule fires, and are tunable

start: idle
states:                         # a state does the behaviour of its name, unless it says `do:`
  idle:
    on:
      - when: sees_enemy
        to: {kite: 0.5, berserk: 0.5}
  kite:
    do: kite(distance=6)
    on:
      - when: enemy_distance < charge_within
        to: berserk
  berserk:
  cover:
    on:
      - {event: succeeded, to: heal}    # the game says how the behaviour ended
      - {event: failed, to: berserk}
  heal:
    on:
      - {event: done, to: kite}
