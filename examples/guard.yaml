format: 1
name: guard
kind: machine
facts: [sees_enemy, enemy_distance, health]   # what the game tells the brain
behaviours: [patrol, chase, flee]             # what the game can do
params:
  brave_above: {value: 0.3, range: [0, 1]}    # a range makes it tunable
start: patrol
states:
  patrol:                                     # does the behaviour of its name, or `do:`
    on:
      - when: sees_enemy and enemy_distance < 8
        to: {chase: 0.75, flee: 0.25}         # odds are tunable unless locked
  chase:
    on:
      - when: health < brave_above
        to: flee
  flee:
    on:
      - when: time_in_state > 5
        to: patrol
