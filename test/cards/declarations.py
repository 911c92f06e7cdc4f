#!/usr/bin/env python3
"""Checks the library's own declarations of CUDA's interfaces against a toolkit's headers, by compiling both together.

Usage: declarations.py PROJECT TOOLKIT COMPILER...

It is skipped if neither TOOLKIT, which may be empty, nor a usual place has the headers.
"""

import re
import subprocess
import sys
from pathlib import Path

SKIPPED = 77
HEADERS = {
    "cuda.h": ["src/gpu/driver/cuda_abi.h", "test/process/caller_abi.h"],
    "nvrtc.h": ["src/gpu/driver/nvrtc_abi.h"],
    "cublasLt.h": ["src/gpu/driver/cublas_abi.h"],
}
PROTOTYPE = re.compile(r"^(?:const )?\w+ \*?(\w+)\([^;]*\);", re.M)
SAME_TYPE = "__builtin_types_compatible_p"


def assertions(types):
    """Yields what must hold of each declaration, if `own_NAME` is ours and NAME is the toolkit's."""
    for name in re.findall(r"(\w+) = \d+", types):
        # A toolkit before 13 lacks the newest errors.
        yield f"(long)own_{name} == (long){name}", name in ("CUDA_ERROR_CONTAINED", "CUDA_ERROR_TENSOR_MEMORY_LEAK")
    for base, name in re.findall(r"^typedef ([\w ]+?) ?\*?(\w+);", types, re.M):
        if base == "void":
            yield f"sizeof(*({name})0) && sizeof({name}) == sizeof(void *)", False
        else:
            yield f"{SAME_TYPE}(own_{name}, {name})", False
    for kind, body, name in re.findall(r"typedef (enum|struct) \{(.*?)\} (\w+);", types, re.S):
        yield f"sizeof(own_{name}) == sizeof({name}) && _Alignof(own_{name}) == _Alignof({name})", False
        for member in re.findall(r"(\w+)(?:\[\d+\])?;", body) if kind == "struct" else []:
            if member != "reserved":
                ours, theirs = f"((own_{name} *)0)->{member}", f"(({name} *)0)->{member}"
                yield f"offsetof(own_{name}, {member}) == offsetof({name}, {member})", False
                yield f"sizeof({ours}) == sizeof({theirs})", False


def checking_source(header, text):
    """Our types and constants are renamed and compared. Functions and macros are repeated, and so must agree."""
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
    macros = re.findall(r"^#define (CU\w+) (.*)", text, re.M)
    text = re.sub(r"^#.*", "", text, flags=re.M)
    types = PROTOTYPE.sub("", text)
    names = re.findall(r"(\w+) = \d+", types) + re.findall(r"(?:^typedef [\w *]*?|\} )(\w+);", types, re.M)
    lines = [f"#include <{header}>", "#include <stddef.h>", "#include <stdint.h>"]
    lines.append(re.sub(r"\b(" + "|".join(names) + r")\b", r"own_\1", types))
    for condition, is_new in assertions(types):
        line = f'_Static_assert({condition}, "");'
        lines.append(f"#if CUDA_VERSION >= 13000\n{line}\n#endif" if is_new else line)
    lines += [f"#ifndef {name}\n#error\n#endif\n#define {name} {value}" for name, value in macros]
    for prototype in PROTOTYPE.finditer(text):
        lines += [f'_Static_assert(sizeof(&{prototype[1]}), "");', prototype[0]]
    return "\n".join(lines)


def compile_errors(compiler, folder, source):
    command = [*compiler, "-fsyntax-only", "-Werror", "-isystem", str(folder), "-x", "c", "-"]
    result = subprocess.run(command, input=source, text=True, capture_output=True, check=False)
    return result.stderr if result.returncode else ""


def planted_faults(text):
    """Yields the header with a wrong constant, and with a wrong parameter."""
    yield text.replace(" = 1,", " = 2,", 1)
    yield text.replace("int *", "long *", 1)


def main(project, toolkit, *compiler):
    roots = [Path(root) for root in (toolkit, "/usr/local/cuda", "/opt/cuda", "/usr") if root]
    folders = [path for root in roots for pattern in ("include", "targets/*/include") for path in root.glob(pattern)]
    checked = 0
    for header, ours in HEADERS.items():
        folder = next((folder for folder in folders if (folder / header).exists()), None)
        if folder is None:
            print(f"there is no {header}")
            continue
        text = "".join((Path(project) / path).read_text() for path in ours)
        source = checking_source(header, text)
        if errors := compile_errors(compiler, folder, source):
            sys.exit(f"{ours} differ from {folder / header}:\n{errors}")
        if not all(compile_errors(compiler, folder, checking_source(header, wrong)) for wrong in planted_faults(text)):
            sys.exit(f"a planted fault in {ours} went unseen")
        print(f"{folder / header}: {source.count('_Static_assert')} checks hold")
        checked += 1
    sys.exit(0 if checked else SKIPPED)


if __name__ == "__main__":
    main(*sys.argv[1:])
