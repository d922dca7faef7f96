"""`phylocah app`: the third door onto the requests, for people who use no terminal.

`server` listens and keeps strangers out; `pages` has the routes; `jobs` is what a person may ask
for, and `forms` turns options into fields and back. Each thing asked for is one of the `steps`: a
command with a folder of its own, which a `worker` process performs. The words are in app.toml.
"""
