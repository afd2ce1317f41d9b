# Three a side, walking their rounds until they meet. Two of each three carry a grenade.
# The map looks the same from both sides.
format: 1
name: outpost
steps_per_second: 10
time_limit: 90
stats: {sight: 9}
zones:
  yard: Y
teams:
  - name: blue
    spawn: A
    route: [[3, 2], [14, 2], [14, 8], [3, 13]]
    members: &squad
      - {size: 2, stats: {grenade: {count: 1}}}
      - {size: 1}
  - name: red
    spawn: B
    route: [[26, 13], [15, 13], [15, 7], [26, 2]]
    members: *squad
map: |
  ##############################
  #............................#
  #............................#
  #.......................##...#
  #.....######......####..##...#
  #AA...#..............#.......#
  #AA...#.....YYYYYY...#.......#
  #AA.........YYYYYY.........BB#
  #AA.........YYYYYY.........BB#
  #.......#...YYYYYY.....#...BB#
  #.......#..............#...BB#
  #...##..####......######.....#
  #...##.......................#
  #............................#
  #............................#
  ##############################
