"""The tf trees on a graph, one for each namespace that has a `tf`, and which nodes and topics go with which."""

from collections import defaultdict

from vrobot_sim.ros.doctor.evidence import TF_TYPE, Endpoint, Evidence, base_name, namespace_of
from vrobot_sim.ros.doctor.parameters import USE_SIM_TIME

_LISTENER = "transform_listener_impl_"


def tree_name(topic: str) -> str:
    return topic.removesuffix("_static")


class Tree:
    def __init__(self, topic: str) -> None:
        self.topic = topic
        self.parents: dict[str, set[str]] = {}
        """Those of every frame. A root has none."""
        self.owners: dict[str, set[str]] = defaultdict(set)
        """The nodes that publish a transform to or from each frame."""

    def add(self, parent: str, child: str, owner: str) -> None:
        self.parents.setdefault(child, set()).add(parent)
        self.parents.setdefault(parent, set())
        self.owners[child].add(owner)
        self.owners[parent].add(owner)

    def parts(self) -> list[set[str]]:
        """Return the sets of frames that are joined to each other."""
        parts: list[set[str]] = []
        for child, parents in self.parents.items():
            joined = {child, *parents}
            touched = [part for part in parts if part & joined]
            parts = [*(part for part in parts if not part & joined), joined.union(*touched)]
        return sorted(parts, key=self.root)

    def root(self, part: set[str]) -> str:
        """Return the frame at the top of a part, or no name if the part is a loop."""
        return min((frame for frame in part if not self.parents[frame]), default="")


class Forest:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        names = {tree_name(each.topic) for each in evidence.all_endpoints() if _is_tf(each)}
        self.trees = {name: Tree(name) for name in sorted(names | {tree_name(each) for each, _ in evidence.transforms})}
        for (topic, gid), edges in evidence.transforms.items():
            for child, parent in edges.items():
                self.trees[tree_name(topic)].add(parent, child, evidence.sender(topic, gid).node)
        self._listeners = [each for each in evidence.all_subscriptions() if _is_tf(each)]
        self._processes: dict[str, set[bytes]] = defaultdict(set)
        for endpoint in evidence.all_endpoints():
            self._processes[endpoint.node].add(endpoint.process)

    def around(self, name: str) -> Tree | None:
        """Return the tree of the innermost namespace around a topic or a node."""
        outer = (tree for topic, tree in self.trees.items() if name.startswith(namespace_of(topic)))
        return max(outer, key=lambda tree: len(tree.topic), default=None)

    def read_by(self, node: str) -> list[Tree]:
        """Return the trees that a node listens to. In C++, a helper node in its process often does that for it."""
        listeners = [each for each in self._listeners if each.node == node] or [
            each
            for each in self._listeners
            if base_name(each.node).startswith(_LISTENER) and each.process in self._processes[node]
        ]
        return [self.trees[name] for name in sorted({tree_name(each.topic) for each in listeners})]

    def frames_asked_by(self, node: str) -> dict[str, str]:
        """Return the frames that a listening node's parameters name, by parameter."""
        frames = {
            name: value for name, value in self._evidence.parameters.get(node, {}).items() if name != USE_SIM_TIME
        }
        if "world_frame" in frames:  # robot_localization always has a map_frame, and uses it only as its world_frame.
            frames.pop("map_frame", None)
        return frames if frames and self.read_by(node) else {}


def _is_tf(endpoint: Endpoint) -> bool:
    return endpoint.type_name == TF_TYPE and base_name(tree_name(endpoint.topic)) == "tf"
