"""Draw each position of the players' guide on lfsim's board. It needs Chromium, and the extra `test` for Playwright."""

import io
import shutil
import tempfile
from pathlib import Path

import click
from PIL import Image
from playwright.sync_api import sync_playwright
from study.reports import POSITIONS

import lfsim


@click.command(help=__doc__)
@click.option(
    "--out", default=POSITIONS, type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder."
)
def main(out: Path) -> None:
    if not (chromium := shutil.which("chromium")):
        raise click.ClickException("There is no chromium on the PATH. Install it, and run this again.")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 1400, "height": 760})
        for position in sorted(POSITIONS.glob("*.toml")):
            run = lfsim.run("expert", from_=position, games=1, seed=1, out=Path(folder, position.stem))
            lfsim.show(run, 0, html=(file := Path(folder, f"{position.stem}.html")))
            page.goto(file.as_uri())
            board = page.locator(".board").screenshot(style=".chance { visibility: hidden }")
            Image.open(io.BytesIO(board)).convert("RGB").quantize().save(picture := out / f"{position.stem}.png")
            click.echo(f"Picture: {picture}")


if __name__ == "__main__":
    main()
