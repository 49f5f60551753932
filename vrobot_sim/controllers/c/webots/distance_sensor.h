/* Distance sensors. A value is that of the lookup table, and NaN before the first sample. */
#ifndef VROBOT_WEBOTS_DISTANCE_SENSOR_H
#define VROBOT_WEBOTS_DISTANCE_SENSOR_H

#include "types.h"

VROBOT_C void wb_distance_sensor_enable(WbDeviceTag tag, int sampling_period);
VROBOT_C void wb_distance_sensor_disable(WbDeviceTag tag);
VROBOT_C int wb_distance_sensor_get_sampling_period(WbDeviceTag tag);
VROBOT_C double wb_distance_sensor_get_value(WbDeviceTag tag);
VROBOT_C double wb_distance_sensor_get_min_value(WbDeviceTag tag);
VROBOT_C double wb_distance_sensor_get_max_value(WbDeviceTag tag);
VROBOT_C double wb_distance_sensor_get_aperture(WbDeviceTag tag);

#endif
