"""Talks to clblame-rewriter directly, as the library does (see common/protocol.h)."""
import subprocess

from harness import BUILD

REWRITER = BUILD / "clblame-rewriter"


def encode(fields):
    return "".join(f"{tag} {len(value.encode())}\n{value}\0" for tag, value in fields).encode()


def decode(message):
    """The values of each tag, in order."""
    fields, at = {}, 0
    while at < len(message):
        start = message.index(b"\n", at) + 1
        tag, length = message[at:start].split()
        at = start + int(length) + 1
        fields.setdefault(tag.decode(), []).append(message[start:at - 1].decode(errors="replace"))
    return fields


def ask(source, options="", answers=None, arguments=(), mode="build"):
    """One round. answers maps the driver's expressions to their values."""
    fields = [("source", source), ("options", options), ("mode", mode)]
    fields += [("answer", f"{value} {question}") for question, value in (answers or {}).items()]
    return decode(subprocess.run([REWRITER, *arguments], input=encode(fields), capture_output=True,
                                 check=True, timeout=120).stdout)


def converse(source, options="", macros=None, **more):
    """As many rounds as it takes, for a driver that defines just these macros."""
    macros, answers = macros or {}, {}
    while "question" in (reply := ask(source, options, answers, **more)):
        for question in reply["question"]:
            defined = question.startswith("defined(")
            answers[question] = int(question[8:-1] in macros) if defined else macros.get(question, 0)
    return reply
