#!/usr/bin/env python3
"""Every function of the installed mpfr.h has its twin in fpa.h, or a row in the manual that says what serves instead.
The same holds for mpc.h and fpc.h.

Usage: twins.py PROJECT_FOLDER MPFR_H|MPC_H
"""

import re
import sys
from pathlib import Path

# What may go without a twin: memory, settings, flags and facts about MPFR itself; the decimal types; and
# MPC's experimental function.
HOUSEKEEPING = re.compile(
    r"(init|clear|free|custom|buildopt|flags)\w*|mp_memory_cleanup|dump|set_prec_raw|print_rnd_mode|get_str_ndigits"
    r"|eta_fund|get_(version|patches)|[gs]et_(default_\w+|emin\w*|emax\w*|decimal\d+)"
    r"|(set_)?(underflow|overflow|divby0|nanflag|inexflag|erangeflag)(_p)?"
)


def rows(manual, heading, prefix):
    """The names with that prefix in the first column of that section's first table, each with the rest of its row."""
    section = manual.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    table = re.findall(r"^\| (`mp[^|]*)\|(.*)\|$", section.split("|\n\n")[0] + "|", re.MULTILINE)
    return {name: rest for names, rest in table for name in re.findall(rf"`{prefix}_(\w+)`", names)}


def main():
    project, path = Path(sys.argv[1]), Path(sys.argv[2])
    theirs, header = path.stem, re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
    functions = set(re.findall(rf"__{theirs.upper()}_DECLSPEC[^;(]*?\b{theirs}_(\w+)\s*\(", header))
    if theirs == "mpfr":
        prefix, least, manual = "fpa", 250, (project / "docs/reference/mpfr.md").read_text()
        renamed, without = rows(manual, "Twins under another name", theirs), rows(manual, "Without a twin", theirs)
    else:
        prefix, least, manual = "fpc", 90, (project / "docs/reference/complex.md").read_text()
        table = rows(manual, "MPC's functions", theirs)
        renamed = {name: rest for name, rest in table.items() if "`fpc_" in rest}
        without = {name: rest for name, rest in table.items() if name not in renamed}
    declarations = (project / f"include/{prefix}.h").read_text()
    ours = set(re.findall(rf"^FPA_API [^(]*?\b{prefix}_(\w+)\(", declarations, re.MULTILINE))

    missing = functions - ours - set(renamed) - set(without)
    faults = [f"{theirs}_{name} has neither a twin nor a row" for name in missing]
    faults += [f"{theirs}_{name} has a twin and a row" for name in ours & {*renamed, *without}]
    faults += [f"{theirs}_{name} is no housekeeping" for name in without if not HOUSEKEEPING.fullmatch(name)]
    for name, rest in renamed.items():
        twins = set(re.findall(rf"`{prefix}_(\w+)", rest))
        if not twins or not twins <= ours:
            faults.append(f"the row of {theirs}_{name} names no call of {prefix}.h, or one that does not exist")
    if len(functions) < least:
        faults.append(f"only {len(functions)} functions were found in {path}")
    print("\n".join(sorted(faults)) or f"{len(functions & ours)} of {len(functions)} functions have a twin by name")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
