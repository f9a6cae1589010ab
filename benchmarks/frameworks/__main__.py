"""Records a small program for each client and framework on a mock model, and replays it.

The replay is strict, in a fresh folder, with no model and with network=off. Once the packages are
installed, everything runs in a network namespace that has only loopback, so it needs Linux.
It exits with 1 if a program fails, or if a replayed request takes more than twice its bare time.
"""

import argparse
import shutil
import subprocess
import sys

from frameworks.catalogue import PROGRAMS
from frameworks.own_time import OWN_TIME

LOOPBACK_ONLY = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def main() -> None:
    programs = PROGRAMS | {OWN_TIME: PROGRAMS["openai-chat"]}
    parser = argparse.ArgumentParser("benchmarks/run frameworks", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=list(programs), default=list(programs))
    rows = parser.parse_args().rows
    if not shutil.which("unshare") or subprocess.call([*LOOPBACK_ONLY, "true"]):
        sys.exit("No network namespace could be made. It needs Linux, unshare and ip.")
    for row in rows:
        programs[row].install()
    sys.exit(subprocess.call([*LOOPBACK_ONLY, sys.executable, "-m", "frameworks.report", *rows]))


if __name__ == "__main__":
    main()
