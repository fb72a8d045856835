"""Prints results as the Markdown tables in docs/performance.md."""


def print_header(*columns: str) -> None:
    print()
    print_row(*columns)
    print("|" + "---|" * len(columns))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def format_result(text: str, is_target_met: bool) -> str:
    """Return `text`, in bold if the target is not met."""
    return text if is_target_met else f"**{text}**"
