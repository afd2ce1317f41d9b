# A guard dog on a long lead, which can be bribed.
format: 1
name: dog
facts: {sees_stranger: flag, stranger_distance: number, from_kennel: number}
behaviours: [sleep, sniff, bark, chase, bite, eat, go_home]
params:
  lead: 15
  chase_within: {value: 6, range: [1, 15]}
events: [noise, bone]
states:
  calm:
    on:
      - {when: sees_stranger, to: bark}
      - {event: bone, to: eat}
    states:
      sleep:
        on:
          - {event: noise, to: {sniff: 0.7, stay: 0.3}}
      sniff:
        on:
          - {when: time_in_state > 5, to: go_home}
      go_home:
        on:
          - {when: from_kennel < 1, to: sleep}
  alarmed:
    on:
      - {when: not sees_stranger, to: sniff}
      - {event: bone, to: {eat: 0.5, stay: 0.5}}
    states:
      bark:
        enter: wake_the_house()
        on:
          - {when: stranger_distance < chase_within and from_kennel < lead, to: chase}
      chase:
        on:
          - {when: stranger_distance < 1, to: bite}
          - {when: from_kennel >= lead, to: bark}
      bite:
        on:
          - {event: done, to: chase}
  eat:
    on:
      - {event: done, to: go_home}
