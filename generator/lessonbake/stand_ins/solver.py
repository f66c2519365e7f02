"""`kiwisolver`, for constrained layout alone.

Once its margins are given, that layout's equations have exactly one solution, so they are simply solved. Its
inequalities matter only when a panel has no room at all, and then matplotlib warns and drops the layout anyway.
"""

from typing import Any

import numpy as np

from lessonbake.running.matplotlib_gaps import Unsupported

__version__ = "1.5.0"  # matplotlib refuses an old one


class _Sum:
    """Variables, each with its factor, and a constant."""

    __array_ufunc__ = None  # so that numpy's numbers leave arithmetic to this class

    def __init__(self, factors: dict["Variable", float], constant: float = 0) -> None:
        self.factors, self.constant = factors, constant

    def __add__(self, other: "_Sum | float") -> "_Sum":
        other = other if isinstance(other, _Sum) else _Sum({}, other)
        added = {variable: self.factors.get(variable, 0) + factor for variable, factor in other.factors.items()}
        return _Sum(self.factors | added, self.constant + other.constant)

    def __mul__(self, by: float) -> "_Sum":
        return _Sum({variable: factor * by for variable, factor in self.factors.items()}, self.constant * by)

    def __sub__(self, other: "_Sum | float") -> "_Sum":
        return self + other * -1

    def __truediv__(self, by: float) -> "_Sum":
        return self * (1 / float(by))

    def __eq__(self, other: Any) -> Any:
        return _Constraint(self - other)

    def __ge__(self, other: Any) -> "_Constraint":
        return _Constraint(None)

    __hash__ = object.__hash__


class Variable(_Sum):
    def __init__(self, name: str = "") -> None:
        super().__init__({self: 1})
        self.solved = 0.0

    def value(self) -> float:
        return self.solved


class _Constraint:
    def __init__(self, zero: _Sum | None) -> None:
        self.zero = zero

    def __or__(self, strength: str) -> "_Constraint":
        return self


class Solver:
    def __init__(self) -> None:
        self._zeros: list[_Sum] = []
        self._given: dict[Variable, float] = {}

    def addConstraint(self, constraint: _Constraint) -> None:
        if constraint.zero is not None:
            self._zeros.append(constraint.zero)

    def addEditVariable(self, variable: Variable, strength: str) -> None:
        self._given[variable] = 0

    def suggestValue(self, variable: Variable, value: float) -> None:
        self._given[variable] = float(value)

    def updateVariables(self) -> None:
        unknown = list({each: None for zero in self._zeros for each in zero.factors if each not in self._given})
        if len(unknown) != len(self._zeros):
            raise Unsupported("this layout")
        factors = [[zero.factors.get(each, 0) for each in unknown] for zero in self._zeros]
        known = [
            zero.constant + sum(factor * self._given.get(each, 0) for each, factor in zero.factors.items())
            for zero in self._zeros
        ]
        solution = np.linalg.solve(factors, np.negative(known)).tolist()
        for variable, value in [*self._given.items(), *zip(unknown, solution, strict=True)]:
            variable.solved = value
