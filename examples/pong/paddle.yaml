format: 1
name: paddle
facts: {incoming: flag, ball_distance: number}
behaviours: [wait, centre, follow, predict]
params:
  aim_error: {value: 50, range: [0, 120], handicap: true}   # pixels
  react_within: {value: 300, range: [50, 640]}
events:
  ball_coming: incoming and ball_distance < react_within
  ball_leaving: not incoming
on:
  - event: ball_coming
    to: {follow: 0.5, predict: 0.5}
  - event: ball_leaving
    to: {wait: 0.5, centre: 0.5}
states:
  wait:
  centre:
  follow:
    do: follow(error=aim_error)
  predict:
    do: predict(error=aim_error)
