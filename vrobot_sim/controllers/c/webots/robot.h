/* The robot and its steps. */
#ifndef VROBOT_WEBOTS_ROBOT_H
#define VROBOT_WEBOTS_ROBOT_H

#include "types.h"

VROBOT_C int wb_robot_init(void);
VROBOT_C void wb_robot_cleanup(void);
/* It gives -1 when the program must end. */
VROBOT_C int wb_robot_step(int duration);
/* It gives 0 for a name that the robot does not have. */
VROBOT_C WbDeviceTag wb_robot_get_device(const char *name);
VROBOT_C double wb_robot_get_basic_time_step(void);
VROBOT_C double wb_robot_get_time(void);
VROBOT_C const char *wb_robot_get_name(void);

#endif
