# A planner that fights in the arena.
# Try it:
#   npcraft show FILE
#   npcraft battle FILE veteran
#   npcraft evolve FILE
format: 1
name: starter
kind: planner
game: arena                     # for your own game, list its facts and behaviours instead

conditions:                     # what goals and actions talk about
  in_reach: enemy_distance < 1.6
  has_grenade: grenades > 0
  enemy_hurt: false             # never so, so there is always more to do

goals:                          # the highest priority that is unmet, and has a plan, is pursued
  fight: {wants: enemy_hurt, priority: 1}

actions:                        # each does the behaviour of its name, unless it says `do:`
  patrol:
    makes: sees_enemy
  throw:
    needs: [sees_enemy, has_grenade]
    makes: [enemy_hurt, not has_grenade]
  chase:
    needs: sees_enemy
    makes: in_reach
    cost: enemy_distance / 4    # a cost can be an expression
  berserk:
    needs: in_reach
    makes: enemy_hurt
    cost: 2
  kite:
    needs: sees_enemy
    makes: enemy_hurt
    cost: {value: 3, range: [1, 6]}     # a range lets evolve tune it
