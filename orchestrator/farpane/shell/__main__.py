"""What the shim calls: `farpane run` without click's import, and never in the agent's way."""

import sys

from farpane.refusal import Refusal
from farpane.shell.running import run_agent, run_bare

program, *arguments = sys.argv[1:]
try:
    sys.exit(run_agent(program, arguments))
except Refusal as refusal:
    print(f"farpane: {refusal.message} Running {program} without a pane.", file=sys.stderr)
    sys.exit(run_bare(program, arguments))
