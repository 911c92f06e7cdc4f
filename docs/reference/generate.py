#!/usr/bin/env python3
"""Writes the reference page of each public header from the header's comments.

With --check it writes nothing, and fails if a page is out of date.

Every call, type and constant has a comment of its own, just above it or at the end of its line. A comment is prose and
then tags, one a line. A tag's text may go on over further lines, which are indented.

    /* Sets r to the element of x at position i.
     * Kind: writer, reader                 takes the tags of these kinds
     * @i, @j: A row-major position.        describes arguments
     * FPA_ESHAPE: @i is outside @x.        gives one cause of a status
     * Waits: yes.                          whether it waits for the device
     * Recorded: no, it is refused. */      what it does between fpa_loop_begin and fpa_loop_end

A macro with parameters is shown without its expansion. If it has a `Usage:` tag, that is shown instead, and if the tag
starts with a result's type, the macro is described as a call is.

     * Usage: fpa_status_t FPA_PARALLEL_FOR(text, body, n, arguments...)

Tags that calls share are written once, in one of three places:

    /* fpa: arrays of ...                   the header's first comment, for all its calls
    /* The kind "writer": ...               for calls that name it in `Kind:`, directly or through a section or a kind
    /* ---- Arithmetic ----                 for the calls of the section, except those with a `Kind:` of their own

The nearest description of an argument wins, and so do the nearest `Waits:` and `Recorded:`. Causes add up, but a
shared one that mentions an @argument applies only to the calls that have it. A header may use the kinds of those before
it in HEADERS. A public name or a docs/ path in any text becomes a link, and " - " starts an item of a list.
A paragraph that is indented by four spaces is C code.
"""

import argparse
import os
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# Each include/NAME.h gives docs/reference/NAME.md.
HEADERS = ("fpa", "mpa", "fpc", "fpa_parallel", "fpa_mpi", "fpc_mpi")

ROOT = Path(__file__).resolve().parents[2]
PAGES = Path("docs/reference")
COLUMNS = 120
PROPERTIES = ("Waits", "Recorded")
STATUS_TYPE = "fpa_status_t"

COMMENT = r"/\*(?:(?!\*/).)*\*/"
TRAILING_COMMENT = rf"(?:[ ]+(?P<trailing>{COMMENT}))?"
TOKEN = re.compile(
    rf"""(?P<comment>{COMMENT})
       | (?P<conditional>\#if(?:def)?\s.*?\#endif)
       | (?P<code>\#define[ ]\w+[ (](?:\\\n|[^\n])*?(?=[ ]*/\*|\n)
                | (?:FPA_API|typedef|enum)\s(?:[^;{{]|\{{.*?\}})*;) {TRAILING_COMMENT}
       | (?P<directive>\#[^\n]*)
       | (?P<unknown>\S[^\n]*)""",
    re.DOTALL | re.VERBOSE,
)
CALL = re.compile(r"FPA_API (?P<result>[^(]*?)(?P<name>\w+)\((?P<parameters>.*?)\)(?: FPA_NONNULL\([^)]*\))?;")
MACRO = re.compile(r"(?P<result>\w+ )?(?P<name>\w+)\((?P<parameters>[^)]*)\)")
ENUMERATOR = re.compile(rf"(?P<name>\w+)(?: = (?P<value>-?\d+))?,?{TRAILING_COMMENT}", re.DOTALL)
TAG = re.compile(r"(?P<name>@\w+(?:, @\w+)*|FPA_E\w+|Kind|Usage|Waits|Recorded): (?P<text>.+)")
MENTION = re.compile(r"(?<![\w@])@(\w+)")
INLINE = re.compile(
    rf"(?P<code>`[^`]+`)|(?P<mention>{MENTION.pattern})|(?P<path>docs/[\w/-]+\.md(?:#[\w-]+)?)"
    r"|(?P<name>\b(?:fpa|mpa|fpc|FPA|MPA|FPC)_\w+)|(?P<foreign>\b(?:mpfr|mpz|mpc|MPC|MPI)_\w+)|(?P<special>[*<|\[\\])"
)


class HeaderError(Exception):
    """A fault in a header, with the name of the declaration or comment that has it."""


# ---- What a header holds ----


@dataclass
class Comment:
    owner: str  # what an error message calls it
    prose: list[str] = field(default_factory=list)  # lines
    usage: str = ""
    kinds: list[str] = field(default_factory=list)
    arguments: dict[str, str] = field(default_factory=dict)
    causes: list[tuple[str, str]] = field(default_factory=list)  # each with its status
    properties: dict[str, str] = field(default_factory=dict)
    arguments_seen: set[str] = field(default_factory=set)  # those of the calls that take this comment's tags

    def mentions(self) -> set[str]:
        texts = [*self.prose, *self.arguments.values(), *self.properties.values(), *(text for _, text in self.causes)]
        return {*self.arguments, *MENTION.findall(" ".join(texts))}


