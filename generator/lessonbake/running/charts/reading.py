"""Go through a figure that has just been drawn, for its series and its words.

Whatever a reader can see is taken, unless it is surely style: a label or a look that the author typed, or a tick or a
position that matplotlib chose.
"""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import matplotlib
import numpy as np
from matplotlib import colors, offsetbox
from matplotlib.collections import Collection, PathCollection
from matplotlib.inset import InsetIndicator
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Patch
from matplotlib.quiver import QuiverKey
from matplotlib.table import Table
from matplotlib.text import Annotation, Text

from lessonbake.messages.outputs import Column, Contents, Series
from lessonbake.running.charts import marks
from lessonbake.running.charts.colours import Colour, colour_of, names_by_colour, solid
from lessonbake.running.charts.typed import Typed
from lessonbake.running.charts.view import Scale, View, column, is_legible

# What these write follows from the tick's place alone.
_PLAIN_FORMATTER = re.compile("Scalar|Log|Null|Date|Timedelta|Theta|Eng|FormatStr|StrMethod|Percent")
_DRAWING_BOXES = (offsetbox.DrawingArea, offsetbox.AuxTransformBox)


def read_figure(figure: Any, typed: Typed) -> tuple[Contents, str]:
    """With a description for those who cannot see it, from its titles, axis labels and legends."""
    parts = list(_parts(figure))
    is_alone = sum(hasattr(part, "xaxis") and not hasattr(part, "_colorbar") for part in parts) == 1
    counts: Counter[str] = Counter()
    panels = []
    for part in parts:
        kind = "colour bar" if hasattr(part, "_colorbar") else "panel" if hasattr(part, "xaxis") else "figure"
        counts[kind] += 1
        name = "" if kind == "panel" and is_alone else f"{kind} {counts[kind]}"
        panels.append(_Panel(part, "figure" if part is figure else name, typed))
    with np.errstate(all="ignore"):
        for panel in panels:
            panel.read()
    contents = Contents(
        tuple(series for panel in panels for series in panel.series),
        {place: tuple(words) for panel in panels for place, words in panel.words.items() if any(words)},
    )
    sentences = dict.fromkeys(sentence for panel in panels for sentence in panel.sentences if sentence)
    described = ". ".join(sentences).replace("$", "").replace("\\", "")
    return contents, f"Chart: {described}." if described else "A chart with no title or labels."


def _parts(part: Any) -> Iterator[Any]:
    """The figure, and the subfigures and axes within it."""
    yield part
    for child in (*part.get_children(), *getattr(part, "parasites", ())):
        if _is_part(child) and child.get_visible():
            yield from _parts(child)


def _is_part(artist: Any) -> bool:
    return hasattr(artist, "xaxis") or hasattr(artist, "subfigs")


