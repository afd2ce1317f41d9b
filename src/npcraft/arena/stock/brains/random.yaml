# The skirmish machine, with its odds drawn afresh for each battle.
format: 1
name: random
kind: machine
game: arena
odds: random
params:
  hurt_below: {value: 0.5, range: [0, 1]}
  enemy_hurt_below: {value: 0.5, range: [0, 1]}
  close_within: {value: 3, range: [1, 9]}
events:
  enemy_found: sees_enemy
  enemy_hurt: enemy_health < enemy_hurt_below
  hurt: health < hurt_below
  enemy_close: enemy_distance < close_within
on:
  - event: ally_seeks_cover
    to: {berserk: 0.25, kite: 0.25, cover: 0.25, heal: 0.25}
start: idle
states:
  idle:
    on:
      - event: enemy_found
        to: {berserk: 0.25, kite: 0.25, cover: 0.25, heal: 0.25}
  fighting:
    on:
      - event: enemy_hurt
        to: {berserk: 0.25, kite: 0.25, cover: 0.25, heal: 0.25}
      - event: hurt
        to: {berserk: 0.25, kite: 0.25, cover: 0.25, heal: 0.25}
    states:
      berserk:
      kite:
        on:
          - event: enemy_close
            to: {berserk: 0.25, kite: 0.25, cover: 0.25, heal: 0.25}
  cover:
    on:
      - event: no_cover
        to: {berserk: 0.25, kite: 0.25, cover: 0.25, heal: 0.25}
      - event: in_cover
        to: {berserk: 0.25, kite: 0.25, cover: 0.25, heal: 0.25}
  heal:
    on:
      - event: heal_interrupted
        to: {berserk: 0.333, kite: 0.333, cover: 0.333}
      - event: heal_done
        to: {berserk: 0.333, kite: 0.333, cover: 0.333}
