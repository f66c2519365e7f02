"""Print a digest of every bit of a run through all the calls. Needs only `bugbot`, so any Python can run it."""

import hashlib

import bugbot as bot
from bugbot import host


def run(seed):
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
    return readings, host.plots(), host.truth()


if __name__ == "__main__":
    print(hashlib.sha256(repr([run(seed) for seed in (0, 1, 12_345)]).encode()).hexdigest())
