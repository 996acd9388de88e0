"""Write out a rule set in plain sentences, as a sheet that a club could pin up.

The sentences come from the options' declarations. A test checks that every option that affects play shows in one.
"""

from collections.abc import Iterator, Mapping

from simcore.rules.options import Options, declaration, sections_of, without_effect


def rule_sheet(options: Options) -> dict[str, list[str]]:
    """Return the sentences under each heading. A heading with nothing to say is left out."""
    idle = without_effect(options)
    sheet = {
        heading: [
            sentence
            for name in names
            if name not in idle
            for sentence in _sentences(name, options)
            if sentence
        ]
        for heading, names in sections_of(options.game).items()
    }
    return {heading: sentences for heading, sentences in sheet.items() if sentences}


def _sentences(name: str, options: Options) -> Iterator[str]:
    says, value = declaration(name, options.game).says, getattr(options, name)
    if isinstance(says, str):
        yield says.format(value) if value else ""
    elif isinstance(says, Mapping):
        yield says.get(value, "")
    else:
        said = says(options)
        yield from [said] if isinstance(said, str) else said
