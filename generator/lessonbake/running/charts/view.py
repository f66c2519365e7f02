"""What lies within a panel's axes, and how finely a reader can tell where."""

import functools
import math
from array import array
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.transforms import AffineDeltaTransform

from lessonbake.messages.outputs import Column

SHARE_STEP = 0.01  # for what is known only as a share of an axis, a colour scale or the largest of its kind
_FINEST = 1000  # parts of an axis, which is more than it has pixels
_FAR = 200  # an axis that starts this many of its own lengths from zero, as one of dates may, counts from its data
_ON_THE_EDGE = 1e-9


def column(name: str, values: Any, step: float = SHARE_STEP, is_logarithmic: bool = False) -> Column:
    return Column(name, array("d", as_floats(values).tobytes()), is_logarithmic, step)


def as_floats(values: Any) -> Any:
    return np.ma.filled(np.ma.asarray(values, float), np.nan)


def is_legible(text: Any) -> bool:
    if not (text.get_visible() and text.get_size() > 1 and text.get_text().strip()):
        return False
    *colour, alpha = to_rgba(text.get_color(), text.get_alpha())
    figure = text.get_figure(root=True)
    is_as_ground = figure is not None and tuple(colour) == figure.get_facecolor()[:3]
    return alpha > 0 and not (is_as_ground and not _has_backing(text))


def _has_backing(text: Any) -> bool:
    """Whether anything but the figure's own ground may lie behind it."""
    if text.get_bbox_patch() or text.get_path_effects():
        return True
    place = text.get_transform().transform(text.get_unitless_position())
    panels = [axes for axes in text.get_figure(root=True).axes if axes.bbox.padded(-1).contains(*place)]
    return any(
        axes.images
        or axes.collections
        or axes.tables
        or (axes.axison and axes.get_frame_on() and axes.get_facecolor() != axes.figure.get_facecolor())
        or any(line.get_marker() != "None" for line in axes.lines)
        or any(
            patch.contains_points([place, place + 1], radius=0).any() or hasattr(text, "xy") for patch in axes.patches
        )
        for axes in panels
    )


class Scale:
    """One axis. A share is a place along it, from 0 at one end to 1 at the other."""

    def __init__(self, axis: Any) -> None:
        self.axis, self._transform = axis, axis.get_transform()
        self.limits = np.sort(axis.get_view_interval())
        self._ends = self._transform.transform(self.limits)

    def shares(self, values: Any) -> Any:
        if self.axis.axis_name == "theta":  # which comes round again
            values = (values - self.limits[0] + _ON_THE_EDGE) % math.tau + self.limits[0] - _ON_THE_EDGE
        return (self._transform.transform(values) - self._ends[0]) / (self._ends[1] - self._ends[0])

    def values(self, shares: Any) -> Any:
        return self._transform.inverted().transform(self._ends[0] + shares * (self._ends[1] - self._ends[0]))

    def ticks(self, is_minor: bool = False) -> dict[float, str]:
        """The labels that were drawn, by their places."""
        axis, (low, high) = self.axis, self.limits
        if not axis.get_visible() or not getattr(axis.axes, "_axis3don", axis.axes.axison):
            return {}
        margin, locator = (high - low) * _ON_THE_EDGE, axis.minor.locator if is_minor else axis.major.locator
        ticks = (axis.minorTicks if is_minor else axis.majorTicks)[: len(locator())]  # any more are left from before
        return {
            float(tick.get_loc()): label.get_text()
            for tick in ticks
            if tick.get_visible() and tick.get_loc() is not None and low - margin <= tick.get_loc() <= high + margin
            for label in (tick.label1, tick.label2)
            if is_legible(label)
        }

    @functools.cached_property
    def can_be_read(self) -> bool:
        """Whether it has labels, or shares those of another panel."""
        shared = getattr(self.axis.axes, f"get_shared_{self.axis.axis_name[0]}_axes", None)
        siblings = shared().get_siblings(self.axis.axes) if shared else []
        others = (Scale(getattr(axes, f"{self.axis.axis_name[0]}axis", self.axis)) for axes in siblings)
        return bool(self.ticks() or self.ticks(is_minor=True) or any(other.ticks() for other in others))

    def columns(self, name: str, values: Any) -> list[Column]:
        """In the axis's own units if a reader can tell them, and otherwise as shares."""
        values, (low, high) = as_floats(values), self.limits
        if not self.can_be_read:
            return [column(name, np.where(np.isfinite(values), self.shares(values), values))]
        if self.axis.get_scale() != "linear":
            return [column(name, values, is_logarithmic=True)]
        step = 10.0 ** math.ceil(math.log10((high - low) / _FINEST))
        known = values[np.isfinite(values)]
        if abs(low) < _FAR * (high - low) or not len(known):
            return [column(name, values, step)]
        origin = round(known[0] / step) * step
        return [column(name, values - origin, step), column(f"{name} counts from", divmod(origin, 1e5 * step), 0)]


