"""The one setting of Jinja for every page, in which users' text is always escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def load_templates(package: str, folder: str) -> Environment:
    return Environment(
        loader=PackageLoader(package, folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
