"""Take a file of MEGA apart, whether it holds sequences or distances."""

import re

# A command whose ";" was forgotten ends at the next command or name, so that it hides no sequence.
_COMMAND = r"!(?:[^;\n]|\n(?![ \t]*[#!]))*+;?"
_NO_DATA = re.compile(
    rf"(?m)(^[ \t]*{_COMMAND})"
    r"|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]"  # a comment, with maybe others in it
    r'|"[^"\n]*+"'  # a comment of MEGA 1
    r"|_?\{[^{}\n]*+\}"  # the group after a name
)


def split_mega(text: str) -> tuple[dict[str, str], list[str]]:
    """Return what !Format says, and the text after each "#", with every line in its place."""
    commands = (command.strip() for command in _NO_DATA.findall(text))
    formats = " ".join(command for command in commands if command.lower().startswith("!format"))
    settings = {key.lower(): value for key, value in re.findall(r"\b(\w+) *= *([^\s;]+)", formats)}
    data = _NO_DATA.sub(lambda found: "\n" * found[0].count("\n") or " ", text)
    # The first "#" is that of "#mega". MEGA 1 has a title in free text after it.
    return settings, re.split(r"(?m)^[ \t]*#", data)[2:]
