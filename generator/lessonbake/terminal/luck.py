"""The report of `check --seeds`."""

import click

from lessonbake.baking.luck import USUALLY, Luck, QuoteRange
from lessonbake.terminal.problem import printable
from lessonbake.terminal.words import count


def show_luck(luck: Luck) -> None:
    for file in dict.fromkeys([*(claim.file for claim in luck.claims), *(quote.file for quote in luck.quotes)]):
        click.secho(f"{printable(file)}, on {count(luck.seeds, 'other seed')}", bold=True)
        for claim in (claim for claim in luck.claims if claim.file == file):
            odds = f"holds on {claim.held} of {luck.seeds} ({claim.held / luck.seeds:.0%})"
            colour = "yellow" if claim.held < USUALLY * luck.seeds else None
            click.secho(f"  line {claim.line:<4} {odds:<28} {printable(claim.words)}", fg=colour)
        quotes = [quote for quote in luck.quotes if quote.file == file]
        varying = [quote for quote in quotes if quote.commonest != [quote.published]]
        for quote in varying:
            click.echo(
                printable(f"  line {quote.line:<4} {_spread(quote):<28} {quote.quote} is {quote.published} here")
            )
        if steady := len(quotes) - len(varying):
            hint = "" if varying else " A generator that the program seeds itself does not follow the page's seed."
            click.echo(f"  {count(steady, 'quote')} came out the same on every seed.{hint}")
        click.echo()


def _spread(quote: QuoteRange) -> str:
    if quote.low is not None:
        return f"from {quote.low} to {quote.high}"
    return "; ".join(quote.commonest) + ("; …" if quote.distinct > len(quote.commonest) else "") or "never had a value"