class View:
    """A panel's two axes; or, for what is drawn on the figure itself, none."""

    def __init__(self, owner: Any) -> None:
        self._owner = owner
        self.scales = [Scale(owner.xaxis), Scale(owner.yaxis)] if hasattr(owner, "xaxis") else []

    def place(self, artist: Any, points: Any, transform: Any) -> "Points":
        """`transform` takes the points to the screen."""
        owner, points = self._owner, as_floats(points).reshape(-1, 2)
        frame = owner.transAxes if self.scales else owner.transSubfigure
        if self.scales and (transform is owner.transData or isinstance(transform, AffineDeltaTransform)):
            is_data = (True, True)
        elif self.scales and transform.contains_branch(owner.transData):
            is_data, points = (True, True), (transform - owner.transData).transform(points)
        else:
            is_data = transform.contains_branch_separately(owner.transData) if self.scales else (False, False)
            points = np.where(is_data, points, (transform - frame).transform(points).round(12))
        scales = [self.scales[index] if is_data[index] else None for index in (0, 1)]
        kind = getattr(owner, "name", "") if artist.get_clip_on() else ""
        is_sector = kind == "polar" and np.ptp(self.scales[0].limits) < math.tau - _ON_THE_EDGE
        return Points(points, scales, crops=(kind == "rectilinear" or is_sector, kind in ("rectilinear", "polar")))


class Points:
    """Each coordinate is along its scale, or with no scale is a share of the panel."""

    def __init__(self, values: Any, scales: list[Scale | None], crops: tuple[bool, bool]) -> None:
        self.values, self.scales, self._crops = values, scales, crops

    @functools.cached_property
    def shares(self) -> Any:
        """An axis that crops nothing has everything at its middle."""
        shares = self.values.copy()
        for index, scale in enumerate(self.scales):
            if not self._crops[index]:
                shares[:, index] = shares[:, index] * 0 + 0.5
            elif scale:
                shares[:, index] = scale.shares(shares[:, index])
        return shares

    def inside(self, margin: Any = 0) -> Any:
        return (abs(self.shares - 0.5) <= 0.5 + _ON_THE_EDGE + margin).all(axis=1)

    def columns(self, values: Any, names: str | tuple[str, str] = "xy") -> list[Column]:
        return [each for index, name in enumerate(names) for each in self.along(index, name, values[:, index])]

    def along(self, index: int, name: str, values: Any) -> list[Column]:
        return scale.columns(name, values) if (scale := self.scales[index]) else [column(name, values)]

    def beyond_as_infinite(self) -> Any:
        """The values, of which those past an edge say no more than that."""
        off_centre = self.shares - 0.5
        return np.where(abs(off_centre) > 0.5 + _ON_THE_EDGE, np.copysign(np.inf, off_centre), self.values)

    def outline(self, is_joined: Any = True) -> tuple[Any, Any]:
        """The corners of a line that are in view and the places where it crosses an edge, with the index of each.

        `is_joined` says whether each point is joined to the next. A gap stays, as a point of NaN.
        """
        is_gap = ~np.isfinite(self.shares).all(axis=1)
        values, indexes = np.where(is_gap[:, None], np.nan, self.values), np.arange(len(self.values))
        is_kept = self.inside() | is_gap
        if is_kept.all():
            return values, indexes
        start, run = self.shares[:-1], np.diff(self.shares, axis=0)
        edges = np.stack([(-_ON_THE_EDGE - start) / run, (1 + _ON_THE_EDGE - start) / run])
        enters, leaves = edges.min(axis=0).max(axis=1), edges.max(axis=0).min(axis=1)
        places, found = [indexes[is_kept] * 1.0], [values[is_kept]]
        for part in (enters, leaves):
            (at,) = np.nonzero(is_joined & (enters < leaves) & (part > 0) & (part < 1))
            shares = (start[at] + run[at] * part[at, None]).clip(0, 1)
            crossings = values[at] + (values[at + 1] - values[at]) * part[at, None]
            for index, scale in enumerate(self.scales):
                if scale and self._crops[index]:
                    crossings[:, index] = scale.values(shares[:, index])
            places.append(at + part[at])
            found.append(crossings)
        order = np.argsort(np.concatenate(places), kind="stable")
        return np.concatenate(found)[order], np.concatenate(places)[order].astype(int)
