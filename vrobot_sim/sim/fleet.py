"""The robots of a running simulation."""

from collections.abc import Sequence

from vrobot_sim.design.files import Design
from vrobot_sim.design.names import RosNames, ros_name
from vrobot_sim.design.values import MOST_BOARDS
from vrobot_sim.errors import CommandError, DesignError
from vrobot_sim.sim.body import Body
from vrobot_sim.sim.capacity import Capacity
from vrobot_sim.sim.checks import look_up
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.lineup import Entrant
from vrobot_sim.sim.naming import free_name
from vrobot_sim.sim.places import check_start, settle_on_map
from vrobot_sim.sim.rig import Rig
from vrobot_sim.sim.robot_body import robot_body

RESERVED_NAMESPACES = ("sim", "world")


def _body(entrant: Entrant) -> Body:
    return robot_body(entrant.spec, f"the robot {entrant.name!r}")


class Fleet:
    """Keeps the rigs by name, the earliest first."""

    def __init__(self, context: Context, lineup: Sequence[Entrant]) -> None:
        self.rigs: dict[str, Rig] = {}
        self.revision = 0
        """Rises whenever a rig comes or goes."""
        self.lineup = lineup
        self.renamed: dict[str, str] = {}
        """What redesigns have made of earlier names."""
        self._context = context
        self._as_lined_up = False

    def renew(self) -> None:
        """Go back to the rigs of the line-up. The caller puts them on the stage."""
        if self._as_lined_up:
            return
        self.close()
        self.rigs.clear()
        namespaces = RosNames(RESERVED_NAMESPACES).claim_all(entrant.name for entrant in self.lineup)
        for entrant in self.lineup:
            namespace = namespaces[entrant.name] if len(self.lineup) > 1 else ""
            self.rigs[entrant.name] = Rig(entrant, namespace, _body(entrant), self._context)
        self._as_lined_up, self.revision = True, self.revision + 1

    def close(self) -> None:
        """Have every device let go of what it holds on to."""
        for rig in self.rigs.values():
            rig.disconnect()

    def settle(self, world: Design) -> None:
        """Check the starts of the line-up, once it is on the stage. Of two that overlap, the later gives way."""
        lineup = list(self.lineup)
        for index, entrant in reversed(list(enumerate(lineup))):
            rig = self.rigs[entrant.name]
            if settle_on_map(self._context, rig.body):
                rig.start = rig.body.pose
                lineup[index] = entrant._replace(start=rig.start)
            check_start(self._context.stage, rig.body, world, entrant.place)
        self.lineup = lineup

    def add(self, entrant: Entrant, *, may_move: bool) -> None:
        """Bring in one more robot. It always has a namespace, so that no topic of the others changes.

        With `may_move`, a start that is not free on a map gives way to the nearest that is.
        """
        if entrant.name in self.rigs:
            other = free_name(entrant.name, self.rigs)
            raise CommandError(f"There is a robot named {entrant.name!r} already. Choose another, such as {other!r}.")
        if (entrant.first_board or 0) > MOST_BOARDS:
            raise CommandError(f"first_board is too large. The most is {MOST_BOARDS}.")
        Capacity([*(rig.spec for rig in self.rigs.values()), entrant.spec])
        body = _body(entrant)
        stage = self._context.stage
        stage.rebuild(stage.scenery, [*stage.bodies, body])
        stage.put(body, entrant.start)
        if may_move and settle_on_map(self._context, body):
            entrant = entrant._replace(start=body.pose)
        try:
            stage.move(body, entrant.start)
            self.rigs[entrant.name] = Rig(entrant, self._free_namespace(entrant.name), body, self._context)
        except (CommandError, DesignError):
            stage.remove(body)
            raise
        self._as_lined_up, self.revision = False, self.revision + 1

    def join(self, entrant: Entrant) -> None:
        """As `add`, for a robot that a new design lists. The caller moves it out of whatever it is in."""
        if entrant.name not in self.rigs:
            body, stage = _body(entrant), self._context.stage
            stage.rebuild(stage.scenery, [*stage.bodies, body])
            stage.put(body, entrant.start)
            self.rigs[entrant.name] = Rig(entrant, self._free_namespace(entrant.name), body, self._context)

    def replace(self, name: str, entrant: Entrant) -> None:
        """Give a robot another design, where it stands. It keeps its name if the new one is taken."""
        before, stage = self.rigs[name], self._context.stage
        new_name = name if entrant.name in self.rigs else entrant.name
        entrant = entrant._replace(name=new_name, first_board=before.wiring.first_board)
        body = _body(entrant)
        with self._context.pieces.left_behind(name):
            stage.rebuild(stage.scenery, [body if each is before.body else each for each in stage.bodies])
            stage.put(body, before.body.pose)
        rig = Rig(entrant, before.namespace, body, self._context)
        rig.take_over(before)
        self.renamed = {old: new_name if now == name else now for old, now in self.renamed.items()} | {name: new_name}
        in_order = [rig if each is before else each for each in self.rigs.values()]
        self.rigs.clear()
        self.rigs.update({each.name: each for each in in_order})

    def adopt(self, lineup: Sequence[Entrant]) -> None:
        """End a redesign: from now on a reset goes back to these."""
        self.lineup, self._as_lined_up, self.revision = lineup, False, self.revision + 1

    def _free_namespace(self, name: str) -> str:
        bare = [ros_name(device) for rig in self.rigs.values() if not rig.namespace for device in rig.devices]
        return RosNames([*RESERVED_NAMESPACES, *bare, *(rig.namespace for rig in self.rigs.values())]).claim(name)

    def remove(self, name: str) -> None:
        rig = look_up(self.rigs, name, "robot")
        rig.disconnect()
        del self.rigs[rig.name]
        with self._context.pieces.left_behind(rig.name):
            self._context.stage.remove(rig.body)
        self._as_lined_up, self.revision = False, self.revision + 1
