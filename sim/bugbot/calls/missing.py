"""Calls of the real robot that this simulator does not have. Each says so, rather than invent a value."""


class MissingCall:
    def __init__(self, name: str, feature: str) -> None:
        self.__name__ = name
        self._message = f"This simulator does not have {name}(): it does not simulate {feature}."

    def __call__(self, *args: object, **kwargs: object) -> None:
        raise NotImplementedError(self._message)

    def __repr__(self) -> str:
        return f"<{self.__name__}(), which this simulator does not have>"


distance = MissingCall("distance", "the range sensor")
tof_grid = MissingCall("tof_grid", "the range sensor")
bumped = MissingCall("bumped", "collisions")
set_cv = MissingCall("set_cv", "the camera")
line = MissingCall("line", "the camera")
apriltags = MissingCall("apriltags", "the camera")
blobs = MissingCall("blobs", "the camera")
draw = MissingCall("draw", "drawing on the mat")
