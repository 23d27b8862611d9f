"""The kinds of fault, by whether their writer knew the patch agent."""

from coachtui.repair.benchmark import faults_blind, faults_known
from coachtui.repair.benchmark.kinds import Kind

HALVES: dict[str, tuple[Kind, ...]] = {"known": faults_known.KINDS, "blind": faults_blind.KINDS}
