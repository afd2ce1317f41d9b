# A tree of questions that fights in the arena; `npcraft imitate` writes such files. Try it:
#   npcraft battle FILE rules --scenario warband
format: 1
name: starter
kind: decision
game: arena                     # for your own game, list its facts and behaviours instead
params:
  stand_within: {value: 0, range: [0, 5]}
choices: [navigate, attack]     # `previous` is the one that it made last, or none
ask:
  if: in_reach or enemy_distance < stand_within
  then: attack
  else: navigate
