"""`report`: tables, charts and the page, from stored runs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from lfsim.analysis.arguments import File, NoReport, Spec, list_of
from lfsim.analysis.python_calls import for_python

if TYPE_CHECKING:
    from lfsim.analysis.results import Results

_NAME = "What to call a folder's variant. Give one for each."
_OUT = "Where to write. By default a single run's own folder, or a new one."


@for_python
def report(
    folder: Annotated[File | Sequence[File], Spec(metavar="DIR...", many=True)],
    *more: File,
    name: Annotated[str | Sequence[str], Spec(_NAME, "NAME", many=True)] = (),
    out: Annotated[File | None, Spec(_OUT, "DIR")] = None,
    no_report: NoReport = False,
) -> "Results":
    """Rebuild tables, charts and the page from stored runs.

    Runs of the same line-up and rules are pooled. Those that differ are set side by side,
    and those under other rules are set against the first, as before and after.
    """
    from lfsim.analysis.results import results_in  # here, since the command's help is read from this module

    results = results_in([*list_of(folder), *more], list(map(str, list_of(name))))
    results._save(out, with_page=not no_report)
    return results._warned()
