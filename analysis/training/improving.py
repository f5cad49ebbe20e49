"""What `tune` and `train` share: each ends in a strategy file, which `out` may name."""

from pathlib import Path
from typing import ClassVar

from lfsim.analysis.arguments import File
from lfsim.analysis.experiment import Experiment
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument


class Improvement(Experiment):
    file_name: ClassVar[str]  # in the run folder, if `out` names that
    folder_suffix: ClassVar[str]

    @classmethod
    def folder_for(cls, out: File) -> Path:
        """If `out` names the strategy file, its run folder stands beside that."""
        is_file = Path(out).suffix.lower() == Path(cls.file_name).suffix
        return Path(out).with_suffix(cls.folder_suffix) if is_file else Path(out)

    @property
    def file(self) -> Path:
        return self.folder / self.file_name if self.folder == Path(self.out or "") else Path(self.out or "")

    def check_file_is_free(self) -> None:
        if self.file.parent != self.folder and self.file.exists() and not (self.resume and self.folder.exists()):
            raise InputError(f"{self.file} already exists, and is left as it is. Choose another ", Argument("out"), ".")
