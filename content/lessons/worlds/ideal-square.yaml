# The same corners as square.yaml, and a robot with no random errors.
noise: 0
zones:
  - {name: home, at: [0, 0], radius: 10}
  - {name: A, at: [0, 50], radius: 10}
  - {name: B, at: [50, 50], radius: 10}
  - {name: C, at: [50, 0], radius: 10}
