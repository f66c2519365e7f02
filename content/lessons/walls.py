"""Looking at a wall, and collecting examples of it, as in the lesson "Collecting data"."""

from bugbot import forward, tof_grid, turn


def look():
    """How far the robot can see, in cm, a little to its left and a little to its right."""
    row = tof_grid()[24:32]
    return row[0], row[7]


def collect(stops, step):
    """Drive towards a wall, recording three (left, right, label) examples at each stop."""
    examples = []
    for _ in range(stops):
        for angle, label in [(-20, "right"), (20, "ahead"), (20, "left")]:
            turn(angle)
            left, right = look()
            examples.append((left, right, label))
        turn(-20)
        forward(50, step)
    return examples
