"""Comparing two bags."""

from vrobot_sim.regression.compare.comparing import compare_bags
from vrobot_sim.regression.compare.patterns import RuleError
from vrobot_sim.regression.compare.results import Comparison, Difference, TopicResult
from vrobot_sim.regression.compare.rules import Rules

__all__ = ["Comparison", "Difference", "RuleError", "Rules", "TopicResult", "compare_bags"]
