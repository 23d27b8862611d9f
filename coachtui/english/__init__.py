"""What a person's words ask of an agent, understood without a model. In doubt, nothing is read and nothing is held.

Findings
    `rule`, `requirement`    what is stored in the bank, and read back through `data`
    `commands`, `paths`      the patterns by which findings name commands and files, and how they match

Reading prose, once a message. Start at `reading` for what it adds and at `lifting` for what it takes back.
    grammar                  `sentences`, then `sections`, `paraphrases`, `clauses`, `negations` and `pronouns`
    names                    `programs` and `places`; `deeds` puts a verb to them, and `limits` reads what follows
    rules                    `bans` ("never X"), `fences` ("only edit src/"), `habits` ("X, not Y"), through `drafts`;
                             `reconciling` then holds each against the rest of the text
    requirements             `asks`, with `outputs` (files to write) and `goals` (checks to pass)
    facts                    `facts`
    leave                    `permissions`, with `assignments` (files given to work on)

Judging, at each action and finish
    `breach`                 does an action break a rule?
    `gaps`, `admissions`     is a requirement unmet, and does the finish say so itself?
    `runs`                   what the session has done so far

Each action is judged in a fresh process, so the judging modules import none of the reading ones, and this file imports
nothing. Patterns are kept as strings and compiled on first use.
"""
