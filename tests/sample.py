"""Projects that several tests share, and ways to look at what they build."""

import functools
import http.server
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from driver import REPOSITORY, Project, run

SETTINGS = """
title: Hill School Computing
description: Short lessons in which every number came from running the code.
url: https://lessons.example/site/
logo: art/logo.svg
courses:
  - title: Robot club
    description: Drive a robot, collect its data, and teach it to guess.
    units:
      - title: Moving
        lessons: [club/driving.md, club/later.md, club/turning.md]
      - title: Learning from data
        number: 8
        lessons: [club/collecting.md]
  - title: University
    description: Models, errors and honest evaluation.
    prefix: U
    units:
      - title: Learning
        number: 12
        lessons: [uni/fitting.md]
"""
TURNING = r"""---
title: Turning on the spot
description: How far a robot turns in a second, and why it is never quite the same twice.
author: Ada Byron
date: 2026-03-14
tags: [robots, Measuring]
---
A wheel that slips turns the robot less than you asked.[^slip] See [](driving.md) first, or read about
[odometry](https://example.org/odometry).

## Measure it

```python run id=turn
rate, seconds = 41.37, 3
angles = [round(rate * step, 2) for step in range(seconds + 1)]  # a comment that is too long for any phone to show
print(angles)
```

After {{ seconds:words }} seconds it has turned {{ rate * seconds:.2f }} degrees, so $\theta = {{ rate }}\,t$.

> [!NOTE]
> Angles grow *clockwise*, as on a [compass](#measure-it).

> [!WARNING]
> Keep the robot away from the edge of the table.

## Compare surfaces

| Surface | Slip | Degrees each second | Repeatability | Recommendation |
|---|--:|--:|---|---|
| Carpet | 0.12 | 36.4 | Unpredictable | Recalibrate |
| Wood | 0.02 | {{ rate }} | Excellent | Straightforward |

### The error

$$\mathrm{RMS} = \sqrt{\frac{1}{n}\sum_{i=1}^{n}(y_i - \hat y_i)^2} + \alpha_1 + \alpha_2 + \alpha_3$$ {#eq-rms}

1. Turn for one second.
2. Read the `heading()`, and compare it by [](#eq-rms).

::: details Why a square root?
It puts the error back into degrees.
:::

## Questions

::: faq
### Does the battery matter?
A flat battery slows both wheels.

### Can it turn backwards?
Yes, with a negative speed.
:::

That is all about turning.

[^slip]: Dust makes it worse.
"""
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><path d="M0 7 4 1l4 6z" fill="teal"/></svg>'
FILES = {
    "site.yaml": SETTINGS,
    "art/logo.svg": LOGO,
    "club/driving.md": "---\ndescription: Forwards, backwards and stop.\ntags: Robots\n---\n# Driving the robot\nGo.",
    "club/later.md": "---\ndraft: true\ntags: unfinished\n---\n# Unfinished",
    "club/turning.md": TURNING,
    "club/collecting.md": "---\ndescription: Record a drive.\n---\n# Collecting data\n## Café tables\nBattery low.",
    "uni/fitting.md": "---\ndescription: Least squares.\ntags: measuring\n---\n# Fitting a model to data\nA line.",
    "about.md": "# About these lessons\nWritten for a lunchtime club.",
}
ADDRESSES = ["", "courses/robot-club/", "club/turning/", "about/", "tags/", "tags/robots/", "no/such/page/"]


def our_content(folder):
    """With a page for the fullest chart, and one that prints a digest of every bit of the simulator's trajectories."""
    project = Project(folder).with_run()
    shutil.copytree(REPOSITORY / "content", folder / "content", dirs_exist_ok=True)
    eight_lines = "from bugbot import *\nfor n in range(8):\n    plot(f'line number {n}', -1234.5 * n)\n    wait(1)"
    trajectory = (REPOSITORY / "tests/bugbot/trajectory.py").read_text(encoding="utf-8")
    bits = run(trajectory, "id=run replay=off") + '[A digest]{check="len(run.printed) == 65"}'
    return project.write({"eight.md": run(eight_lines), "bits.md": bits})


def violations(page):
    """Of axe-core's rules, each with the elements at fault."""
    found = Axe().run(page).response["violations"]
    return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found]


@contextmanager
def hosted(project):
    """The address of its site under a subpath, with its 404 page, as GitHub Pages serves one."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def send_error(self, code, *_):
            self.send_response(code)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(Path(self.directory, "site/404.html").read_bytes())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=project.root)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()
