"""What a person's words ask of an agent, read without a model. In doubt, nothing is read and nothing is held.

`blocks` cuts a text into sentences, each with its heading and lead-in, and `words` finds in them the cues that
`lexicon.toml` lists. `things` reads what is named, `acts` puts a verb to it, `endings` reads what follows, and
`pronouns` what is only pointed at. `bans`, `preferences`, `duties` and `forms` make exact rules of that, and `reading`
gathers them. `requests` reads the files that are asked for, `leave` what is allowed after all, and `remarks` what is
said of the work so far.
`claims` and `admissions` read the agent's own last words.
"""
