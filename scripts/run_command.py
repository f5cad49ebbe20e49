"""Between a command and the library: hand on what was typed, and print what comes back."""

import inspect
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import click

from lfsim.analysis.arguments import Arguments, File, ReportArguments, as_texts, list_of
from lfsim.analysis.commands import arguments_of, defined
from lfsim.analysis.python_calls import Caller
from lfsim.scripts.flags import all_option, command, json_option, reader_may_leave
from lfsim.scripts.printing import say, say_json, say_parts, say_report, shell_line, tell

if TYPE_CHECKING:
    from lfsim.analysis.results import Results

F = TypeVar("F", bound=Callable[..., Any])


class _CommandLine(Caller):
    def spell(self, kind: type[Arguments], arguments: Mapping[str, Any]) -> str:
        words = ["lfsim", kind.command]
        for parameter in click.get_current_context().command.params:
            value = arguments.get(str(parameter.name))
            items = [str(item) for item in (as_texts(value) if isinstance(value, Mapping) else list_of(value))]
            if isinstance(parameter, click.Argument):
                words += items
            elif value is True:
                words.append(parameter.opts[0])
            elif items and value is not False:
                for item in items if parameter.multiple else [",".join(items)]:
                    words += [parameter.opts[0], item]
        return shell_line(words)


command_line = _CommandLine()


def way_to_go_on() -> str:
    """The end of a message about a stop, once a run has begun."""
    return command_line.way_to_go_on and f" Finished parts are kept. Go on with:\n  {command_line.way_to_go_on}"


def with_flags(function: F) -> F:
    """A public function whose messages name flags, as they are written, rather than Python's arguments."""
    return inspect.unwrap(function)


def present(results: "Results", out: File | None = None) -> dict[str, Any]:
    """Print results, write their report, and give their summary."""
    typed = click.get_current_context().params
    folder = results._report_folder(out)
    with reader_may_leave():
        for warning in results._contents.warnings:
            tell(f"Warning: {warning}")
        if not typed["as_json"]:
            if "play_seconds" in results.summary:
                say("Played in {play_seconds:.1f} s, with seed {seed}.".format(**results.summary))
            say_report(results._contents, everything=typed["in_full"])
    results._save(folder, with_page=not typed["no_report"])
    summary = results.summary
    if typed["as_json"]:
        say_json(summary)
    else:
        say(f"Report: {summary['report']}" if summary["report"] else f"Tables: {folder / 'tables'}")
    return summary


def experiment_command(name: str, example: str) -> click.Command:
    @command(f"lfsim {name} {example}", arguments_of(name), name)
    @all_option
    @json_option
    def conduct(as_json: bool, in_full: bool, **given: Any) -> None:
        from lfsim.analysis.runner import carry_out

        summary = present(carry_out(defined(name), given, command_line))
        if "file" in summary and not as_json:
            say(f"{'Sheet' if name == 'cards' else 'Strategy'}: {summary['file']}")

    return conduct


def report_command(example: str) -> click.Command:
    @command(f"lfsim report {example}", ReportArguments)
    @all_option
    @json_option
    def report(as_json: bool, in_full: bool, **given: Any) -> None:
        from lfsim.analysis.results import results_in

        asked = ReportArguments(**given)
        present(results_in(asked.folder, asked.name), asked.out)

    return report


def advice_command(name: str, *examples: str) -> click.Command:
    @command("\n  ".join(f"lfsim {name} {example}" for example in examples), arguments_of(name), name)
    @json_option
    def advise(as_json: bool, **given: Any) -> None:
        advice = with_flags(defined(name))(**given)
        if as_json:
            say_json(advice.summary)
        else:
            say_parts(advice.parts())

    return advise
