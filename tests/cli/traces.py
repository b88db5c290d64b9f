"""Reading and forging traces, from the documented format alone."""

import hashlib
import json
from pathlib import Path

from support import write


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def spell(record, is_legacy=False):
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False, sort_keys=is_legacy)


def read_trace(path="t.jsonl"):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def write_trace(records, rebuild_chain, is_legacy=False):
    lines, last = [], None
    for record in records:
        if rebuild_chain:
            record = {key: each for key, each in record.items() if key not in ("prev", "hash")}
            record |= {"prev": last} if last else {}
            last = record["hash"] = sha256(spell(record, is_legacy))
        lines.append(spell(record, is_legacy) + "\n")
    return write("forged.jsonl", "".join(lines))


def as_if_older(records):
    """The same records as revision 1 would have sealed them."""
    records[0]["revision"] = 1
    return write_trace(records, rebuild_chain=True)


def first_failure(records):
    return next(each for each in records if each.get("ok") is False)


def swap_findings(records):
    records[-2], records[-3] = records[-3], records[-2]


def swap_and_renumber(records):
    swap_findings(records)
    records[-2]["seq"], records[-3]["seq"] = records[-3]["seq"], records[-2]["seq"]


# Edits that apply to a failing trace of either generation.
FORGERIES = {
    "outcome": lambda records: first_failure(records).update(ok=True),
    "outcome as a number": lambda records: first_failure(records).update(ok=0),
    "severity": lambda records: first_failure(records).update(severity="info"),
    "rule": lambda records: first_failure(records).update(rule_id="OTHER"),
    "path": lambda records: first_failure(records).update(path="$.other"),
    "seq": lambda records: first_failure(records).update(seq=999),
    "extra member": lambda records: first_failure(records).update(approved=True),
    "no message": lambda records: first_failure(records).pop("message"),
    "count": lambda records: records[-1]["counts"].update(failed=0),
    "verdict": lambda records: records[-1].update(verdict="pass"),
    "extra in header": lambda records: records[0].update(approved=True),
    "dropped header": lambda records: records.pop(0),
    "dropped second": lambda records: records.pop(1),
    "dropped finding": lambda records: records.remove(first_failure(records)),
    "dropped last finding": lambda records: records.pop(-2),
    "dropped verdict": lambda records: records.pop(),
    "added finding": lambda records: records.insert(-1, records[-2]),
    "added stranger": lambda records: records.insert(5, {"type": "note"}),
    "added verdict": lambda records: records.append({**records[-1], "verdict": "pass"}),
    "added header": lambda records: records.insert(0, records[0]),
    "reordered": swap_findings,
    "reordered and renumbered": swap_and_renumber,
}
