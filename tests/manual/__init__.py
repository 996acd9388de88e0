"""The parts of the manual that come from the program: the output of its examples, and its generated tables.

tests/test_docs.py checks that they are current, and `make docs` (`python -m tests.manual`) rewrites them.
"""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
