# A planner: patrol until the enemy is seen, throw the grenade if there is one, then close in and
# strike. Nothing here says in which order; the costs and the conditions do.
format: 1
name: grenadier
kind: planner
game: arena
conditions:
  has_grenade: grenades > 0
  in_reach: enemy_distance < 1.6
  in_range: enemy_distance < 9
  enemy_hurt: false             # never so, so there is always more to do
  patrolled: false
goals:
  fight: {wants: enemy_hurt, when: sees_enemy, priority: 2}
  watch: {wants: patrolled, priority: 1}
actions:
  throw:
    needs: has_grenade
    makes: [enemy_hurt, not has_grenade]
    cost: {value: 1, range: [0.1, 8]}
  close_in:
    do: chase
    makes: in_reach
    cost: {value: 1, range: [0.1, 8]}
  strike:
    do: berserk
    needs: in_reach
    makes: enemy_hurt
    cost: {value: 2, range: [0.1, 8]}
  shoot:
    do: hold
    needs: [not in_reach, in_range]
    makes: enemy_hurt
    cost: {value: 4, range: [0.1, 8]}
  patrol:
    makes: patrolled
