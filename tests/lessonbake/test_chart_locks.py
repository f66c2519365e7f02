"""Whatever a reader can see in a chart is locked, its style is not, and what they cannot see is kept from them."""

import random
import re
import warnings

import matplotlib
import matplotlib.pyplot as plt
import msgspec
import numpy as np
import pandas as pd
import pytest
import seaborn as sns

from lessonbake.locks.drift import chart_details
from lessonbake.locks.file import LockedChart
from lessonbake.locks.record import chart_record, locked_chart
from lessonbake.running import pyplot

matplotlib.use("agg")

# In each, `v` is twelve numbers of which one moves, and `k` is 0 and then 1.
MOVES = """
    plt.plot(v)
    plt.step(range(12), v)
    plt.stem(v)
    plt.loglog(v, 10.0 ** -(v * 9))
    plt.bar(['euler', 'rk4'], [0.1, 1e-12 / 1000**k], log=True)
    plt.barh(range(12), v)
    plt.bar([0, 1], [1, 2], bottom=[0, k])
    plt.bar([0, 2], [1, 2], width=[1, 0.5 + k / 2])
    plt.bar(range(12), np.ones(12), color=np.where(np.arange(12) == k, 'r', 'b'))
    plt.bar(range(3), [1, 2, 3])[k].set_color('r')
    plt.bar(['a', 'b'][:: 1 - 2 * k], [1, 2])
    plt.bar_label(plt.bar([0], [1]), [f'{v.sum():.1f}'])
    plt.hist(v, 40, weights=v)
    plt.hist([v, -v], weights=[v, v], stacked=True)
    plt.hist2d(range(12), range(12), weights=v)
    plt.stackplot(range(12), v * 0 + 1, v)
    plt.fill_between(range(12), v, 3)
    plt.errorbar(range(12), np.ones(12), v)
    plt.violinplot(v)
    plt.eventplot(v)
    plt.ecdf(v)
    plt.pie(v)
    plt.pie([1, 2], labels=['a', 'b'][:: 1 - 2 * k])
    plt.scatter(v, range(12))
    plt.scatter(range(12), range(12), s=v * 50)
    plt.scatter(range(12), range(12), c=v)
    plt.scatter([1], [1], marker='ox'[k])
    plt.plot([1, 2], color='red' if k else 'green')
    plt.plot([1, 2], 'r--' if k else 'r-')
    plt.plot([1, 2, 3], 'o-', markevery=[k])
    plt.plot([1, 2], alpha=0.3 + k / 2)
    plt.plot([1, 2]); plt.ylim(0, 5 + k)
    plt.plot([1, 2]); plt.xticks([0.25 + k / 2])
    plt.plot([0, 9 + k]); plt.ylim(0, 1)
    plt.plot([0, 1], [1, 2]); plt.twinx().plot(v)
    plt.plot([1, 2]); plt.gca().yaxis.set_major_formatter(matplotlib.ticker.PercentFormatter(4 + k))
    plt.plot(1.7e9 + np.arange(100.0) + k * (np.arange(100) == 7) / 2, np.ones(100))
    plt.plot(np.datetime64('2027-01-01T00:00') + np.array([0, 5]) + k * 1440, [1, 2])
    plt.title('Best: ' + ['forest', 'linear'][k])
    plt.plot([1], label='forest'); plt.plot([2], label='linear'); plt.legend(); plt.title(['forest', 'linear'][k])
    plt.title('up') if k else plt.title('down')
    plt.suptitle(f'{k} of them'); plt.plot([1])
    plt.xlabel('in %s' % 'ms'[k])
    plt.figtext(0.5, 0.5, 'ab'[k])
    plt.plot([0, 1]); plt.annotate('low', (k, k)); plt.annotate('high', (1 - k, 1 - k))
    plt.plot([0, 1]); plt.text(0, 0, 'ab'[k]); plt.text(1, 1, 'ba'[k])
    plt.plot([0, 1]); plt.text(k / 2, 0, 'here')
    plt.table([['', 'x'][:: 1 - 2 * k]])
    plt.gca().add_artist(matplotlib.offsetbox.AnchoredText('ab'[k], 'center'))
    plt.gca().add_patch(plt.Circle((0.5, 0.5), 0.1 + k / 10))
    plt.gca().add_artist(matplotlib.patches.ConnectionPatch((0, 0), (0.5, k / 2), 'data'))
    plt.gcf().add_artist(plt.Line2D([0, 1], [0, k]))
    plt.arrow(0, 0, 1, k)
    plt.imshow(v.reshape(3, 4))
    plt.imshow(v.reshape(3, 4) / 4, vmin=0, vmax=1, cmap='gray')
    plt.imshow(np.eye(3) * (1 + k)); plt.colorbar()
    plt.imshow(np.eye(3), origin=['upper', 'lower'][k])
    plt.imshow(np.eye(3), cmap=['gray', 'gray_r'][k])
    plt.imshow(v.reshape(2, 2, 3) / 4)
    plt.imshow(np.eye(1800, dtype='uint8')[:: 1 - 2 * k])
    plt.figimage(v.reshape(3, 4))
    plt.pcolormesh(v.reshape(3, 4))
    plt.contourf(v.reshape(3, 4))
    plt.tripcolor(np.arange(12) % 4, np.arange(12) // 4, v, shading='gouraud')
    plt.quiver(v.reshape(3, 4), np.ones((3, 4)))
    plt.barbs(v.reshape(3, 4) * 40, np.ones((3, 4)))
    plt.streamplot(np.arange(4.0), np.arange(3.0), v.reshape(3, 4), np.ones((3, 4)), density=0.2)
    plt.hexbin(range(12), range(12), v, gridsize=12)
    plt.polar(range(12), v)
    plt.subplot(projection='polar').bar(range(12), v)
    plt.subplot(projection='3d').bar3d(range(12), 0, 0, 1, 1, v)
    plt.subplot(projection='3d').scatter(range(12), range(12), 0, c=v)
    plt.subplot(projection='3d').contour(*np.indices((3, 4)), v.reshape(3, 4))
    plt.subplot(projection='3d').text(0, k, 0, 'here')
    plt.gcf().subfigures(1, 2)[1].subplots().plot(v)
    plt.plot(v); plt.axis('off')
    plt.bar([1 + 0.4 * k, 2], [3, 4], width=0.3); plt.xticks(range(5))
    plt.bar([0, 1], [1, 1], edgecolor=['r' if at == k else 'k' for at in (0, 1)])
    plt.subplots(1, 2)[1][k].set_title('Winner')
    plt.scatter([1, 2], [1, 2], s=np.array([9, 20]) * (1 + 4 * k))
    plt.imshow(np.eye(1, 640, 100 + k).repeat(480, 0))
    plt.legend([*plt.plot([0, 1], 'k-'), *plt.plot([1, 0], 'k--')][:: 1 - 2 * k], ['boys', 'girls'])
    plt.title('cat', color='green' if k else 'red')
    plt.bar(['a', 'b'], [1, 2]); plt.gca().get_xticklabels()[k].set_color('red')
    style = 'g-' if k else 'r--'; plt.plot([1, 2], style)
    plt.plot([1, 2], **{'color': 'rg'[k]})
    plt.plot(np.eye(2))[k].set(linewidth=6)
    plt.text(0, 0, 'word', fontsize=9 + k)
    sns.scatterplot(x=[1, 2], y=[1, 2], style=['ab', 'ba'][k].replace('', ' ').split(), style_order=['a', 'b'])
    sns.scatterplot(x=[1, 2], y=[1, 2], style=['ab'[k]] * 2, style_order=['a', 'b'])
    sns.scatterplot(x=[1, 2], y=[1, 2], hue=['ab'[k]] * 2, hue_order=['a', 'b'])
    frame.plot()
    frame.plot.bar(x='name', stacked=True)
    frame.plot.area()
    frame.plot.scatter('n', 'n', c='v')
    frame.plot.kde()
    frame.set_index('name').v.plot()
    pd.Series(v, pd.date_range('2027-01-01', periods=12)).plot()
    pd.Series([1, 2], pd.period_range(f'202{k}-01', periods=2, freq='M')).plot()
    pd.Series(pd.to_timedelta(v, 'h').total_seconds()).plot.barh()
    pd.Series([1, 2], ['ab', 'ba'][k].split('|') + ['c']).plot()
    pd.plotting.parallel_coordinates(frame[['group', 'n', 'v']], 'group')
    sns.scatterplot(x=range(30), y=range(30), hue=np.arange(30.0)[:: 1 - 2 * k])
    sns.scatterplot(x=range(5), y=range(5), hue=np.arange(5.0)[:: 1 - 2 * k], legend=False)
    sns.scatterplot(frame, x='n', y='n', hue=list('aab' * 4 if k else 'abb' * 4))
    sns.scatterplot(frame, x='n', y='n', style=list('aab' * 4 if k else 'abb' * 4))
    sns.scatterplot(frame, x='n', y='n', size='v')
    sns.lineplot(frame, x='n', y='v', hue='group')
    sns.barplot(frame, x='group', y='v', errorbar='sd')
    sns.barplot(x=['a', 'a'], y=[1, 2], hue=['p', 'q'][:: 1 - 2 * k])
    sns.boxplot(x=v[:3] + k)
    sns.violinplot(frame, x='group', y='v')
    sns.stripplot(frame, x='group', y='v', jitter=False)
    sns.histplot(frame, x='n', weights='v', hue='group', multiple='stack', bins=12)
    sns.kdeplot(frame, x='v', fill=True)
    sns.regplot(frame, x='n', y='v', ci=None)
    sns.heatmap(v.reshape(3, 4))
    sns.heatmap(np.eye(2), xticklabels=['a', 'b'][:: 1 - 2 * k], annot=True)
    sns.relplot(frame, x='n', y='v', col='group')
    from sklearn import tree; tree.plot_tree(tree.DecisionTreeClassifier().fit([[0], [1]], [0, 1]), class_names=['yes', 'no'][:: 1 - 2 * k])
    plt.gca().add_artist(type('Own', (plt.Artist,), {'draw': lambda _, to: plt.Line2D([0, 99], [0, 99 * k]).draw(to)})())
"""  # noqa: E501

# Each is a chart, and then the same one reworded or restyled.
RESTYLED = """
    plt.plot(v); plt.title('Speed') => plt.plot(v, 'ro--', lw=3); plt.title('How fast, in week 2'); plt.grid()
    plt.plot(v); plt.plot(-v) => plt.plot(v, color='k', label='up'); plt.plot(-v, ls=':', label='down'); plt.legend()
    plt.plot(v); plt.ylabel(f'Error {k}') => plt.plot(v); plt.ylabel(f'It misses by {k} cm'); plt.xlabel('day')
    plt.plot(v) => plt.figure(figsize=(3, 2), layout='constrained'); plt.plot(v); plt.ylim(0, 9); plt.xticks([0, 5])
    plt.plot(v) => plt.style.use('ggplot'); plt.plot(v)
    plt.bar(['old', 'b'], v[:2]) => plt.bar(['new', 'b'], v[:2], 0.4, color='teal', edgecolor='k', hatch='/')
    plt.annotate('top', (0, 1), (0.2, 0.2), arrowprops={}) => plt.annotate('peak', (0, 1), (0.5, 0.5), arrowprops={})
    [plt.plot(v, label=name) for name in ['old']]; plt.legend() => [plt.plot(v, label=n) for n in ['new']]; plt.legend()
    plt.scatter(v, v, c=v); plt.colorbar(label='a') => plt.scatter(v, v, c=v, cmap='magma', s=9); plt.colorbar(label='b')
    plt.bar([0, 1], v[:2], color=['red', 'blue']) => plt.bar([0, 1], v[:2], color=['teal', 'blue'])
    plt.bar_label(plt.bar([0], [1]), fmt='%d pupils') => plt.bar_label(plt.bar([0], [1]), fmt='%d children')
    title = f'Mean {k}'; plt.title(title) => title = f'Average {k}'; plt.title(title)
    sns.lineplot(frame, x='n', y='v') => sns.lineplot(frame, x='n', y='v'); plt.xlabel('Week')
    sns.boxplot(frame, y='v', hue='group', palette='Set2') => sns.boxplot(frame, y='v', hue='group', palette='pastel')
    plt.imshow(np.eye(3)) => plt.imshow(np.eye(3), cmap=plt.cm.Blues)
    plt.pie(v) => plt.style.use('ggplot'); plt.pie(v, shadow=True)
    frame.plot.bar(title='One') => frame.plot.bar(title='Two', color=['r', 'g'], rot=0)
    sns.scatterplot(frame, x='n', y='v', hue='group') => sns.scatterplot(frame, x='n', y='v', hue='group', palette='Set2')
    sns.boxplot(frame, x='group', y='v') => sns.set_theme(); sns.boxplot(frame, x='group', y='v', color='pink')
"""  # noqa: E501

# None of these pictures shows the name HIDDEN, or anything of the value `secret` but that it is out of view.
CROPPED = """
    plt.bar(['a', 'HIDDEN'], [1, secret]); plt.tick_params(labelbottom=False); plt.ylim(0, 5)
    plt.bar(['a', 'HIDDEN'], [1, secret]); plt.xlim(-0.5, 0.5); plt.ylim(0, 5)
    plt.bar(['HIDDEN'], [1]); plt.tick_params(labelcolor='none')
    plt.bar(['HIDDEN'], [1]); plt.xlabel('HIDDEN'); plt.axis('off')
    plt.bar_label(plt.bar([0, 1], [1, secret]), ['a', 'HIDDEN']); plt.ylim(0, 5)
    plt.plot([1, 2, secret], 'o', label='HIDDEN'); plt.ylim(0, 5)
    plt.plot([0, 1, 2, 3], [1, 2, 3, secret]); plt.axis((0, 1.5, 0, 5))
    plt.plot([1], label='HIDDEN'); plt.legend().set_visible(False); plt.plot([secret], visible=False); plt.ylim(0, 5)
    plt.scatter([1, 2], [1, secret], s=[20, 30], c=['r', 'b']); plt.ylim(0, 5)
    plt.scatter([1, 2], [1, secret]); plt.ylim(0, 5)
    plt.fill_between([0, 1, 2, 3], [1, 2, 3, secret]); plt.axis((0, 1.5, 0, 5))
    plt.vlines([0, 1], 0, [1, secret]); plt.ylim(0, 5)
    plt.text(0.5, secret, 'HIDDEN', clip_on=True); plt.annotate('HIDDEN', (0.5, secret))
    plt.imshow([[0, 1, 1, 1, secret]], vmin=0, vmax=9); plt.xlim(-0.5, 1.5)
    plt.pcolormesh([[0, 1, 1, secret]], vmin=0, vmax=9); plt.xlim(0, 2)
    plt.boxplot([1, 2, 2, 3, 2, 2, secret]); plt.ylim(0, 5)
    plt.bar(['HIDDEN'], [1]); plt.xticks(color='white')
    plt.bar(['HIDDEN'], [1]); plt.tick_params(axis='x', labelcolor=(0, 0, 0, 0))
    plt.pie([1], labels=['HIDDEN'], textprops={'color': 'w'})
    plt.subplot(projection='3d', zlim=(0, 5)).scatter([1, 2], [1, 2], [1, secret], axlim_clip=True, depthshade=False)
    plt.polar([0.5, 1.2], [1, secret], 'o'); plt.gca().set(thetalim=(0, 1), rlim=(0, 9))
    pd.DataFrame({'HIDDEN': [1, 2]}).plot(legend=False)
"""


def cases(text):
    return [line.strip() for line in text.strip().split("\n")]


def drawn(code, **given):
    """The picture, and its record for a lock."""
    v = given.get("v", np.ones(12))
    frame = pd.DataFrame({"name": list("abcdefghijkl"), "group": list("pq" * 6), "n": range(12), "v": v})
    libraries = {"matplotlib": matplotlib, "plt": plt, "np": np, "pd": pd, "sns": sns}
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"), pytest.MonkeyPatch.context() as patch:
        patch.setattr(pyplot.wanted, "authors_code", lambda: [code])
        try:
            exec(code, {**libraries, "frame": frame, **given})
            picture = pyplot.take_picture(plt.gcf())
        finally:
            plt.close("all")
    return picture, chart_record(1, picture.contents, code)


def locked(record):
    return msgspec.convert(msgspec.to_builtins(locked_chart(record)), LockedChart)


@pytest.mark.parametrize("code", cases(MOVES))
def test_one_thing_that_moves_is_caught(code):
    rng = random.Random(code)
    before = np.array([rng.uniform(1, 2) for _ in range(12)])
    after = before + (np.arange(12) == rng.randrange(12)) * rng.choice([-1, 1]) * rng.uniform(0.1, 0.5)
    _, record = drawn(code, v=before, k=0)
    assert chart_details(locked(record), record) == []
    assert chart_details(locked(record), drawn(code, v=after, k=1)[1])


@pytest.mark.parametrize("codes", cases(RESTYLED))
def test_rewording_restyling_and_noise_are_not_drift(codes):
    before, after = codes.split(" => ")
    v = np.random.default_rng(7).uniform(1, 2, 12)
    assert chart_details(locked(drawn(before, v=v, k=0)[1]), drawn(after, v=v * (1 + 1e-9), k=0)[1]) == []


@pytest.mark.parametrize("code", cases(CROPPED))
def test_what_a_picture_does_not_show_is_in_neither_it_nor_its_lock(code):
    def published(name, secret):
        picture, record = drawn(code.replace("HIDDEN", name), secret=secret)
        return re.sub(rb"<!--.*?-->", b"", picture.data), picture.description, locked(record)

    assert published("Ada", 5.4) == published("Ben", 6.1)


def test_a_lock_has_values_only_as_finely_as_the_picture_and_still_sees_a_small_move():
    code = "plt.bar([0, 1], [31257, v[0]])"
    lock = locked(drawn(code, v=[48213] * 12)[1])
    assert lock.series["bars 1"]["end"].startswith("about 31300 48200; check ")
    assert chart_details(lock, drawn(code, v=[48215] * 12)[1]) == ["bars 1: end moved, by less than the picture shows"]
    unlabelled = locked(drawn(code + "; plt.yticks([])", v=[48213] * 12)[1])
    assert unlabelled.series["bars 1"]["end"].startswith("about 0.62 0.95; check ")


def test_white_words_on_a_colour_can_be_read():
    for code in (
        "plt.pie([1], autopct='%d', textprops={'color': 'w'})",
        "sns.heatmap([[0, 100]], annot=True, fmt='d')",
    ):
        picture, record = drawn(code)
        assert "100" in record.words[next(place for place in record.words if place.endswith("notes"))]
        assert b"<!-- 100 -->" in picture.data
