"""Put the gardefou permission gate in front of your own agent's tools.

Make a Run for each conversation. Pass what the human says to Run.hear, call Run.decide before each tool call, and show
each result to Run.observe. The modules gardefou.claude and gardefou.openai do the last two for their frameworks.
"""

from ._run import Call, Decision, Flag, Kind, Presence, Run
from ._transport import Binary, GateError, Server
from ._watch import Ask, Stopped

__all__ = ["Ask", "Binary", "Call", "Decision", "Flag", "GateError", "Kind", "Presence", "Run", "Server", "Stopped"]
