"""One TrueType file, in its own units. fontTools reads each part only when it is first wanted."""

import functools
import io
import itertools
from collections.abc import Iterator
from typing import Any

from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

from lessonbake.running.matplotlib_gaps import OTHER_FONTS, Unsupported

Ring = list[tuple[float, float, bool]]
"""Points round a part of a glyph: each is on its edge, or else controls a curve."""

_PAIRS, _MARKS, _LIGATURES = 2, 4, 4  # kinds of OpenType lookup


class Typeface:
    """A glyph is known by its index."""

    def __init__(self, path: str, index: int) -> None:
        with open(path, "rb") as file:
            self.tables = TTFont(io.BytesIO(file.read()), fontNumber=index, lazy=True)
        if "glyf" not in self.tables:
            raise Unsupported(OTHER_FONTS)
        # Reading the glyphs' real names takes longer than drawing a figure.
        self.tables.setGlyphOrder([str(glyph) for glyph in range(self.tables["maxp"].numGlyphs)])
        self.rings = functools.cache(self._rings)
        self.kerning = functools.cache(self._kerning)
        self._lookups = functools.cache(self._find_lookups)

    @functools.cached_property
    def _characters(self) -> dict[int, str]:
        return self.tables.getBestCmap(((3, 10), (0, 4), (3, 1), (0, 3), (0, 6), (3, 0), (1, 0))) or {}

    def glyph_for(self, character: int) -> int:
        """0 if it has none."""
        return int(self._characters.get(character, 0))

    def advance(self, glyph: int) -> int:
        return int(self.tables["hmtx"][str(glyph)][0])

    def _rings(self, glyph: int) -> list[Ring]:
        shapes = self.tables["glyf"]
        shape = shapes[str(glyph)]
        points, ends, flags = shape.getCoordinates(shapes)
        shift = self.tables["hmtx"][str(glyph)][1] - getattr(shape, "xMin", 0)
        marked = [(x + shift, y, bool(flag & 1)) for (x, y), flag in zip(points, flags, strict=True)]
        return [marked[start + 1 : end + 1] for start, end in itertools.pairwise([-1, *ends])]

    def _find_lookups(self, table: str, feature: str, kind: int) -> list[list[Any]]:
        """The subtables of each lookup that Latin text uses for a feature."""
        layout = self.tables[table].table if table in self.tables else None
        scripts = {each.ScriptTag: each.Script for each in layout.ScriptList.ScriptRecord} if layout else {}
        script = scripts.get("latn") or scripts.get("DFLT")
        if not (layout and script and script.DefaultLangSys):
            return []
        records = (layout.FeatureList.FeatureRecord[at] for at in script.DefaultLangSys.FeatureIndex)
        used = sorted({at for each in records if each.FeatureTag == feature for at in each.Feature.LookupListIndex})
        lookups = (
            [getattr(each, "ExtSubTable", each) for each in layout.LookupList.Lookup[at].SubTable] for at in used
        )
        return [[each for each in subtables if each.LookupType == kind] for subtables in lookups]

    def ligature(self, glyphs: list[int]) -> tuple[int, int]:
        """The glyph that stands for the first of these, and for how many."""
        names = [str(glyph) for glyph in glyphs]
        for subtable in (each for lookup in self._lookups("GSUB", "liga", _LIGATURES) for each in lookup):
            for ligature in subtable.ligatures.get(names[0], ()):
                if names[1 : len(ligature.Component) + 1] == ligature.Component:
                    return int(ligature.LigGlyph), len(ligature.Component) + 1
        return glyphs[0], 1

    def _kerning(self, left: int, right: int) -> int:
        lookups = self._lookups("GPOS", "kern", _PAIRS)
        if not lookups:
            return self.simple_kerning(left, right)
        return sum(getattr(next(_pairs(lookup, str(left), str(right)), None), "XAdvance", 0) for lookup in lookups)

    def simple_kerning(self, left: int, right: int) -> int:
        """From the older table, which maths text uses."""
        tables = self.tables["kern"].kernTables if "kern" in self.tables else ()
        return sum(table.kernTable.get((str(left), str(right)), 0) for table in tables)

    def place_of_accent(self, base: int, accent: int) -> tuple[int, int] | None:
        """From the origin of the letter that carries it."""
        for table in (each for lookup in self._lookups("GPOS", "mark", _MARKS) for each in lookup):
            accents, bases = table.MarkCoverage.glyphs, table.BaseCoverage.glyphs
            if str(accent) in accents and str(base) in bases:
                mark = table.MarkArray.MarkRecord[accents.index(str(accent))]
                if anchor := table.BaseArray.BaseRecord[bases.index(str(base))].BaseAnchor[mark.Class]:
                    return (
                        anchor.XCoordinate - mark.MarkAnchor.XCoordinate,
                        anchor.YCoordinate - mark.MarkAnchor.YCoordinate,
                    )
        return None


typeface_in = functools.cache(Typeface)


def _pairs(subtables: list[Any], left: str, right: str) -> Iterator[Any]:
    for table in (each for each in subtables if left in each.Coverage.glyphs):
        if table.Format == 1:
            pairs = table.PairSet[table.Coverage.glyphs.index(left)].PairValueRecord
            yield from (pair.Value1 for pair in pairs if pair.SecondGlyph == right)
        else:
            row = table.Class1Record[table.ClassDef1.classDefs.get(left, 0)]
            yield row.Class2Record[table.ClassDef2.classDefs.get(right, 0)].Value1
