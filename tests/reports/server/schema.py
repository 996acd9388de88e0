"""Print the shapes of the server's answers as a JSON schema, from which `make lint` makes types for the JavaScript."""

import json

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from reports.content import answers

if __name__ == "__main__":
    shapes = {name: shape for name, shape in vars(answers).items() if hasattr(shape, "__required_keys__")}
    schema = TypeAdapter(TypedDict("every_shape", shapes)).json_schema()
    # The tool that turns this into TypeScript knows a tuple only by its older keyword.
    print(json.dumps(schema).replace('"prefixItems"', '"items"'))
