"""Rewrite the manual's generated tables and the output of its examples: `python -m tests.manual [PAGE ...]`.

With no pages named it does them all. Read the diff afterwards, since the prose may refer to the output.
"""

import sys
import tempfile
from pathlib import Path

from tests.manual import PAGES
from tests.manual.examples import with_real_output
from tests.manual.tables import RULE_OPTIONS_PAGE, rule_options_page, with_current_tables


def rewrite(page: Path) -> None:
    old = page.read_text("utf-8")
    if page == RULE_OPTIONS_PAGE:
        new = rule_options_page()
    else:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            new = with_real_output(with_current_tables(old), Path(folder))
    if new != old:
        page.write_text(new, "utf-8", newline="\n")
        print(f"Rewrote {page}", flush=True)


if __name__ == "__main__":
    for page in [Path(name).resolve() for name in sys.argv[1:]] or PAGES:
        rewrite(page)
