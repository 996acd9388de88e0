"""Time every command, every Python function and every action in the browser, and print one table.

    python -m benchmarks.everything [--interfaces command python browser] [--rules RULES ...] [--only WORD]

Each interface starts from an empty cache under each rule set, and does its actions in order. An action is timed three
times: cold on a small input, with whatever is still to compile; warm on that input; and warm on a large one.
"""
