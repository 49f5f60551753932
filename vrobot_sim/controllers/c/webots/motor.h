/* Motors, in metres and radians. A position of INFINITY is velocity control. */
#ifndef VROBOT_WEBOTS_MOTOR_H
#define VROBOT_WEBOTS_MOTOR_H

#include "types.h"

VROBOT_C void wb_motor_set_position(WbDeviceTag tag, double position);
VROBOT_C void wb_motor_set_velocity(WbDeviceTag tag, double velocity);
VROBOT_C void wb_motor_set_acceleration(WbDeviceTag tag, double acceleration);
VROBOT_C void wb_motor_set_control_pid(WbDeviceTag tag, double p, double i, double d);
VROBOT_C double wb_motor_get_target_position(WbDeviceTag tag);
VROBOT_C double wb_motor_get_velocity(WbDeviceTag tag);
VROBOT_C double wb_motor_get_acceleration(WbDeviceTag tag);
VROBOT_C double wb_motor_get_max_velocity(WbDeviceTag tag);
VROBOT_C double wb_motor_get_min_position(WbDeviceTag tag);
VROBOT_C double wb_motor_get_max_position(WbDeviceTag tag);
/* These need forces, so they end the program with an error. */
VROBOT_C void wb_motor_set_torque(WbDeviceTag tag, double torque);
VROBOT_C void wb_motor_set_force(WbDeviceTag tag, double force);

#endif
