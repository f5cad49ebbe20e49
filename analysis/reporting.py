"""`report`: tables, charts and the page, from stored runs."""

from collections.abc import Sequence

from lfsim.analysis.arguments import File, list_of
from lfsim.analysis.python_calls import for_python
from lfsim.analysis.results import Results, results_in


@for_python
def report(
    folder: File | list[File],
    *more: File,
    name: str | Sequence[str] = (),
    out: File | None = None,
    no_report: bool = False,
) -> Results:
    """Write the report of stored runs. Those of one line-up and rules are pooled; others stand side by side.

    Runs under other rules are set against the first. `name` has a name for each folder.
    """
    results = results_in([*list_of(folder), *more], [str(one) for one in list_of(name)])
    results._save(out, with_page=not no_report)
    return results._warned()
