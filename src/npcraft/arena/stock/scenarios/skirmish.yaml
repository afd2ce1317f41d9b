# Two against two among obstacles, after Andersson (2013).
# The map looks the same from both sides.
format: 1
name: skirmish
steps_per_second: 10
time_limit: 60
teams:
  - {name: blue, size: 2, spawn: A}
  - {name: red, size: 2, spawn: B}
map: |
  ########################
  #......................#
  #......................#
  #......##......#.......#
  #......##......#...##..#
  #AAA...........#.......#
  #AAA................BBB#
  #AAA.......##.......BBB#
  #AAA.......##.......BBB#
  #AAA................BBB#
  #.......#...........BBB#
  #..##...#......##......#
  #.......#......##......#
  #......................#
  #......................#
  ########################
