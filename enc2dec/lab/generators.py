"""Made-up tasks, each with one right answer that a tiny model can learn in seconds."""

from datetime import date, timedelta
from random import Random

ONES = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
LETTERS = "abcdefghijklmnopqrstuvwxyz"


def in_words(number: int) -> str:
    """
    >>> in_words(40_013), in_words(972)
    ('forty thousand thirteen', 'nine hundred seventy two')
    """
    if number < 20:
        return ONES[number]
    if number < 100:
        head, rest = TENS[number // 10 - 2], number % 10
    else:
        unit, name = (100, "hundred") if number < 1000 else (1000, "thousand")
        head, rest = f"{in_words(number // unit)} {name}", number % unit
    return f"{head} {in_words(rest)}" if rest else head


def number_pair(rng: Random) -> tuple[str, str]:
    """The count of digits is drawn first, or nearly every number would have the most."""
    number = rng.randrange(10 ** rng.randint(1, 5))
    return in_words(number), str(number)


def date_pair(rng: Random) -> tuple[str, str]:
    day = date(1950, 1, 1) + timedelta(days=rng.randrange(36_525))
    month = MONTHS[day.month - 1]
    written = (
        f"{day.day} {month} {day.year}",
        f"{month} {day.day}, {day.year}",
        f"{day.day} {month[:3]} {day.year}",
    )
    return rng.choice(written), day.isoformat()


def reversal_pair(rng: Random) -> tuple[str, str]:
    letters = "".join(rng.choices(LETTERS, k=rng.randint(3, 8)))
    return letters, letters[::-1]