@dataclass
class Enumerator:
    name: str
    value: int
    comment: Comment


@dataclass
class Entry:
    """A call, a macro, a type or a constant."""

    name: str
    code: str
    comment: Comment
    result: str = ""  # a call's return type
    parameters: list[str] = field(default_factory=list)
    enumerators: list[Enumerator] = field(default_factory=list)


@dataclass
class Section:
    title: str
    comment: Comment
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Header:
    name: str
    comment: Comment
    sections: list[Section] = field(default_factory=list)

    def entries(self) -> Iterator[Entry]:
        return (entry for section in self.sections for entry in section.entries)


# ---- Parsing ----


def comment_lines(source: str) -> list[str]:
    return [re.sub(r"^ *\*(?: |$)", "", line) for line in source[2:-2].strip().splitlines()]


def add_tag(comment: Comment, name: str, text: str) -> None:
    if name == "Kind":
        comment.kinds += text.split(", ")
    elif name == "Usage":
        comment.usage = text
    elif name in PROPERTIES:
        comment.properties[name] = text
    elif name.startswith("@"):
        comment.arguments |= dict.fromkeys(MENTION.findall(name), text)
    else:
        comment.causes.append((name, text))


def parse_comment(owner: str, lines: list[str]) -> Comment:
    comment = Comment(owner)
    tags: list[tuple[str, str]] = []
    for line in lines:
        if tag := TAG.fullmatch(line):
            tags.append((tag["name"], tag["text"]))
        elif not tags:
            comment.prose.append(line)
        elif line.startswith(" "):
            tags[-1] = (tags[-1][0], f"{tags[-1][1]} {line.strip()}")
        elif line:
            raise HeaderError(f'{owner}: "{line}" follows a tag, but is neither a tag nor indented')
    for name, text in tags:
        add_tag(comment, name, text)
    return comment


def parse_description(name: str, source: str | None) -> Comment:
    comment = parse_comment(name, comment_lines(source or ""))
    if not any(comment.prose):
        raise HeaderError(f"{name} has no description")
    return comment


def parse_call(code: str, comment: str | None) -> Entry:
    call = CALL.fullmatch(" ".join(code.split()))
    if not call:
        raise HeaderError(f"cannot read the declaration {code}")
    # A pointer to a function counts as one parameter, and keeps only its name. An array drops its length.
    flat = re.sub(r"\(\*(\w+)\)\([^)]*\)|\[\w*\]", r"\1", call["parameters"])
    named = [parameter for parameter in flat.split(",") if parameter.strip() not in ("void", "...")]
    names = [re.findall(r"\w+", parameter)[-1] for parameter in named]
    opening = f"{call['result']}{call['name']}("
    signature = textwrap.fill(
        call["parameters"].replace(" ", "\0").replace(",\0", ", ") + ");",
        COLUMNS,
        initial_indent=opening,
        subsequent_indent=" " * len(opening),
    ).replace("\0", " ")
    return Entry(call["name"], signature, parse_description(call["name"], comment), call["result"].strip(), names)


def parse_macro(definition: re.Match[str], comment: str | None) -> Entry:
    name = definition["name"]
    description = parse_description(name, comment)
    usage = MACRO.fullmatch(description.usage or definition[0])
    if not usage or usage["name"] != name:
        raise HeaderError(f'{name} has a "Usage:" that is no call of it')
    return Entry(name, usage[0], description, (usage["result"] or "").strip(), re.findall(r"\w+", usage["parameters"]))


def parse_enumerators(body: str) -> list[Enumerator]:
    enumerators: list[Enumerator] = []
    for match in ENUMERATOR.finditer(body):
        following = enumerators[-1].value + 1 if enumerators else 0
        value = int(match["value"] or following)
        enumerators.append(Enumerator(match["name"], value, parse_description(match["name"], match["trailing"])))
    return enumerators


def parse_entry(code: str, comment: str | None) -> Entry:
    if code.startswith("FPA_API"):
        return parse_call(code, comment)
    if code.startswith("#define ") and (macro := MACRO.match(code, len("#define "))) and not macro["result"]:
        return parse_macro(macro, comment)
    if enum := re.fullmatch(r"(?:typedef )?enum \{(?P<body>.*)\} ?(?P<name>\w*);", code, re.DOTALL):
        enumerators = parse_enumerators(enum["body"])
        name = enum["name"] or enumerators[0].name.rpartition("_")[0] + "_"  # as in FPA_CLASS_
        return Entry(name, "", parse_description(name, comment), enumerators=enumerators)
    name = re.findall(r"[A-Za-z_]\w*", code)[1 if code.startswith("#define") else -1]
    return Entry(name, code, parse_description(name, comment))


