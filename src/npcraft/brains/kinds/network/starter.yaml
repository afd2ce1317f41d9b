# A small network that fights in the arena; `npcraft imitate` and `reinforce` write larger ones.
#   npcraft battle FILE rules --scenario warband
format: 1
name: starter
kind: network
game: arena                     # for your own game, list its facts and behaviours instead
choices: [navigate, attack]     # the one with the highest output wins
inputs: [in_reach, previous == attack]
layers:
  - activation: identity        # or relu, tanh, logistic, lstm
    weights:                    # a row for each input
      - [0, 1]
      - [0, 0]
    biases: [0.5, 0]
