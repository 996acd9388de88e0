"""Find, configure and compile strategies.

A *plug-in* is a Python module that makes some of a player's decisions, each in a function called a *hook*. It
leaves the others to its *base*, which is another strategy. The built-in strategies are plug-ins too.

    loading         from text such as `club:freeze_at=12` to a loaded strategy; start reading here
    importing       runs a plug-in's file
    inspection      reads the hooks and declarations of the resulting module
    plugin          `Plugin`: that code, and its compiling
    strategy        `Strategy`: a plug-in with values for its parameters; and `Team`
    seating         a strategy with the memory that it needs in one seat
    parameters      what a plug-in may declare
    plain_python    the hooks of a file that defines `choose` or `play`; `data_files` finds what it reads
    identity        how saved runs recognise a plug-in
"""