def parse_header(name: str, kinds: dict[str, Comment]) -> Header:
    """Also adds the header's kinds to `kinds`. It skips #if and #ifdef blocks, but not the include guard's #ifndef."""
    source = (ROOT / "include" / f"{name}.h").read_text(encoding="utf-8")
    first, *tokens = TOKEN.finditer(source)
    header = Header(name, parse_description(f"{name}.h", first["comment"]))
    above: re.Match[str] | None = None
    for token in tokens:
        if token["unknown"] or "\nFPA_API" in (token["conditional"] or ""):
            raise HeaderError(f"{name}.h: cannot read {token[0]}")
        if token["code"]:
            adjacent = above["comment"] if above and source[above.end() : token.start()] == "\n" else None
            entry = parse_entry(token["code"], token["trailing"] or adjacent)
            if not header.sections:
                raise HeaderError(f"{entry.name} comes before the first section")
            header.sections[-1].entries.append(entry)
        elif token["comment"]:
            opening, *rest = comment_lines(token["comment"])
            if title := re.fullmatch(r"---- (.+) ----", opening):
                header.sections.append(Section(title[1], parse_comment(f'the section "{title[1]}"', rest)))
            elif kind := re.match(r'The kind "([\w-]+)":', opening):
                if kind[1] in kinds:
                    raise HeaderError(f'the kind "{kind[1]}" is defined twice')
                kinds[kind[1]] = parse_comment(f'the kind "{kind[1]}"', [opening, *rest])
            else:
                above = token
    return header


# ---- Giving each call the tags that it shares ----


def with_kinds(comment: Comment, kinds: dict[str, Comment]) -> Iterator[Comment]:
    """The comment's kinds and theirs, the farthest first, and then the comment itself."""
    for name in comment.kinds:
        if name not in kinds:
            raise HeaderError(f'{comment.owner} names the kind "{name}", which is undefined or includes itself')
        yield from with_kinds(kinds[name], {other: kind for other, kind in kinds.items() if other != name})
    yield comment


def expand(call: Entry, header: Header, section: Section, kinds: dict[str, Comment]) -> Comment:
    """The call's comment, with every tag that applies to it."""
    nearer = [call.comment] if call.comment.kinds else [section.comment, call.comment]
    expanded = Comment(call.name, call.comment.prose)
    for comment in (inherited for own in (header.comment, *nearer) for inherited in with_kinds(own, kinds)):
        comment.arguments_seen.update(call.parameters)
        expanded.arguments |= {name: text for name, text in comment.arguments.items() if name in call.parameters}
        expanded.properties |= comment.properties
        causes = [cause for cause in comment.causes if set(MENTION.findall(cause[1])) <= set(call.parameters)]
        expanded.causes = list(dict.fromkeys(causes + expanded.causes))  # the nearest first, and each once
    expanded.arguments_seen.update(call.parameters)
    return expanded


def check_mentions(comment: Comment) -> None:
    if unknown := sorted(comment.mentions() - comment.arguments_seen):
        raise HeaderError(f"{comment.owner} describes the argument @{unknown[0]}, which does not exist")


def check_complete(call: Entry, statuses: list[str]) -> None:
    for name in call.parameters:
        if name not in call.comment.arguments:
            raise HeaderError(f"{call.name} has no description of its argument @{name}")
    for name in PROPERTIES:
        if name not in call.comment.properties:
            raise HeaderError(f'{call.name} has no "{name}:"')
    if call.result == STATUS_TYPE and not call.comment.causes:
        raise HeaderError(f"{call.name} returns a status, but gives no cause of one")
    for status, _ in call.comment.causes:
        if status not in statuses:
            raise HeaderError(f"{call.name} gives a cause of {status}, which is no status")


def expand_calls(headers: list[Header], kinds: dict[str, Comment], statuses: list[str]) -> None:
    written = list(kinds.values())
    for header in headers:
        written.append(header.comment)
        for section in header.sections:
            written += [section.comment, *(entry.comment for entry in section.entries)]
            for call in (entry for entry in section.entries if entry.result):
                call.comment = expand(call, header, section, kinds)
                check_complete(call, statuses)
                check_mentions(call.comment)
    for comment in written:
        check_mentions(comment)


# ---- Markdown ----


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def table(titles: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [titles, ["---"] * len(titles), *rows])


