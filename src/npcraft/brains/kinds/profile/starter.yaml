# A character that learns as it fights in the arena.
# Try it:
#   npcraft show FILE
#   npcraft battle FILE veteran
#   npcraft evolve FILE
format: 1
name: starter
kind: profile
game: arena                     # for your own game, list its facts and behaviours instead

idle: patrol                    # what it does unless...
when: sees_enemy                # ...this holds; then it draws one of its options
options: [kite, berserk]
profile: {kite: 0.5, berserk: 0.5}      # of its 100 slots; leave this out to fill them at random
every: 0.5                      # seconds between second thoughts
keep: 0.8                       # the chance that it sticks to its choice

lessons:
  - mistake: enemy_distance < 2 # counted at each second thought while it does `from`
    from: kite
    to: berserk
    tolerance: 2                # past this count, slots turn
    slots: 20
