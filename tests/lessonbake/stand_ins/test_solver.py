"""Constrained layout on the stand-in against the same on kiwisolver."""

import numpy as np
import pytest
from matplotlib import _layoutgrid
from matplotlib.figure import Figure

from lessonbake.stand_ins import solver


def mosaic(figure):
    panels = figure.subplot_mosaic("AAB;CDB", width_ratios=[1, 2, 3], height_ratios=[2, 1])
    figure.colorbar(panels["A"].imshow([[1, 2]]), ax=[panels["A"], panels["B"]])
    panels["D"].set_ylabel("two\nlines")
    figure.suptitle("Title")


def nested(figure):
    left, right = figure.subfigures(1, 2, width_ratios=[2, 1])
    left.add_gridspec(1, 1)[0].subgridspec(2, 1).subplots()
    right.subplots().set_xlabel("x")


def places(draw, size=(6, 4)):
    figure = Figure(size, layout="constrained")
    draw(figure)
    figure.get_layout_engine().execute(figure)
    return [axes.bbox.extents for axes in figure.axes]


@pytest.mark.parametrize("draw", [mosaic, nested])
def test_panels_are_put_in_the_same_places(draw, monkeypatch):
    theirs = places(draw)
    monkeypatch.setattr(_layoutgrid, "kiwi", solver)
    np.testing.assert_allclose(places(draw), theirs, atol=1e-6)


def test_a_layout_with_no_room_is_dropped_alike(monkeypatch):
    found = []
    for module in (_layoutgrid.kiwi, solver):
        monkeypatch.setattr(_layoutgrid, "kiwi", module)
        with pytest.warns(UserWarning, match="collapsed to zero"):
            found.append(places(lambda figure: figure.subplots(1, 3), (0.6, 2)))
    np.testing.assert_allclose(*found)
