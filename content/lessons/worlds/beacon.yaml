# A red post whose middle is 100 cm from the robot's nose.
blobs:
  - {name: beacon, at: [0, 105], colour: red, radius: 12}
