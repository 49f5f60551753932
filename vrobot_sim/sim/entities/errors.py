"""The refusals that a caller may want to tell apart."""

from vrobot_sim.errors import CommandError, DesignError


class BadPoseError(CommandError):
    """A pose means nothing, is outside the world, or is inside something."""


class BadNameError(CommandError):
    """A name is missing, or cannot be one."""


class NameTakenError(CommandError):
    """Another entity has the name."""


class BadNamespaceError(CommandError):
    """A namespace is not valid in ROS, or is in use."""


class UnsupportedError(CommandError):
    """The request makes sense, but vrobot has no such ability."""


class NoResourceError(DesignError):
    """Nothing says what is to be spawned."""


class ResourceNotFoundError(DesignError):
    """There is no such file, package or template."""


class FormatError(DesignError):
    """A resource is in a format that is not read, or not from a request."""


class MissingMeshError(DesignError):
    """A resource names a mesh that is not there."""


class BadMeshError(DesignError):
    """A resource names a mesh that cannot be read."""
