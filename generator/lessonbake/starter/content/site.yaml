title: My lessons
# url: https://NAME.github.io/REPOSITORY/
courses:
  - title: First steps
    units:
      - title: Measuring
        lessons: [lessons/robot.md, lessons/dice.md]
