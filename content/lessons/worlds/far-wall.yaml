# A long wall at an unknown distance.
walls:
  - {name: wall, at: [0, 60 to 120], points: [[-200, 0], [200, 0]]}
