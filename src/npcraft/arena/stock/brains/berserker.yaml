# Only ever runs in and strikes.
format: 1
name: berserker
kind: machine
game: arena
states:
  berserk:
