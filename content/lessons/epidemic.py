"""A small town with an illness going round. Every rule of the simulation is in this file."""

import random
from collections import Counter

from lessonbake import simulation

STATES = ["well", "ill", "recovered", "vaccinated"]

town = simulation.world("epidemic", people=100, width=10, height=6, ill_at_first=1, days_ill=8, days=100, beds=20)
for name, value in vars(town).items():
    if value < 1:
        raise simulation.WorldError(name, "must be at least 1")


class Person:
    def __init__(self, luck):
        self.x, self.y = luck.random() * town.width, luck.random() * town.height
        self.state, self.days_ill = "well", 0

    def wander(self, luck):
        """A step of up to a square and a half each way. At the edge of town, they bounce back."""
        self.x = bounce(self.x + luck.uniform(-1.5, 1.5), town.width)
        self.y = bounce(self.y + luck.uniform(-1.5, 1.5), town.height)

    def square(self):
        return int(self.x), int(self.y)


def bounce(place, edge):
    return edge - abs(edge - abs(place))


def outbreak(chance, vaccinated=0, careful=None, attempt=0, watch=False):
    """Run the town day by day, and give a list of how many people were ill on each.

    chance:     of catching it, from each ill person who is in your square for a day
    vaccinated: the share of the town that cannot catch it, from 0 to 1
    careful:    a function that is told each morning how many are ill. If it says True, that day's chance is a quarter.
    attempt:    another number gives the same town other luck
    watch:      whether to show a replay
    """
    luck = random.Random(f"{simulation.seed()} {attempt}")
    people = [Person(luck) for _ in range(town.people)]
    first, others = people[: town.ill_at_first], people[town.ill_at_first :]
    for person in first:
        person.state = "ill"
    for person in others[: round(vaccinated * town.people)]:
        person.state = "vaccinated"
    at_risk = [person for person in others if person.state == "well"]

    counts, frames, careful_days = [], [], 0
    for day in range(town.days):
        counts.append(sum(person.state == "ill" for person in people))
        if watch and 0 not in counts[:-1]:  # until it is over
            frames.append(picture(people, day))
        is_careful = bool(careful and careful(counts[-1]))
        careful_days += is_careful
        live_a_day(people, chance / 4 if is_careful else chance, luck)

    escaped = sum(person.state == "well" for person in at_risk)
    caught = len(first) + len(at_risk) - escaped
    happened = {"peak": max(counts), "caught": caught, "escaped": escaped, "careful_days": careful_days}
    simulation.record("truth", town=town, chance=chance, vaccinated=vaccinated, **happened)
    if watch:
        simulation.replay(frames, per_second=6)
    return counts


def live_a_day(people, chance, luck):
    for person in people:
        person.wander(luck)
    ill = [person for person in people if person.state == "ill"]
    ill_in = Counter(person.square() for person in ill)
    for person in people:
        if person.state == "well" and any(luck.random() < chance for _ in range(ill_in[person.square()])):
            person.state = "ill"
    for person in ill:
        person.days_ill += 1
        if person.days_ill == town.days_ill:
            person.state = "recovered"


def picture(people, day):
    states = [state for state in STATES if state != "vaccinated" or any(each.state == state for each in people)]
    groups = {state: [(person.x, person.y) for person in people if person.state == state] for state in states}
    return simulation.frame(f"Day {day}", points=groups)
