# A team: its own brain gives the order, and each member decides how to carry it out.
format: 1
name: captain
kind: machine
game: team
params:
  charge_within: {value: 4, range: [1, 9]}
  retreat_behind: {value: 0.3, range: [0, 1]}
states:
  advance:
    do: press
    on:
      - {when: enemy_distance < 8.5, to: stand}
  stand:
    do: hold
    on:
      - {when: enemy_distance < charge_within, to: charge}
      - {when: in_contact == 0 or time_in_state > 6, to: charge}
      - {when: health < enemy_health - retreat_behind, to: regroup}
  charge:
    do: press
  regroup:
    do: fall_back
    on:
      - {when: time_in_state > 3 or enemy_distance < 2, to: charge}
members:
  game: arena
  params:
    defend_within: {value: 2, range: [1, 9]}
  tree:
    selector:
      - {while: order == press or enemy_distance < defend_within, do: berserk}
      - {while: order == fall_back, do: fall_back}
      - {while: sees_enemy and enemy_distance < 9, do: hold}
      - kite
