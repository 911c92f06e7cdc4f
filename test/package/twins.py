#!/usr/bin/env python3
"""Every function of the installed mpfr.h has its twin in fpa.h, or a row in the manual that says what serves instead.

Usage: twins.py MPFR_H PROJECT_FOLDER
"""

import re
import sys
from pathlib import Path

# What may go without a twin: memory, settings, flags and facts about MPFR itself; and the decimal types.
HOUSEKEEPING = re.compile(
    r"(init|clear|free|custom|buildopt|flags)\w*|mp_memory_cleanup|dump|set_prec_raw|print_rnd_mode|get_str_ndigits"
    r"|get_(version|patches)|[gs]et_(default_\w+|emin\w*|emax\w*|decimal\d+)"
    r"|(set_)?(underflow|overflow|divby0|nanflag|inexflag|erangeflag)(_p)?"
)


def rows(manual, heading):
    """The names of MPFR's in the first column of that section's table, each with the rest of its row."""
    section = manual.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    table = re.findall(r"^\| (`mpfr_[^|]*)\|(.*)\|$", section, re.MULTILINE)
    return {name: rest for names, rest in table for name in re.findall(r"`mpfr_(\w+)`", names)}


def main():
    header, project = re.sub(r"/\*.*?\*/", "", Path(sys.argv[1]).read_text(), flags=re.DOTALL), Path(sys.argv[2])
    functions = set(re.findall(r"__MPFR_DECLSPEC[^;(]*?\bmpfr_(\w+)\s*\(", header))
    ours = set(re.findall(r"^FPA_API [^(]*?\bfpa_(\w+)\(", (project / "include/fpa.h").read_text(), re.MULTILINE))
    manual = (project / "docs/reference/mpfr.md").read_text()
    renamed, without = rows(manual, "Twins under another name"), rows(manual, "Without a twin")

    faults = [f"mpfr_{name} has neither a twin nor a row" for name in functions - ours - set(renamed) - set(without)]
    faults += [f"mpfr_{name} has a twin and a row" for name in ours & {*renamed, *without}]
    faults += [f"mpfr_{name} is no housekeeping" for name in without if not HOUSEKEEPING.fullmatch(name)]
    for name, rest in renamed.items():
        twins = set(re.findall(r"`fpa_(\w+)", rest))
        if not twins or not twins <= ours:
            faults.append(f"the row of mpfr_{name} names no call of fpa.h, or one that does not exist")
    if len(functions) < 250:
        faults.append(f"only {len(functions)} functions were found in {sys.argv[1]}")
    print("\n".join(sorted(faults)) or f"{len(functions & ours)} of {len(functions)} functions have a twin by name")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
