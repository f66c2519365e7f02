"""Print a digest of every bit of a run through all the calls. Needs only `bugbot`, so any Python can run it."""

import hashlib

import bugbot as bot
from bugbot import host

SEEDS = 0, 1, 12_345
OWN_WORLD = """{"noise": 0.3, "start": {"at": [1.5, -2], "heading": {"between": [-20, 20]}}, "things": [
    {"kind": "wall", "points": [[-40, -30], [0, 90], [40, -30]], "closed": true},
    {"kind": "box", "at": [10, 30], "size": [8, 5], "angle": {"between": [0, 90]}},
    {"kind": "zone", "name": "tip", "at": [0, 50], "radius": 25.5}]}"""


def on_the_mat(seed):
    readings = []

    def read():
        readings.append((bot.clock(), bot.heading(), bot.imu(), bot.position(), bot.velocity(), bot.battery()))

    host.start(seed)
    bot.wait(0.013)
    bot.connect()
    for step in range(150):
        bot.drive(110 - step, step % 7 * 10 - 30, (180 - bot.heading()) / 3)
        bot.wait(0.037)
        bot.plot("x", bot.position()[0])
        read()
    for move in (bot.forward, bot.left, bot.backward, bot.right):
        move(70, 12.5)
        bot.reset_heading()
        bot.turn(-100, 60)
        read()
    bot.reset_position()
    bot.spin_left(35)
    for _ in range(100):
        read()
    bot.spin_right()
    bot.led("orange")
    bot.wait(1 / 3)
    bot.stop()
    bot.wait(20)
    read()
    truth = host.truth()
    return (
        readings,
        host.plots(),
        {key: truth[key] for key in ("x", "y", "heading", "time", "travelled", "path", "led")},
    )


def in_a_world(seed, world):
    readings = []
    host.start(seed, world)
    bot.go()
    for step in range(400):
        bot.set_cv("line")
        line = bot.line()
        bot.set_cv("apriltag")
        tags = bot.apriltags()
        bot.set_cv("blob", ("red", "green", "blue")[step % 3])
        readings.append((line, tags, bot.blobs(), bot.distance(), bot.tof_grid(), bot.bumped(), bot.position()))
        if bot.bumped() and step % 5 == 0:
            bot.led(step % 256, 0, 255)
            bot.turn(115, 80)
        bot.drive(90, 10, (line[0] - 160) / 2 if line else 3)
        bot.wait(0.11)
    bot.draw("odometry", [reading[-1] for reading in readings], "cyan", "line")
    return readings, host.truth(), host.scene()


def digest(runs):
    return hashlib.sha256(repr(runs).encode()).hexdigest()


if __name__ == "__main__":
    worlds = [in_a_world(seed, world) for seed in SEEDS for world in (*host.WORLDS, OWN_WORLD)]
    print(digest([[on_the_mat(seed) for seed in SEEDS], worlds]))
