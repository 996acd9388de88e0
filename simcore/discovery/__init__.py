"""Find short playbooks. Short rollouts suggest edits to the lines, and whole deals decide which to keep.

simple_lines    the lines that a search deals in: an action, and at most three simple conditions
mining          finds the conditions under which a gain is largest
lessons         what the values of some choices say about a list of lines
edits           proposes changes to a playbook, and makes them
trials          measures changed playbooks deal by deal
beliefs         keeps what is known of each edit, and picks those to try and those to make
"""
