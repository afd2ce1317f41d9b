# A profile for the scenario hunt. It learns that two who chase each other get nowhere.
format: 1
name: bold
kind: profile
game: arena
idle: wander
when: sees_enemy
options: [chase, evade]
profile: {chase: 80, evade: 20}
lessons:
  - {name: critical situations, mistake: chased, from: chase, to: evade, tolerance: 10}
