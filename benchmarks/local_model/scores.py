"""Sums up the contenders' tries, and holds iagent's against its limits."""

from dataclasses import dataclass, field
from statistics import mean, median

from local_model.contender import Try
from shared.tables import table

IAGENT = "iagent"
EARLIER = "iagent-earlier"
UNGUARDED = "iagent-unguarded"
PEERS = ("ToolCallingAgent", "CodeAgent")
MOST_TOKENS = 800
LEAST_FINISHED = 0.8
LEAST_IN_CHINESE = 0.9
MOST_OF_EARLIER_TIME = 0.8

# What must hold, and whether it did; None if it was not measured.
Musts = dict[str, bool | None]


@dataclass
class Score:
    """`in_chinese` says, for each try at a Chinese task, whether the answer was in Chinese."""

    first_tokens: int
    tries: list[Try] = field(default_factory=list)
    finished: int = 0
    in_chinese: list[bool] = field(default_factory=list)

    @property
    def share(self) -> float:
        return self.finished / len(self.tries)


def score_table(scores: dict[str, Score]) -> str:
    heads = ["Contender", "Finished", "In Chinese", "Hit the cap", "Median s", "To first call, s"]
    lines = [
        [
            name,
            f"{score.finished} of {len(score.tries)}",
            f"{sum(score.in_chinese)} of {len(score.in_chinese)}",
            str(sum(each.capped for each in score.tries)),
            middle([each.seconds for each in score.tries]),
            middle([each.first_call for each in score.tries if each.first_call is not None]),
            f"{score.first_tokens:,}",
            middle([each.read for each in score.tries if each.read], digits=0),
            middle([each.written for each in score.tries if each.written], digits=0),
        ]
        for name, score in scores.items()
    ]
    text = table([*heads, "Tokens in first request", "Read a task", "Written a task"], lines)
    ratio = time_ratio(scores)
    return text if ratio is None else f"{text}\nMedian time, over the earlier build's: {ratio:.2f}"


def middle(figures: list[float], digits: int = 1) -> str:
    return f"{median(figures):.{digits}f}" if figures else "none"


def time_ratio(scores: dict[str, Score]) -> float | None:
    if not all(name in scores and scores[name].tries for name in (IAGENT, EARLIER)):
        return None
    own, earlier = ([each.seconds for each in scores[name].tries] for name in (IAGENT, EARLIER))
    return median(own) / median(earlier)


def musts(scores: dict[str, Score]) -> Musts:
    own = scores.get(IAGENT)
    shares = {name: score.share for name, score in scores.items() if score.tries}
    share = shares.get(IAGENT)
    best = max((shares[name] for name in PEERS if name in shares), default=None)
    chinese = mean(own.in_chinese) if own and own.in_chinese else None
    ratio = time_ratio(scores)
    return {
        f"finish {LEAST_FINISHED:.0%} of the tasks": (
            None if share is None else share >= LEAST_FINISHED
        ),
        f"answer {LEAST_IN_CHINESE:.0%} of the Chinese tasks in Chinese": (
            None if chinese is None else chinese >= LEAST_IN_CHINESE
        ),
        f"take at most {MOST_OF_EARLIER_TIME} of the earlier build's median time": (
            None if ratio is None else ratio <= MOST_OF_EARLIER_TIME
        ),
        "finish no fewer than the better smolagents": (
            None if share is None or best is None else share >= best
        ),
        f"send at most {MOST_TOKENS} tokens in the first request": (
            own.first_tokens <= MOST_TOKENS if own else None
        ),
    }


def verdicts(held: Musts) -> str:
    words = {True: "met", False: "MISSED", None: "not measured"}
    return "\n".join(f"Must {must}: {words[met]}" for must, met in held.items())
