# A script: a boss that taunts at times when struck, and will not let its enemy heal.
format: 1
name: boss
kind: script
game: arena
params:
  charge_within: {value: 3, range: [1, 9]}
variables: {taunts: 0}
on:
  - name: interrupt
    when: enemy_healing
    then:
      - say: Oh no you don't!
      - {do: berserk, until: not enemy_healing}
  - name: taunt
    event: hit
    chance: 0.25
    locked: true
    cooldown: 4
    then:
      - set: taunts += 1
      - if: health > 0.5
        then:
          - say: [Is that all you have?, That tickles.]
        else:
          - say: Now I am angry.
  - name: charge
    when: enemy_distance < charge_within
    then:
      - {do: berserk, until: enemy_distance > charge_within + 2}
usually:
  - {do: patrol, until: sees_enemy}
  - chance: 0.7
    then: {do: kite, until: not sees_enemy}
    else: {do: berserk, until: not sees_enemy}
