# A profile that fights: being hurt while it does one thing makes it likelier to do the other.
format: 1
name: learner
kind: profile
game: arena
idle: patrol
when: sees_enemy
options: [kite, berserk]
profile: {kite: 0.6, berserk: 0.4}
keep: 0.8
every: 0.5
lessons:
  - name: caught shooting
    mistake: enemy_distance < 3
    from: kite
    to: berserk
    tolerance: {value: 1, range: [0, 10]}
    slots: 50
  - name: shot while running
    mistake: enemy_distance > 6 and time_since_hit < 0.5
    from: berserk
    to: kite
    tolerance: {value: 1, range: [0, 10]}
    slots: 25
