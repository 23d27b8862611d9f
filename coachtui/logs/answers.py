"""A person's words that come as a tool's result: an answer, an approved plan, or a reason for declining."""

import re
from collections.abc import Iterator

from coachtui.events import EMPTY, Action, UserMessage
from coachtui.logs.replies import Reply
from coachtui.logs.speech import own_words
from coachtui.logs.tools import PLANS, QUESTIONS
from coachtui.logs.values import Json, embedded, listed, mapping, string

_DECLINED = ("The user doesn't want to", "The user rejected", "Permission for this tool use was", "Plan rejected.")
_REASON = r"the user said:\n|following (?:reason for the rejection|feedback): ?|User feedback: "
_AFTER_A_REASON = r"\n\n(?:Note: The user's next|The plan is stored at)"
_APPROVED = ("User has approved", "Plan approved")
_QUOTED_ANSWER = r'(?s)"="(.*?)"(?=, "|\. You can now continue| user notes: |\.?\Z)'
_PLAIN_ANSWER = r"(?s)User (?:responded|selected): (.*)"
_NO_ANSWERS = ("", "[No preference]", "Unanswered", "None of the above")


def answered(action: Action, reply: Reply, details: Json = EMPTY) -> UserMessage | None:
    """`details` is the host's own record of the result, where it has one beside the text."""
    tool, text = action.tool.lower(), reply.output
    # Any other tool's output could be a file or a page that only looks like a person's answer.
    if (reply.outcome == "refused" or tool in PLANS) and text.startswith(_DECLINED):
        return _message([_reason(text)])
    if reply.outcome != "ran" or reply.exit_code:
        return None
    if tool in PLANS:
        return _approved_plan(action, text, details)
    # A question that timed out was answered by the host.
    if tool in QUESTIONS and "afkTimeoutMs" not in details:
        return _message(list(_answers(action, text, details)))
    return None


def _reason(text: str) -> str:
    reason = "".join(re.split(_REASON, text, maxsplit=1)[1:])
    return own_words(re.split(_AFTER_A_REASON, reason, maxsplit=1)[0])


def _approved_plan(action: Action, text: str, details: Json) -> UserMessage | None:
    approved = text.startswith(_APPROVED) or "plan" in details
    if not approved or details.get("isAgent") or details.get("awaitingLeaderApproval"):
        return None
    # The person may have edited it, so the call's own copy comes last.
    echoed = text.partition("\n## Approved Plan")[2].partition("\n")[2]
    plan = (echoed or string(details.get("plan")) or string(action.args.get("plan"))).strip()
    return UserMessage(plan, plan=True) if plan else None


def _answers(action: Action, text: str, details: Json) -> Iterator[str]:
    """Never the questions, which are the agent's words."""
    data = details if "answers" in details else embedded(text)
    given = data.get("answers")
    if given is None:
        plain = re.match(_PLAIN_ANSWER, text)
        yield from [plain[1]] if plain else re.findall(_QUOTED_ANSWER, text)
        return
    questions = map(mapping, listed(action.args.get("questions")))
    secret = [question.get("id") for question in questions if question.get("isSecret")]
    for answer in listed(given) or [answer for key, answer in mapping(given).items() if key not in secret]:
        choices = mapping(answer).get("answers", answer)
        yield from map(string, listed(choices) or [choices])
    for annotation in mapping(data.get("annotations")).values():
        yield string(mapping(annotation).get("notes"))
    yield string(data.get("response"))


def _message(answers: list[str]) -> UserMessage | None:
    bare = (answer.removeprefix("user_note: ").removesuffix("(Recommended)").strip() for answer in answers)
    words = "\n\n".join(answer for answer in dict.fromkeys(bare) if answer not in _NO_ANSWERS)
    return UserMessage(words) if words else None
