"""The kinds of fault, by whether their writer knew the patch agent."""

from coachtui.evaluation.repair import faults_blind, faults_known
from coachtui.evaluation.repair.kinds import Kind

HALVES: dict[str, tuple[Kind, ...]] = {"known": faults_known.KINDS, "blind": faults_blind.KINDS}
