# Only ever holds a distance and shoots.
format: 1
name: kiter
kind: machine
game: arena
states:
  kite:
