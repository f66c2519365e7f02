"""The LED's colour, and the record of its changes."""

MOST_CHANGES = 400

Colour = tuple[int, int, int]


class Lamp:
    def __init__(self) -> None:
        self.colour: Colour = (0, 0, 0)
        self.changes: list[tuple[float, Colour]] = []
        self._resolution = 0.0

    def show(self, colour: Colour, time: float) -> None:
        """A change soon after another replaces it. "Soon" grows whenever the record is full, to keep it small."""
        if colour == self.colour:
            return
        self.colour = colour
        self._record(time, colour)
        while len(self.changes) > MOST_CHANGES:
            self._resolution = 2.0 * self._resolution or 0.02
            changes, self.changes = self.changes, []
            for change in changes:
                self._record(*change)

    def _record(self, time: float, colour: Colour) -> None:
        if self.changes and time - self.changes[-1][0] <= self._resolution:
            self.changes[-1] = self.changes[-1][0], colour
        else:
            self.changes.append((time, colour))
