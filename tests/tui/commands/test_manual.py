"""docs/commands.md and the commands name the same options."""

import re

import typer

from sketchscape_tui.commands import app


def names_in(command):
    for parameter in command.params:
        if parameter.param_type_name == "option":
            yield {*parameter.opts}
            yield from ({name} for name in parameter.secondary_opts)
    for subcommand in getattr(command, "commands", {}).values():
        yield from names_in(subcommand)


def test_the_manual_has_every_option_and_no_other(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/commands.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"(?<![\w-])(?:--[a-z][a-z-]*|-0)", manual))
    options = [{"--help"}, *names_in(typer.main.get_command(app))]
    assert [names for names in options if not names & documented] == [{"--show-completion"}]
    assert documented <= set().union(*options)
