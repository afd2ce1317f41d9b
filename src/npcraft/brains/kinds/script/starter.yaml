# A script that fights in the arena.
# Try it:
#   npcraft show FILE
#   npcraft battle FILE veteran
#   npcraft evolve FILE
format: 1
name: starter
kind: script
game: arena                     # for your own game, list its facts and behaviours instead

start:                          # steps that run once, in order
  - say: Who goes there?
  - wait: 0.5

on:                             # a trigger interrupts those below it, and what it usually does
  - when: enemy_distance < 3
    then:
      - do: berserk
        for: 3                  # seconds
  - event: hit
    cooldown: 5
    then:                       # this has no `do`, so it interrupts nothing
      - say: [Ouch!, You will pay for that.]

usually:                        # steps that go round
  - do: patrol
    until: sees_enemy
  - chance: 0.7                 # evolve can tune a chance
    then: {do: kite, for: 3}
    else: {do: berserk, for: 3}
