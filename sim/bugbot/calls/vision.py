"""The camera, which runs one detector at a time."""

from bugbot import simulation
from bugbot.calls.arguments import described
from bugbot.calls.sensing import robot_to_read
from bugbot.camera import Camera
from bugbot.geometry import Place
from bugbot.world import BLOB_COLOURS

_MODES = ("line", "apriltag", "blob", "none")
_MISSING_MODES = ("contour", "face")


def set_cv(mode: str, colour: str | None = None) -> None:
    """Choose what the camera looks for: "line", "apriltag", "none", or "blob" with a colour."""
    if not isinstance(mode, str):
        raise TypeError(f'set_cv() needs the name of a mode, as in set_cv("line"), but got {described(mode)}.')
    name = mode.strip().lower()
    if name in _MISSING_MODES:
        raise NotImplementedError(f"This simulator does not have set_cv({name!r}). Use one of {', '.join(_MODES)}.")
    if name not in _MODES:
        raise ValueError(f"set_cv() does not know the mode {str(mode)!r}. Use one of {', '.join(_MODES)}.")
    tracked = colour.strip().lower() if isinstance(colour, str) else ""
    if name == "blob" and tracked not in BLOB_COLOURS:
        raise ValueError(
            f'set_cv() needs a colour to look for, as in set_cv("blob", "red"), but got {described(colour)}. '
            f"Use one of {', '.join(BLOB_COLOURS)}."
        )
    camera = simulation.current.connected_robot("set_cv").camera
    camera.mode, camera.colour = name, tracked


def line() -> list[float]:
    """[cx_px, angle_deg] of the line about 10 cm ahead, or []. 160 is the middle, and more is to the right."""
    camera, nose, tick = _look("line", "line")
    return camera.line(nose, tick)


def apriltags() -> list[list[float]]:
    """[id, cx_px, cy_px, dist_cm] for each tag in view, nearest first."""
    camera, nose, tick = _look("apriltags", "apriltag")
    return camera.tags(nose, tick)


def blobs() -> list[list[float]]:
    """[cx, cy, area, x0, y0, x1, y1, aspect] for each patch of the chosen colour, largest first."""
    camera, nose, tick = _look("blobs", "blob")
    return camera.blobs(nose, tick)


def _look(call: str, mode: str) -> tuple[Camera, Place, int]:
    robot, run = robot_to_read(call), simulation.current
    if robot.camera.mode != mode:
        example = '"blob", "red"' if mode == "blob" else f'"{mode}"'
        raise RuntimeError(f"{call}() needs the camera to be looking for that. Call set_cv({example}) first.")
    return robot.camera, robot.nose(run.into_tick), run.tick
