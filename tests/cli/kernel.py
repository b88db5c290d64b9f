"""What the running kernel offers. It is asked directly, so that vetbox's word can be checked."""

import ctypes
import os
import re
import sys

LANDLOCK_CREATE_RULESET, ASK_FOR_VERSION = 444, 1


def ask_for_landlock_abi():
    if sys.platform != "linux":
        return 0
    return max(0, ctypes.CDLL(None).syscall(LANDLOCK_CREATE_RULESET, None, 0, ASK_FOR_VERSION))


LANDLOCK_ABI = ask_for_landlock_abi()
RELEASE = tuple(int(number) for number in re.findall(r"\d+", os.uname().release)[:2])
HAS_WEAKER_MODE = LANDLOCK_ABI >= 3
CAN_LIMIT_ROOT_S_PROCESSES = RELEASE >= (6, 14)

# The version that scripts/in-kernel booted, or None on any other machine.
EMULATED = os.environ.get("VETBOX_KERNEL")
