# A behaviour tree: shoot, charge when the enemy is close or weak, and slip away to heal if it can.
format: 1
name: sentinel
kind: tree
game: arena
params:
  hide_below: {value: 0.3, range: [0, 1]}
  safe_beyond: {value: 7, range: [1, 12]}
  charge_within: {value: 4, range: [1, 9]}
  finish_below: {value: 0.3, range: [0, 1]}
tree:
  selector:
    - name: recover
      if: health < hide_below and enemy_distance > safe_beyond
      cooldown: 5
      sequence: [cover, heal]
    - while: sees_enemy
      selector:
        - {name: charge, if: enemy_distance < charge_within or enemy_health < finish_below, do: berserk}
        - name: opening
          random:
            - {odds: 0.8, do: kite}
            - {odds: 0.2, do: berserk(target=weakest)}
    - patrol
