/* Drives the rover up to what its sonar hears, and turns away.
 *
 *   cc examples/controllers/shuttle.c $(vrobot controller --c-flags) -o shuttle
 *   vrobot run --controller shuttle
 */
#include <stdio.h>
#include <webots/distance_sensor.h>
#include <webots/motor.h>
#include <webots/robot.h>

#define STEP 32
#define SPEED 6.0

int main(void) {
  wb_robot_init();
  WbDeviceTag left = wb_robot_get_device("Left Wheel"), right = wb_robot_get_device("Right Wheel");
  WbDeviceTag sonar = wb_robot_get_device("Sonar");
  if (!left || !right || !sonar) return 1;
  wb_distance_sensor_enable(sonar, STEP);
  wb_motor_set_position(left, INFINITY);
  wb_motor_set_position(right, INFINITY);
  wb_motor_set_velocity(left, 0);
  wb_motor_set_velocity(right, 0);

  int turning = 0;
  while (wb_robot_step(STEP) != -1) {
    /* With no lookup table of its own, it reads 1000 at its whole range of 2.55 m. */
    double metres = wb_distance_sensor_get_value(sonar) * 2.55 / 1000;
    if (metres < 0.4 && !turning) {
      printf("Something is %.2f m ahead, at %.2f s.\n", metres, wb_robot_get_time());
      turning = 25;
    }
    turning -= turning > 0;
    wb_motor_set_velocity(left, turning ? -SPEED : SPEED);
    wb_motor_set_velocity(right, SPEED);
  }
  wb_robot_cleanup();
  return 0;
}
