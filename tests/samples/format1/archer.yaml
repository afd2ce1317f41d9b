format: 1
name: archer
kind: machine
facts: {distance: number, health: number, enemy_weapon: [sword, bow]}
behaviours: [shoot, reposition, dodge, retreat]
params:
  panic_below: {value: 0.4, range: [0, 1]}
  aim_error: {value: 4, range: [0, 20], handicap: true}
events:
  hit:                                        # sent by the game
  badly_hurt: health < panic_below            # raised by the brain
variables: {shots: 0}
states:
  volley:
    do: shoot(target="weakest", spread=aim_error)   # the game resolves "weakest"
    enter: [shots += 1]
    on:
      - {event: done, if: shots < 3, to: volley}    # the game called finish()
      - {event: done, to: reposition}
      - {event: hit, cooldown: 2, to: {dodge: 0.6, volley: 0.4}, locked: true}
      - {event: badly_hurt, to: retreat}
  reposition:
    enter: [shots = 0]
    on:
      - when: distance > 6 or enemy_weapon == bow
        to: volley
  dodge:
    on:
      - {event: done, to: volley}
  retreat:
    enter: [say("Help!"), call_allies()]            # effects, for the game to carry out
