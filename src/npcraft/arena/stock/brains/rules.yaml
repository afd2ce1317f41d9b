# A machine for warband: close in and fight, and when badly hurt let an ally take the blows.
format: 1
name: rules
kind: machine
game: arena
params:
  hurt_below: {value: 0.3, range: [0, 1]}
  safe_beyond: {value: 5, range: [1, 10]}
states:
  idle:
    on:
      - {when: sees_enemy, to: navigate}
  navigate:
    on:
      - {when: in_reach, to: attack}
      - {when: not sees_enemy, to: idle}
  attack:
    on:
      - when: health < hurt_below and in_enemy_reach and enemy_health > 0.5 and allies_near > 0
        to: retreat
      - {when: not in_reach, to: navigate}
  retreat:
    on:
      - {when: enemy_distance > safe_beyond or enemy_health <= 0.5 or allies_near == 0, to: navigate}
