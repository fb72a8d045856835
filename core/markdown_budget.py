"""A markdown-it plugin that limits the work of one parse, and so its CPU time and the size of its output.

Work is counted in steps instead of seconds, so that a text renders identically on every machine. A step is one token
created or one position at which the rules are tried, which also covers rules that are added later.
"""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

MAX_STEPS = 26_000
# A table pads its short rows, so without this limit a short text could expand to MAX_STEPS tokens.
MAX_STEPS_PER_CHARACTER = 10


class BudgetExceededError(Exception):
    """Parsing needs more steps than the text's length allows."""


class _Budget:
    def __init__(self, step_count: int) -> None:
        self._remaining_steps = step_count

    def spend_steps(self, step_count: int = 1) -> None:
        self._remaining_steps -= step_count
        if self._remaining_steps < 0:
            raise BudgetExceededError


class _MeteredTokens(list[Token]):
    """Charges for each token, because one call of a rule can create thousands."""

    def __init__(self, budget: _Budget) -> None:
        self._budget = budget

    def append(self, token: Token) -> None:
        self._budget.spend_steps()
        super().append(token)


def install_budget(parser: MarkdownIt) -> None:
    """Make `parser.parse` raise BudgetExceededError instead of exceeding the limits."""
    parser.core.ruler.before("block", "meter_blocks", _meter_blocks)
    parser.core.ruler.before("inline", "meter_inlines", _meter_inlines)
    # `alt` also runs the rule for each line on which one of these blocks looks for its end.
    parser.block.ruler.before("table", "budget", _charge_line, {"alt": ["paragraph", "blockquote", "list"]})
    parser.inline.ruler.before("text", "budget", _charge_position)


def _meter_blocks(state: StateCore) -> None:
    budget = state.env["budget"] = _Budget(min(MAX_STEPS, MAX_STEPS_PER_CHARACTER * (len(state.src) + 10)))
    # Rules scan blank lines, quote markers and cell separators without creating a token.
    budget.spend_steps(sum(map(state.src.count, "\n>|")) // 2)
    state.tokens = _MeteredTokens(budget)


def _meter_inlines(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            token.children = _MeteredTokens(state.env["budget"])


def _charge_line(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    # Trying every block rule costs about twice as much as any other step.
    state.env["budget"].spend_steps(2)
    return False


def _charge_position(state: StateInline, silent: bool) -> bool:
    # `silent` is a look-ahead for the end of a link's label, which is repeated for each enclosing bracket.
    state.env["budget"].spend_steps(5 if silent else 1)
    return False
