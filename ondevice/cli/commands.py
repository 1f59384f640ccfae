"""Parse the command line, and run the command that it names."""

from argparse import RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib.metadata import version

from ondevice.cli import correct, evaluate, train
from ondevice.cli.errors import Parser, run_command


def run(arguments: Sequence[str] | None) -> int:
    parser = Parser(prog="ondevice", description="Private, offline text correction.")
    parser.add_argument("--version", action="version", version=version("ondevice-correct"))
    commands = parser.add_subparsers(title="commands", dest="command", required=True)
    for module in (correct, evaluate, train):
        command = commands.add_parser(
            module.NAME,
            help=module.SUMMARY,
            description=module.SUMMARY,
            epilog=module.DETAILS,
            formatter_class=RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    return run_command(parser.prog, lambda: options.run(options))
