"""What `getNodeType` gives. Compare it with the constants of `Node`, since Webots' own numbers differ by release."""


class NodeTypes:
    NO_NODE, GROUP, ROBOT, SOLID, CAMERA, DISTANCE_SENSOR, GPS, GYRO, INERTIAL_UNIT, LED, LIDAR = range(11)
    LINEAR_MOTOR, POSITION_SENSOR, ROTATIONAL_MOTOR, TOUCH_SENSOR = range(11, 15)
