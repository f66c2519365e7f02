import runpy
from pathlib import Path

from bugbot import connect, host, simulation, spin_right, wait

ROOT = Path(__file__).parents[2]


def test_published_figures_lie_within_our_spread_and_the_manual_shows_it(capsys):
    benchmark = runpy.run_path(str(ROOT / "benchmarks" / "simulator.py"))
    spreads = benchmark["calibration"]()
    assert [spread for spread in spreads if not spread.agrees] == []
    benchmark["print_calibration"](spreads)
    assert capsys.readouterr().out in (ROOT / "docs" / "simulator.md").read_text(encoding="utf-8")


def test_every_robot_lags_but_is_up_to_speed_within_four_tenths_of_a_second():
    for seed in range(200):
        host.start(seed)
        connect()
        motors = simulation.current.robot.body.motors
        spin_right(100)
        wait(0.04)
        assert motors.spin < 0.6
        wait(0.36)
        assert motors.spin > 0.97