class _Panel:
    def __init__(self, owner: Any, name: str, typed: Typed) -> None:
        self._owner, self._name, self._typed = owner, name, typed
        self._view = View(owner)
        self._legends = [each for each in owner.get_children() if isinstance(each, Legend) and each.get_visible()]
        self._counts: Counter[str] = Counter()
        self._artists: list[Any] = []  # those that can be seen
        self._notes: list[Any] = []  # the place of each that has one among the data
        self.series: list[Series] = []
        self.words: dict[str, list[str]] = defaultdict(list)
        self.sentences: list[str] = []

    def read(self) -> None:
        owner = self._owner
        titles = [getattr(owner, name, None) for name in ("_suptitle", "_left_title", "title", "_right_title")]
        self.sentences += [self._say("title", text, "title") for text in titles if text]
        captions = [text for name in ("_supxlabel", "_supylabel") if (text := getattr(owner, name, None))]
        every_axis = [getattr(owner, name) for name in ("xaxis", "yaxis", "zaxis") if hasattr(owner, name)]
        labels = [self._read_axis(name, axis) for name, axis in zip("xyz", every_axis, strict=False)]
        labels += [self._say("label", text, "label") for text in captions]
        self.sentences.append(" against ".join(filter(None, labels[1::-1])))
        for legend in self._legends:
            self._say("legend's title", legend.get_title(), "title")
            entries = ", ".join(filter(None, [self._say("legend", text, "legend") for text in legend.get_texts()]))
            self.sentences.append(entries and f"Shows {entries}")
        if not hasattr(owner, "_colorbar"):
            frame = {*titles, *captions, *every_axis, *self._legends, owner.patch}
            self._read_artists(frame | {*getattr(owner, "spines", {}).values()})
            self._read_looks()

    def _say(self, place: str, text: Any, kind: str = "") -> str:
        """Takes whatever in it was not typed as a label of this kind. Gives all of it, if it can be seen."""
        words = text.get_text() if is_legible(text) else ""
        if words:
            self._add_words(place, self._typed.result_in(words, kind))
        return words

    def _add_words(self, place: str, *words: str) -> None:
        self.words[" / ".join(filter(None, [self._name, place]))] += words

    def _add(self, kind: str, columns: list[Column], name: str = "") -> bool:
        if has_marks := any(each.values for each in columns):
            self._counts[kind] += 1
            self.series.append(Series(self._name, name or f"{kind} {self._counts[kind]}", tuple(columns)))
        return has_marks

    def _read_axis(self, name: str, axis: Any) -> str:
        """Gives its label."""
        scale, worked_out = Scale(axis), self._typed.worked_out
        is_reversed = "reversed" * bool(axis.get_inverted())
        self._add_words(f"{name} axis", *filter(None, [is_reversed, axis.get_scale().replace("linear", "")]))
        for level, ticks in ((axis.major, scale.ticks()), (axis.minor, scale.ticks(is_minor=True))):
            are_placed = "ticks" in worked_out and type(level.locator).__name__ == "FixedLocator"
            if ticks and (are_placed or not _PLAIN_FORMATTER.search(type(level.formatter).__name__)):
                self._add_words(f"{name} ticks", *ticks.values())
                self._add(f"{name} ticks", scale.columns(name, list(ticks)))
            elif ticks and (whole := getattr(level.formatter, "xmax", None)):
                self._add(f"{name} percentages", [column("at its ends", scale.limits / whole)])
        says_what_limits_are = hasattr(self._owner, "_colorbar") or hasattr(self._owner, "_functions")  # or secondary
        if (says_what_limits_are or ("limits" in worked_out and not axis._get_autoscale_on())) and scale.ticks():
            self._add(f"{name} limits", scale.columns(name, scale.limits))
        is_drawn = axis.get_visible() and getattr(self._owner, "_axis3don", self._owner.axison)
        return self._say(f"{name} label", axis.label, "label") if is_drawn else ""

    def _read_artists(self, passed_over: set[Any]) -> None:
        owner, containers = self._owner, getattr(self._owner, "containers", ())
        wholes = {part: whole for whole in containers for part in whole.get_children()}
        passed_over |= {cap for whole in containers if hasattr(whole, "has_yerr") for cap in whole.lines[1]}
        legends = [*self._legends, *(each for each in owner.figure.legends if each.get_visible())]
        entries = {text.get_text() for legend in legends for text in legend.get_texts() if is_legible(text)}
        artists = [each for each in owner.get_children() if each not in passed_over and not _is_part(each)]
        own_labels = {str(each.get_label()) for each in (*artists, *containers) if _is_labelled(each)}
        names = {colour: name for colour, name in names_by_colour(legends, own_labels).items() if name in entries}

        def numbering(distinct: Any, first: Any) -> list[int]:
            return [self._number_of(solid(colour), [*names], at) for colour, at in zip(distinct, first, strict=True)]

        pairs = [pair for legend in legends for pair in zip(legend.legend_handles, legend.get_texts(), strict=False)]
        strokes = {_stroke_of(handle): text.get_text() for handle, text in pairs if isinstance(handle, Line2D)}
        for artist in artists:
            whole = wholes.get(artist, artist)
            if hasattr(whole, "datavalues") and owner.name != "3d":
                if artist is not next(bar for bar in whole.patches if bar.axes):
                    continue
                kind, columns = marks.of_bars(whole, self._view, numbering)
            elif artist.get_visible() and not np.array_equal(artist.get_alpha(), 0):
                try:
                    kind, columns = self._marks(artist, numbering)
                except (AttributeError, IndexError, TypeError, ValueError):  # a library's own kind, made another way
                    kind, columns = marks.of_unknown(artist, owner.get_figure(root=True))
            else:
                continue
            label = next((each for each in map(str, (artist.get_label(), whole.get_label())) if each in entries), "")
            if entries and columns and not label:
                label = names.get(colour_of(artist)) or strokes.get(_stroke_of(artist), "")
            if self._add(kind, columns, label if label in entries else ""):
                self._artists.append(artist)
                self._add_words("named in the legend", *[self._typed.result_in(label, "legend")] * (label in entries))
        if self._notes:
            points = self._view.place(owner, self._notes, owner.transData)
            self._add("notes", points.columns(points.values))

    def _marks(self, artist: Any, numbering: marks.Numbering) -> marks.Marks:
        match artist:
            case Line2D():
                return marks.of_line(artist, self._view)
            case Patch():
                return marks.of_patch(artist, self._view)
            case Collection():
                return marks.of_collection(artist, self._view, numbering)
            case InsetIndicator():
                return marks.of_patch(artist.rectangle, self._view)
            case Text():
                return self._read_note(artist)
            case QuiverKey():
                self._say("notes", artist.text)
                return "key", [column("length", [artist.U / (artist.Q.scale or 1)], 0.001)]
            case Table():
                cells = [cell for _, cell in sorted(artist.get_celld().items()) if cell.get_visible()]
                self._add_words("table", *(cell.get_text().get_text() * is_legible(cell.get_text()) for cell in cells))
                self._artists += cells
            case offsetbox.OffsetBox() | offsetbox.AnnotationBbox():
                if not isinstance(artist, offsetbox.AnnotationBbox) or self._points_into_view(artist):
                    self._read_box(artist, numbering)
            case _ if hasattr(artist, "make_image"):
                return marks.of_image(artist, self._view)
            case _:
                return marks.of_unknown(artist, self._owner.get_figure(root=True))
        return "", []

    def _read_box(self, box: Any, numbering: marks.Numbering) -> None:
        """Where things stand in it depends on the fonts, so its shapes are taken in their own units."""
        for child in filter(lambda child: child.get_visible(), box.get_children()):
            if isinstance(child, Text):
                self._say("notes", child, "note")
            elif isinstance(child, Patch) and not isinstance(child, FancyBboxPatch) and isinstance(box, _DRAWING_BOXES):
                corners = child.get_patch_transform().transform(child.get_path().vertices)
                self._add("shape", [column("corners", corners)])
            elif isinstance(child, offsetbox.OffsetBox):
                self._read_box(child, numbering)
            elif hasattr(child, "make_image"):
                self._add(*marks.of_image(child, View(self._owner.figure)))

    def _points_into_view(self, note: Any) -> bool:
        """Otherwise matplotlib leaves it out. Takes the place that it points to."""
        if not self._view.scales or note.xycoords not in ("data", self._owner.transData):
            return True
        place = self._owner.convert_xunits(note.xy[0]), self._owner.convert_yunits(note.xy[1])
        is_drawn = note.get_annotation_clip() is False or self._is_in_view(place)
        self._notes += [place] * is_drawn
        return is_drawn

    def _is_in_view(self, place: Any) -> bool:
        return bool(self._view.place(self._owner, place, self._owner.transData).inside().all())

    def _read_note(self, text: Any) -> marks.Marks:
        has_arrow = bool(getattr(text, "arrow_patch", None))
        if not (is_legible(text) or has_arrow) or (isinstance(text, Annotation) and not self._points_into_view(text)):
            return "", []
        if hasattr(text, "get_position_3d"):
            self._add("note", marks.in_space(text, text.get_position_3d()))
        elif self._view.scales and not (has_arrow and is_legible(text)):  # then the arrow says where it belongs
            is_annotation, place = isinstance(text, Annotation), text.get_unitless_position()
            if (text.anncoords == "data") if is_annotation else text.get_transform() is self._owner.transData:
                is_cut_off = text.get_clip_on() and not self._is_in_view(place)
                if is_cut_off and not text.get_window_extent().overlaps(self._owner.bbox):
                    return "", []
                self._notes.append(place)
            elif not is_annotation and any(text.get_transform().contains_branch_separately(self._owner.transData)):
                point = self._view.place(text, place, text.get_transform())
                self._add("note", point.columns(point.values))
        self._say("notes", text, "note")
        self._artists += filter(None, [text, text.get_bbox_patch()])
        return "", []

    def _read_looks(self) -> None:
        """Those that the program works out; or that a library does, as for the boxes of a tree."""
        looks = self._typed.worked_out - {"ticks", "limits"}
        boxes = {colour_of(each) for each in self._artists if isinstance(each, FancyBboxPatch)}
        if len({colour for colour in boxes if colour and self._name_of(colour).startswith("#")}) > 1:
            looks = looks | {"color"}
        if "color" in self._typed.worked_out and self._view.scales:
            self._add_words("coloured", *self._coloured_frame())
        for look in sorted(looks):
            self._add_words(look, *(self._look_of(artist, look) for artist in self._artists))

    def _coloured_frame(self) -> Iterator[str]:
        """The parts around the data that are not as the style has them."""
        owner = self._owner
        style: Any = matplotlib.rcParams
        parts = [("ground", owner.get_facecolor(), "axes.facecolor"), ("title", owner.title.get_color(), "text.color")]
        parts += [(side, spine.get_edgecolor(), "axes.edgecolor") for side, spine in owner.spines.items()]
        for name, scale in zip("xy", self._view.scales, strict=True):
            parts.append((f"{name} label", scale.axis.label.get_color(), "axes.labelcolor"))
            drawn = scale.ticks()
            labels = (tick.label1 for tick in scale.axis.majorTicks if tick.get_loc() in drawn)
            parts += [(label.get_text(), label.get_color(), f"{name}tick.color") for label in labels]
        own = (
            (part, solid(colors.to_rgb(colour)), solid(colors.to_rgb(style[usual]))) for part, colour, usual in parts
        )
        for part, colour, usual_colour in own:
            yield from (part, self._name_of(colour)) if colour != usual_colour else ()

    def _look_of(self, artist: Any, look: str) -> str:
        if look == "color":
            has_many = isinstance(artist, Collection) and (
                artist.get_array() is not None or len(artist.get_facecolor()) > 1
            )
            colour = solid(colors.to_rgb(artist.get_color())) if isinstance(artist, Text) else colour_of(artist)
            return self._name_of(colour) if colour and not has_many else ""
        if isinstance(artist, PathCollection) and look in ("marker", "markersize"):
            value: Any = marks.markers_in(artist) if look == "marker" else marks.sizes_in(artist)
        else:
            value = getattr(artist, f"get_{look}", type(None))()
        if isinstance(artist, Collection) and look == "linestyle":
            value = [" ".join(f"{length:.3g}" for length in dashes or ()) for _, dashes in value]
        if isinstance(value, np.ndarray | list) and look != "markevery":
            value = value[0] if len({*map(str, value)}) == 1 else None  # if they differ, they are a column
        return (
            "" if value is None else f"{value:.3g}" if isinstance(value, float) else str(getattr(value, "name", value))
        )

    def _name_of(self, colour: Colour) -> str:
        """By its place in the style's cycle; or else as the author spelt it; or else in hexadecimal."""
        cycle = matplotlib.rcParams["axes.prop_cycle"].by_key().get("color", ())
        in_cycle = (f"C{place}" for place, each in enumerate(cycle) if solid(colors.to_rgb(each)) == colour)
        return next(in_cycle, "") or self._spellings.get(colour, colors.to_hex(colour).upper())

    @functools.cached_property
    def _spellings(self) -> dict[Colour, str]:
        texts = (text for text in sorted(self._typed.strings) if len(text) < 25 and colors.is_color_like(text))
        return {solid(colors.to_rgb(text)): text for text in texts}

    def _number_of(self, colour: Colour, in_legend: list[Any], first: int) -> int:
        """Its place in a legend, a typed list or the style's cycle, which a new palette keeps; or else the colour."""
        if colour in in_legend:
            return in_legend.index(colour) + 1
        if colour in self._spellings and not ("color" in self._typed.worked_out or self._typed.has_hue):
            return -1 - first
        if found := re.fullmatch(r"C(\d+)", self._spellings.get(colour) or self._name_of(colour)):
            return 100 + int(found[1])
        return 1000 + round(997 * colour[0] + 1999 * colour[1] + 4001 * colour[2])


def _stroke_of(artist: Any) -> object:
    """What tells lines of one colour apart."""
    if isinstance(artist, Line2D):
        return colour_of(artist), artist.get_linestyle(), str(artist.get_marker())
    return None


def _is_labelled(artist: Any) -> bool:
    """Not as the empty stand-ins that seaborn adds for its legend are."""
    if isinstance(artist, Line2D):
        return np.size(artist.get_xydata()) > 0
    return not (isinstance(artist, Patch) and hasattr(artist, "get_width") and not artist.get_width())
