# A profile for the scenario hunt. It learns that two who chase each other get nowhere.
format: 1
name: wary
kind: profile
game: arena
idle: wander
when: sees_enemy
options: [chase, evade]
profile: {chase: 45, evade: 55}
lessons:
  - {name: critical situations, mistake: chased, from: chase, to: evade, tolerance: 10}
