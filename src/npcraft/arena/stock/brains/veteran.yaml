# The skirmish machine with its odds set by hand: shoot while the enemy comes on, then
# charge. A fighter that is being chased seldom gets the time to hide and heal.
format: 1
name: veteran
kind: machine
game: arena
params:
  hurt_below: {value: 0.5, range: [0, 1]}
  enemy_hurt_below: {value: 0.5, range: [0, 1]}
  close_within: {value: 5.5, range: [1, 9]}
events:
  enemy_found: sees_enemy
  enemy_hurt: enemy_health < enemy_hurt_below
  hurt: health < hurt_below
  enemy_close: enemy_distance < close_within
on:
  - event: ally_seeks_cover
    to: {berserk: 1, kite: 0, cover: 0, heal: 0}
start: idle
states:
  idle:
    on:
      - event: enemy_found
        to: {berserk: 0.25, kite: 0.75, cover: 0, heal: 0}
  fighting:
    on:
      - event: enemy_hurt
        to: {berserk: 1, kite: 0, cover: 0, heal: 0}
      - event: hurt
        to: {berserk: 1, kite: 0, cover: 0, heal: 0}
    states:
      berserk:
      kite:
        on:
          - event: enemy_close
            to: {berserk: 1, kite: 0, cover: 0, heal: 0}
  cover:
    on:
      - event: no_cover
        to: {berserk: 1, kite: 0, cover: 0, heal: 0}
      - event: in_cover
        to: {berserk: 0, kite: 0, cover: 0, heal: 1}
  heal:
    on:
      - event: heal_interrupted
        to: {berserk: 1, kite: 0, cover: 0}
      - event: heal_done
        to: {berserk: 0, kite: 1, cover: 0}
