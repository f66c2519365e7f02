"""Give a project a history in git, and read the page that `diff` writes."""

import re
import subprocess

from driver import Html


def git(folder, *arguments):
    settings = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgSign=false"]
    return subprocess.run(["git", *settings, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def commit(project, files=None, top=None):
    """`top` is the repository's folder, if that is not the project's."""
    project.write(files or {})
    for arguments in (["init"], ["add", "--all"], ["commit", "--message", "More"]):
        git(top or project.root, *arguments)


class Review(Html):
    """The page, once those files have been written."""

    INLINE = Html.INLINE | {"del", "ins"}

    def __init__(self, project, files=None, *arguments, status=0):
        done = project.write(files or {}).command("diff", *arguments)
        assert done.returncode == status, done.stderr
        self.out, self.err, self.head = done.stdout, done.stderr, git(project.root, "rev-parse", "HEAD")[:7]
        super().__init__((project.root / re.search("^Wrote (.*)", self.out, re.M)[1]).read_text(encoding="utf-8"))

    def marked(self, tag):
        return [re.sub("<.*?>", "", each) for each in re.findall(f"<{tag}>(.*?)</{tag}>", self.markup, re.S)]
