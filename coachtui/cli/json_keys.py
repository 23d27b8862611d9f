"""What `--json` prints, as each command's `--help` tells it. These keys are public."""

_STEP = """\b
  `session`, `step`    where it is
  `type`               user, action, compact or finish
  `text`               of a message or a finish
  `tool`, `command`, `exit_code`
                       of an action, with `path` if it names a file
  `reminders`          each with `text`, `cites` (entry ids), `when` (before,
                       which holds the action, or after) and `reason`
                       (failure, rule, requirement or context)
  `brief`              if one came with this message: `text` and `cites`
  `silence`, `fault`   why the coach said nothing, or could not tell
  `review`             what a model was asked, if one was"""

REPLAY = f"""With --json, each step is a line with its `file` and:

{_STEP}

With --summary, each dead end is a line with its `text`, how many `times` and in how many `sessions` it came, how often
it would be `held`, what worked `instead`, and why it is `over`, if it is."""

STEPS = f"""With --json, each step is a line with:

{_STEP}
  `shadow`             true if a reminder was recorded and not delivered"""

SESSIONS = """With --json, a session has `id`, `host`, `title`, `cwd`, `started`, `updated`, and its counts of `steps`
and `reminders`."""

RUN = """With --json, the result has:

\b
  `task`               its name; null for a request to a model
  `coach`              false with --no-coach
  `sessions`           their ids
  `ended`, `detail`    finished, stopped, limit or error; and which one
  `passed`             the verdict; null if no verifier ran
  `verifier_output`    what the verifier printed
  `steps`              actions and finishes proposed, held ones included
  `reminders`          each with `when`, `reason`, `text` and `cites`
  `model_calls`, `tokens`
                       what models cost"""

ENTRY = """With --json, an entry has:

\b
  `id`                 such as k1 or p2
  `part`               knowledge or procedural
  `kind`               the provider's name for it, such as rule or missing
  `text`, `quote`      what is remembered, and the words that it rests on
  `scope`              project, session or request
  `source`             user, observed or inferred
  `about`              its entities, such as program:git
  `session`, `step`, `at`
                       where and when it was last borne out; "" and 0 for
                       what a person added
  `support`, `against` counts of evidence
  `votes`              your useful marks less your wrong ones
  `open`               true for a requirement that is not yet met
  `pinned`, `muted`    true or false
  `retired`            why it no longer holds; "" while it does
  `history`            in `memory show`: each change, with its `operation`,
                       `author` and `text`"""

LEARNT = """With --json, each session is a line with `file`, `session`, how many `events` were added, and an `outcome`:
learnt, continued, known, live or removed."""

GRAPH = """In GraphML, a node has a type and a label, an entry also has its part, kind and scope, and an edge has a
weight. With --json, an edge has `source`, `target` and `weight`."""

BRIEF = "With --json, the brief has its `text`, and `cites` with an entry's id for each line."

RULES = """With --json, a rule has its `id`, the keys of its exact form (`says`, `run` and so on), its `file`, `line`,
`origin` and `scope`, what it `checks` in words, and how often it was `held`, `obeyed` and `overridden`. Its `state` is
on, strict, off, resting or lapsed; the last two say `why`."""

REPORT = """With --json, it is one object with every row:

\b
  `sessions`, `live`   how many, and how many of them were recorded live
  `first`, `last`      the times that they span
  `rules`              how many were checked
  `matched_by`         words, embeddings or a model's name
  `broken`             each with `rule`, `file`, `line`, `example`, and how
                       often it was `unwritten` at the time
  `mistakes`           each with `text`, `cure` and `turns`
  `repeats`            each with `quote`, `others`, and where it is `written`
  `holds`              each with `action`, `reminder`, `outcome`, `then`, your
                       `mark` and its `place`
  `outcomes`           how many holds ended as `changed`, `failed`, `right`,
                       `overrode` or `unknown`
  `drafts`             each with its `line`
  `file`, `diff`       the instruction file, and the change to it

All rows but holds also have `times`, `sessions` and `places`, newest first. A place has `session`, `step`, `at` and
`log`, which is empty for a recorded session."""

ATTACHED = """With --json, each `host` is a line with the `path` of its settings, the same file in other worktrees
(`also`), whether it `changed`, the hooks' `command`, `notes` for you, and `dry_run`."""

FINDINGS = """With --json, each line has its `check`, a `state` (ok, warn or fail), the `detail`, and the time `at`
which it happened, if any."""

PATCH = """With --json, a patch has:

\b
  `id`, `title`, `provider`, `author`, `at`
  `state`              no patch, proposed, refused (by a check or by you),
                       probing, active, reverted, or dropped (in an upgrade)
  `why`                the reason for that
  `behaviour`          sentences on what it holds or lets through
  `steps`              those that it changes: `session`, `step`, whether it
                       `speaks` there, and the `outcome` (better, worse or
                       unknown)
  `diagnosis`          the stage at fault, and the steps that show it
  `edit`, `diff`       with `change`, their share of the provider
  `checks`, `probe`    each check, and the probe's `verdict`
  `commit`, `revert`   in the providers' repository"""

MARK = """With --json, the line has `session`, `step` and `mark`."""
