# Long enough for both of the robot's eyes to see it when it turns a little.
walls:
  - {name: wall, at: [0, 85], points: [[-110, 0], [110, 0]]}
