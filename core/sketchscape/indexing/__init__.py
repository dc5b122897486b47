"""Keeping a library in step with its folders.

`run` leads one run of indexing through these steps:

1. `plan` registers the folders and their excludes.
2. `walking` lists them, leaving out what `excludes`, `hidden` and `ignored` name.
3. `comparison` sets the listings against the library, and `relocation` follows a moved folder.
4. `pipeline` reads what is new or changed. It hands `tasks` to a `pool` of `worker` processes.
5. `writer` stores the outcomes, and `removal` drops what has gone.
6. `embedding` gives words to the photos that lack them.
"""
