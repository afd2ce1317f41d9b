format: 1
name: bandit
facts: [distance, health]
behaviours: [approach, shoot, dodge, retreat]
params:
  aim_error: {value: 8, range: [0, 45], handicap: true}   # degrees
  shoot_within: {value: 300, range: [60, 600]}            # pixels
  wounded_below: {value: 0.5, range: [0, 1]}
events:
  shot_at:                                                # sent by the game
  wounded: health < wounded_below
on:
  - event: shot_at
    to: {dodge: 0.4, stay: 0.6}
  - event: wounded
    then: say("You'll pay for that!")
    to: {retreat: 0.5, stay: 0.5}
start: approach
states:
  approach:
    on:
      - when: distance < shoot_within
        to: shoot
  shoot:
    do: shoot(spread=aim_error)
    on:
      - event: done
        to: {shoot: 0.6, approach: 0.2, dodge: 0.1, retreat: 0.1}
  dodge:
    on:
      - {event: done, to: approach}
  retreat:
    on:
      - {event: done, to: shoot}
