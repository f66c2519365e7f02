# A wall at an unknown distance, with a parking bay beside it.
walls:
  - {name: wall, at: [0, 50 to 110], points: [[-30, 0], [70, 0]]}
zones:
  - {name: bay, from: wall, at: [45, -20], size: [24, 20]}
