"""Turn what an earlier release stored into today's form, as it is read.

This is the only code that knows that there were earlier releases. It works on plain data and changes no file.

    runs        a saved run's manifest and shards
    results     a saved run's result and tables
    games       game records, and the games in the browser's folder
    nets        trained files
"""
