# A Pac-Man ghost. The game finds the way to whatever tile the behaviour names.
format: 1
name: ghost
facts: {distance: number, at_home: flag}
behaviours: [scatter, chase, flee, go_home]
params:
  scatter_for: {value: 7, range: [1, 15]}
  chase_for: {value: 20, range: [5, 40]}
  tiles_ahead: {value: 4, range: [0, 8]}        # of Pac-Man, to cut him off
events: [pellet_eaten, caught]
states:
  hunting:
    on:
      - {event: pellet_eaten, to: frightened}
    states:
      scatter:
        enter: turn_round()
        on:
          - {when: time_in_state >= scatter_for, to: chase}
      chase:
        do: chase(ahead=tiles_ahead if distance > 3 else 0)
        enter: turn_round()
        on:
          - {when: time_in_state >= chase_for, to: scatter}
  frightened:
    do: flee(flashing=time_in_state > 4)
    enter: turn_round()
    on:
      - {event: caught, to: eaten}
      - {event: pellet_eaten, to: frightened}
      - {when: time_in_state >= 6, to: chase}
  eaten:
    do: go_home
    on:
      - {when: at_home, to: scatter}
