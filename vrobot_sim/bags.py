"""Reading and comparing ROS 2 bags, with no ROS."""

from vrobot_sim.errors import BagError
from vrobot_sim.regression.bags.reading import Bag, open_bag
from vrobot_sim.regression.compare import Comparison, Difference, Rules, TopicResult, compare_bags

__all__ = ["Bag", "BagError", "Comparison", "Difference", "Rules", "TopicResult", "compare_bags", "open_bag"]
