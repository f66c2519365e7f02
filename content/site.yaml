title: Lessons that run
description: Courses and guides on machine learning, with a simulated robot. Every result came from running a program.
language: en-GB
courses:
  - title: Robot club
    description: Drive a simulated robot, teach it by example, and then simulate a whole town. For readers of about 13 who know a little Python.
    units:
      - title: Learning
        number: 8
        lessons:
          - lessons/driving.md
          - lessons/collecting-data.md
          - lessons/nearest-neighbour.md
          - lessons/tiny-network.md
      - title: Simulating
        number: 9
        lessons:
          - lessons/epidemic.md
  - title: University
    description: Fit models to a robot’s measurements, and find out how far to trust them. Assumes numpy, matrices and a first course in statistics.
    prefix: U
    units:
      - title: Learning from data
        number: 12
        lessons:
          - {page: lessons/fitting.md, number: 2}
          - lessons/generalisation.md
          - {page: lessons/reality-gap.md, number: 6}
