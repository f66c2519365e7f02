"""matplotlib's animations as replays. This is loaded only when `matplotlib.animation` is.

Each animation is played once, however often it is shown, since playing it runs the author's code and may move their
variables on. So it is played even when nobody will see it, and then only the drawing is saved.
"""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lessonbake.drawing import standalone
from lessonbake.drawing.flipbook import MAX_FRAMES, Binder, Flipbook
from lessonbake.messages.outputs import Contents, Picture
from lessonbake.running import pyplot

FRAMES_IF_ENDLESS = 100
_USUAL_INTERVAL = 200  # ms


class Projector:
    def __init__(self, module: Any, is_seen: bool) -> None:
        """`module` is matplotlib.animation. `is_seen` is whether anybody will see any block's figures."""
        self._kind, self._is_seen = module.Animation, is_seen
        self._animations: dict[Any, list[Any]] = {}  # by figure
        self._played: dict[Any, Flipbook] = {}
        self._passed: set[Any] = set()  # on to the gallery
        self._by_markup: dict[str, Any] = {}
        begin = module.Animation.__init__

        @functools.wraps(begin)
        def note(animation: Any, *arguments: Any, **options: Any) -> None:
            begin(animation, *arguments, **options)
            self._animations.setdefault(animation._fig, []).append(animation)

        module.Animation.__init__ = note
        module.Animation.to_jshtml = lambda animation, fps=None, *_, **__: self._as_markup(animation, fps)
        module.Animation.to_html5_video = lambda animation, *_, **__: self._as_markup(animation, None)

    def for_gallery(self, figure: Any, again: bool) -> Flipbook | None:
        """Of an open figure's animations, if one is new or they are wanted `again`."""
        animation = self._latest_on(figure)
        if animation is None or (animation in self._passed and not again):
            return None
        self._passed.add(animation)
        return self._replay(animation)

    def for_display(self, shown: object) -> Flipbook | None:
        """Of an animation, its figure, or the very markup that it gave."""
        if isinstance(shown, str):
            animation = self._by_markup.get(shown)
        elif figure := pyplot.whole_figure(shown):
            animation = self._latest_on(figure)
        else:
            animation = shown if isinstance(shown, self._kind) else None
        if animation is None:
            return None
        replay = self._replay(animation)
        pyplot.close(animation._fig)  # or it would be shown again at the end of the block
        return replay

    def _latest_on(self, figure: Any) -> Any:
        """None too if the figure has been changed since that was played, which makes it a figure like any other."""
        animation = self._animations.get(figure, [None])[-1]
        return None if animation in self._played and figure.stale else animation

    def _as_markup(self, animation: Any, fps: float | None) -> str:
        """It plays by itself, in case the program writes it to a file or puts it among other HTML."""
        replay = self._replay(animation)
        self._played[animation] = replace(replay, seconds=1 / fps) if fps else replay
        markup = standalone.as_html(self._played[animation])
        self._by_markup[markup] = animation
        return markup

    def _replay(self, animation: Any) -> Flipbook:
        """Those on one figure play together, as they do on a screen."""
        if animation not in self._played:
            together = [each for each in self._animations[animation._fig] if each not in self._played]
            wants_markup = any(re.search("to_jshtml|to_html5", str(code)) for code in pyplot.wanted.authors_code())
            self._played |= dict.fromkeys(together, _play(together, self._is_seen or wants_markup))
        return self._played[animation]


def _play(animations: list[Any], draws: bool) -> Flipbook:
    figure, binder = animations[0]._fig, Binder()
    for animation in animations:
        animation._draw_was_started = True  # or it warns when it is deleted
        _check_count(len(getattr(animation, "_framedata", ())) or getattr(animation, "_save_count", 0) or 0)
    unplayed = pyplot.take_picture(figure).in_first_format if pyplot.wanted.first_format else None

    def add_frame() -> Picture:
        picture = pyplot.take_picture(figure)
        binder.add(picture.data.decode(), picture.contents or Contents())
        return replace(picture, contents=None, in_first_format=None)

    last, is_line_art = None, True
    for _ in _steps(animations):
        if draws:
            last = add_frame()
            is_line_art &= last.is_line_art
    last = replace(last, is_line_art=is_line_art) if last else add_frame()
    figure.stale = False
    seconds = max(getattr(animations[0], "_interval", _USUAL_INTERVAL), 1) / 1000
    return binder.bound(last, f"An animation. {last.description}", seconds, in_first_format=unplayed)


def _steps(animations: list[Any]) -> Iterator[None]:
    """As `Animation.save` goes through them, without its second drawing of each frame."""
    for animation in animations:
        animation._fig.canvas.mpl_disconnect(animation._first_draw_id)  # which would start it again
        animation._init_draw()
    ended = object()
    for count, frames in enumerate(itertools.zip_longest(*map(_frames, animations), fillvalue=ended), 1):
        _check_count(count)
        for animation, frame in zip(animations, frames, strict=True):
            if frame is not ended:
                animation._pre_draw(frame, blit=False)
                animation._draw_frame(frame)
        yield


def _frames(animation: Any) -> Iterator[Any]:
    is_endless = getattr(animation, "_save_count", 0) is None and (
        animation._iter_gen is itertools.count
        or isinstance(getattr(animation, "_tee_from", None), itertools.count | itertools.cycle)
    )
    return itertools.islice(animation.new_saved_frame_seq(), FRAMES_IF_ENDLESS if is_endless else None)


def _check_count(frames: int) -> None:
    if frames > MAX_FRAMES:
        raise ValueError(
            f"an animation can have up to {MAX_FRAMES} frames, and this has more."
            " Take every tenth, as in `frames=range(0, 2000, 10)`, or end a generator with `save_count=100`"
        )
