"""What `supports`, `where` and `accept` say. To Python any pair is true, even (False, "")."""


class Misuse(Exception):
    """The call is declined for a mistake that is not the kernel's, and the user is warned."""


def is_truth(answer: object) -> bool:
    """A bool, or an array library's."""
    return isinstance(answer, bool) or str(getattr(answer, "dtype", "")).endswith("bool")


def is_truth_and_reason(answer: object) -> bool:
    return isinstance(answer, tuple | list) and len(answer) == 2 and is_truth(answer[0])


def objection_in(answer: object) -> str | None:
    """None for a yes; else the reason, which may be empty."""
    if isinstance(answer, tuple | list) and is_truth_and_reason(answer):
        return None if answer[0] else str(answer[1] or "")
    if isinstance(answer, str):
        return answer
    return None if answer else ""


def objection_of_accept(answer: object) -> str | None:
    """An error's size, a list of faults or an empty reason could each mean yes or no."""
    if is_truth(answer) or is_truth_and_reason(answer) or (isinstance(answer, str) and answer):
        return objection_in(answer)
    raise TypeError(f"`accept` returned {answer!r:.60}: give True, False or a reason")