class Page:
    """Renders one header. `headers` are all those that it may link to."""

    def __init__(self, header: Header, headers: list[Header], statuses: list[str]) -> None:
        self.header = header
        self.statuses = statuses
        self.targets: dict[str, str] = {}
        for other in headers:
            for entry in other.entries():
                target = f"{'' if other is header else other.name + '.md'}#{anchor(entry.name)}"
                self.targets |= dict.fromkeys([entry.name, *(value.name for value in entry.enumerators)], target)

    def link(self, name: str) -> str:
        return f"[`{name}`]({self.targets[name]})" if name in self.targets else f"`{name}`"

    def markup(self, match: re.Match[str]) -> str:
        text = match[0]
        if match["mention"]:
            return f"`{text[1:]}`"
        if match["path"]:
            return f"[{Path(text).name}]({os.path.relpath(text, PAGES)})"
        if match["name"] or match["foreign"]:
            return self.link(text)
        return f"\\{text}" if match["special"] else text

    def inline(self, text: str) -> str:
        return INLINE.sub(self.markup, text)

    def prose(self, comment: Comment) -> str:
        paragraphs = "\n".join(comment.prose).strip("\n").split("\n\n")
        return "\n\n".join(self.paragraph(text) for text in paragraphs)

    def paragraph(self, text: str) -> str:
        if text.startswith("    "):
            return f"```c\n{textwrap.dedent(text)}\n```"
        text = re.sub(r"\n(?! - ) *", " ", text)  # a paragraph or an item takes one line
        text = re.sub(r"^(?! - )(.+)\n(?= - )", r"\1\n\n", text, flags=re.MULTILINE)
        return self.inline(text.replace("\n - ", "\n- "))

    def call_details(self, call: Entry) -> Iterator[str]:
        comment = call.comment
        yield " ".join(f"**{name}:** {self.inline(comment.properties[name])}" for name in PROPERTIES)
        names_by_text: dict[str, list[str]] = {}
        for name in call.parameters:
            names_by_text.setdefault(comment.arguments[name], []).append(f"`{name}`")
        if names_by_text:
            rows = [[", ".join(names), self.inline(text)] for text, names in names_by_text.items()]
            yield table(["Argument", "Meaning"], rows)
        rows = []
        for status in self.statuses:
            if causes := [text for name, text in comment.causes if name == status]:
                rows.append([f"`{status}`", self.inline(" ".join(causes))])
        title = "Status" if call.result == STATUS_TYPE else "Status, to the error handler"
        yield table([title, "Cause"], rows) if rows else "It cannot fail."

    def entry(self, entry: Entry) -> Iterator[str]:
        yield f"### `{entry.name}`"
        if entry.code:
            yield f"```c\n{entry.code}\n```"
        yield self.prose(entry.comment)
        if entry.enumerators:
            rows = [[f"`{each.name}`", str(each.value), self.prose(each.comment)] for each in entry.enumerators]
            yield table(["Constant", "Value", "Meaning"], rows)
        if entry.result:
            yield from self.call_details(entry)

    def blocks(self) -> Iterator[str]:
        name = self.header.name
        yield f"<!-- Generated from include/{name}.h. Edit its comments, and run {PAGES}/generate.py. -->"
        yield f"# `<{name}.h>`"
        yield self.prose(self.header.comment)
        contents = [
            [f"[{section.title}](#{anchor(section.title)})", " ".join(self.link(each.name) for each in section.entries)]
            for section in self.header.sections
        ]
        yield table(["Section", "Names"], contents)
        for section in self.header.sections:
            yield f"## {section.title}"
            yield self.prose(section.comment)
            for entry in section.entries:
                yield from self.entry(entry)

    def text(self) -> str:
        return "\n\n".join(block for block in self.blocks() if block) + "\n"


def make_pages() -> dict[Path, str]:
    kinds: dict[str, Comment] = {}
    headers = [parse_header(name, kinds) for name in HEADERS]
    status_type = next(entry for entry in headers[0].entries() if entry.name == STATUS_TYPE)
    statuses = [status.name for status in status_type.enumerators]
    expand_calls(headers, kinds, statuses)
    return {PAGES / f"{header.name}.md": Page(header, headers, statuses).text() for header in headers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is out of date")
    check = parser.parse_args().check
    try:
        pages = make_pages()
    except HeaderError as error:
        sys.exit(f"generate.py: {error}; --help describes the comments' format")
    for path, text in pages.items():
        page = ROOT / path
        if page.exists() and page.read_text(encoding="utf-8") == text:
            continue
        if check:
            sys.exit(f"generate.py: {path} is out of date; run {PAGES}/generate.py")
        page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
