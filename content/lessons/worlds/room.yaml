# An empty room. The robot starts somewhere different in it each time.
start: {at: [-15 to 15, -10 to 10], heading: 0 to 360}
walls:
  - points: [[-70, -55], [-70, 55], [70, 55], [70, -55]]
    closed: true
