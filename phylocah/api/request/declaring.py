"""How an option is declared: as an attribute of a group, which gives its value in a request."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Generic, TypeVar

from phylocah.api.request.forms import Form

Value = TypeVar("Value")
Default = TypeVar("Default")

MEASURING = "tree dist cluster explain"  # the verbs that start from data, and not from a tree
READING = f"{MEASURING} read"
EVERY_VERB = f"{MEASURING} draw compare"

OPTIONS: dict[str, "Option[Any, Any]"] = {}  # by Python's keyword, in the order of the help


@dataclass(eq=False)
class Option(Generic[Value, Default]):
    usage: str  # its flags, then any placeholder: "--colour-by --color-by COLUMN"
    form: Form[Value]
    default: Default
    help: str
    _: KW_ONLY
    verbs: str = ""  # that take it, if they are not those of its group
    kinds: str = ""  # of input that take it, if they are not those of its group; else all
    reads: bool = False  # whether it says how to read or align, which is too late for an object
    hidden: str = ""  # verbs whose help leaves it out, since it can do nothing for them in a shell
    needs: str = ""  # options of which one must be given with it
    excludes: str = ""  # options that must not be
    moot: object = None  # a value that holds anyway of the kinds that do not take it
    table: Sequence[tuple[str, str]] = ()  # its choices and their meanings

    def __set_name__(self, owner: type["Group"], name: str) -> None:
        self.name, self.group = name, owner.title
        self.verbs, self.kinds = self.verbs or owner.verbs, self.kinds or owner.kinds
        self.reads = self.reads or owner.reads
        self.flags = [word for word in self.usage.split() if word.startswith("-")]
        self.placeholder = "".join(self.usage.split()[len(self.flags) :])
        OPTIONS[name] = self

    def __get__(self, group: "Group", owner: type) -> Value | Default:
        return group.values.get(self.name, self.default)

    def is_for(self, verb: str) -> bool:
        return verb in self.verbs.split()

    def suits(self, kind: str, value: object) -> bool:
        return not self.kinds or kind in self.kinds.split() or value == self.moot

    def spell(self, value: object) -> list[str]:
        """Return the words that give it this value on the command line, or its flag for None."""
        flag, _, negative = self.flags[0].partition("/")
        if value is None or isinstance(value, bool):
            return [negative if value is False and negative else flag]
        return [flag, str(value)]


class Group:
    """Options that stand together in the help."""

    title: ClassVar[str]
    verbs: ClassVar[str]  # "read" and "save" stand for the Python functions of those names
    kinds: ClassVar[str] = ""
    reads: ClassVar[bool] = False
    values: Mapping[str, Any]  # of the options that were given, once checked
