# A team that fights in the arena. Its own brain gives the order; either part can be of any kind.
# Try it:
#   npcraft show FILE
#   npcraft battle FILE veteran
#   npcraft evolve FILE
format: 1
name: starter
kind: machine
game: team

params:
  charge_within: {value: 3, range: [1, 9]}
states:                         # the orders are press, hold and fall_back
  hold:
    on:
      - {when: enemy_distance < charge_within or time_in_state > 8, to: press}
  press:

members:                        # the brain of each of them; evolve tunes both together
  game: arena
  tree:
    selector:
      - {while: order == press, do: berserk}
      - {while: order == fall_back, do: fall_back}
      - hold
