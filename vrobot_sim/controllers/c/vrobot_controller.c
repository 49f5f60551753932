/* Webots' C API for robots, motors and distance sensors, over vrobot's controller protocol. It compiles as C99 or C++. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <locale.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "webots/distance_sensor.h"
#include "webots/motor.h"
#include "webots/robot.h"

enum { POSITION, VELOCITY, ACCELERATION, P, I, D, ORDER_SIZE };
enum { MOTOR_MIN = 1, MOTOR_MAX, MOTOR_TOP_SPEED, MOTOR_POSITION };
enum { SENSOR_APERTURE = 1, SENSOR_FIRST_VALUE = 3 };
enum { MOST_COMPLAINTS = 256 };

typedef struct {
  char *kind, *name;
  double *facts;
  int fact_count, period;
  double order[ORDER_SIZE], value;
  bool has_news;
} Device;

typedef struct {
  char *name;
  int index;
} Name;

static int connection = -1, device_count, name_count;
static FILE *input;
static locale_t plain_numbers;
static Device *devices;
static Name *names;
static char *robot_name;
static double basic_time_step, now;
static bool is_over;

static void fail(const char *reason, const char *detail) {
  fprintf(stderr, "Error: %s%s\n", reason, detail);
  exit(1);
}

static void *grown(void *items, int count, size_t size) {
  void *more = realloc(items, (size_t)(count + 1) * size);
  if (!more) fail("There is no more memory.", "");
  return more;
}

/* A mistake in a loop would be made at every step, so each is told once. Returns whether it was now. */
static bool complain(const char *format, ...) {
  static char *told[MOST_COMPLAINTS];
  static int count;
  char text[512];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  for (int each = 0; each < count; each++)
    if (!strcmp(told[each], text)) return false;
  if (count < MOST_COMPLAINTS) told[count++] = strdup(text);
  fputs(text, stderr);
  return true;
}

static const char *variable(const char *name, const char *usual) {
  const char *value = getenv(name);
  return value && *value ? value : usual;
}

static char *field(char **rest) {
  static char none[] = "";
  return *rest ? strsep(rest, "\t") : none;
}

static double number(char **rest) { return strtod_l(field(rest), NULL, plain_numbers); }

/* Returns the next line, which lasts until the one after it, or NULL at the end. */
static char *receive(void) {
  static char *line;
  static size_t room;
  if (getline(&line, &room, input) <= 0) return NULL;
  line[strcspn(line, "\n")] = '\0';
  if (!strncmp(line, "error\t", 6)) fail(line + 6, "");
  return line;
}

static void send_text(char *text, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t sent = send(connection, text + done, size - done, MSG_NOSIGNAL);
    if (sent <= 0) break;
    done += (size_t)sent;
  }
  free(text);
}

static void connect_to(const char *address) {
  struct addrinfo hints, *found;
  char *host = strdup(address), *port = strrchr(host, ':');
  int yes = 1;
  memset(&hints, 0, sizeof hints);
  hints.ai_socktype = SOCK_STREAM;
  if (port) *port++ = '\0';
  if (!port || getaddrinfo(host, port, &hints, &found)) fail("This is no address: ", address);
  connection = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(connection, found->ai_addr, found->ai_addrlen)) fail("No simulator is at ", address);
  setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  input = fdopen(connection, "r");
  freeaddrinfo(found);
  free(host);
}

static void add_name(const char *name, int index) {
  names = (Name *)grown(names, name_count, sizeof *names);
  names[name_count].name = strdup(name);
  names[name_count++].index = index;
}

static void add_device(char *rest) {
  devices = (Device *)grown(devices, device_count, sizeof *devices);
  Device *device = (Device *)memset(&devices[device_count], 0, sizeof *devices);
  device->kind = strdup(field(&rest));
  device->name = strdup(field(&rest));
  device->value = NAN;
  while (rest) {
    device->facts = (double *)grown(device->facts, device->fact_count, sizeof(double));
    device->facts[device->fact_count++] = number(&rest);
  }
  if (!strcmp(device->kind, "motor")) {
    device->order[POSITION] = device->facts[MOTOR_POSITION];
    device->order[VELOCITY] = device->facts[MOTOR_TOP_SPEED];
    device->order[ACCELERATION] = -1;
    device->order[P] = 10;
  }
  add_name(device->name, device_count++);
}

int wb_robot_init(void) {
  char *rest, *hello;
  if (input) return 1;
  setvbuf(stdout, NULL, _IOLBF, 0);
  plain_numbers = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  connect_to(variable("VROBOT_CONTROLLER_ADDRESS", "127.0.0.1:8096"));
  int size = asprintf(&hello, "hello\t1\t%s\t%s\n", variable("VROBOT_CONTROLLER_KEY", ""),
                      variable("VROBOT_CONTROLLER_ROBOT", ""));
  if (size > 0) send_text(hello, (size_t)size);
  while ((rest = receive())) {
    const char *verb = field(&rest);
    if (!strcmp(verb, "robot")) {
      robot_name = strdup(field(&rest));
      field(&rest);
      basic_time_step = number(&rest);
    } else if (!strcmp(verb, "device")) {
      add_device(rest);
    } else if (!strcmp(verb, "alias")) {
      int index = (int)number(&rest);
      add_name(field(&rest), index);
    } else if (!strcmp(verb, "ready")) {
      now = number(&rest);
      return 1;
    }
  }
  fail("The simulator has ended.", "");
  return 0;
}

void wb_robot_cleanup(void) {
  if (input && !is_over) shutdown(connection, SHUT_RDWR);
  is_over = true;
}

static void send_step(int duration) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  locale_t before = uselocale(plain_numbers);
  for (int index = 0; index < device_count; index++) {
    Device *device = &devices[index];
    if (device->has_news && !strcmp(device->kind, "motor")) {
      fprintf(out, "motor\t%d", index);
      for (int each = 0; each < ORDER_SIZE; each++) fprintf(out, "\t%.17g", device->order[each]);
      fputc('\n', out);
    } else if (device->has_news) {
      fprintf(out, "enable\t%d\t%d\n", index, device->period);
    }
    device->has_news = false;
  }
  fprintf(out, "step\t%d\n", duration);
  uselocale(before);
  fclose(out);
  send_text(text, size);
}

int wb_robot_step(int duration) {
  char *rest;
  if (!input) fail("Call wb_robot_init() before wb_robot_step().", "");
  if (is_over) {
    /* A program that takes no notice should not spin until it is killed. */
    const struct timespec rest_time = {0, 100000000};
    nanosleep(&rest_time, NULL);
    return -1;
  }
  send_step(duration);
  while ((rest = receive())) {
    const char *verb = field(&rest);
    if (!strcmp(verb, "value")) {
      int index = (int)number(&rest);
      devices[index].value = number(&rest);
    } else if (!strcmp(verb, "stepped")) {
      int result = (int)number(&rest);
      now = number(&rest);
      is_over = result == -1;
      return result;
    }
  }
  is_over = true;
  return -1;
}

WbDeviceTag wb_robot_get_device(const char *name) {
  if (!input) fail("Call wb_robot_init() before wb_robot_get_device().", "");
  for (int each = 0; each < name_count; each++)
    if (!strcmp(names[each].name, name)) return (WbDeviceTag)(names[each].index + 1);
  if (complain("Warning: the device \"%s\" was not found on \"%s\". It has:", name, robot_name)) {
    for (int each = 0; each < device_count; each++) fprintf(stderr, "%s %s", each ? "," : "", devices[each].name);
    fputs(device_count ? ".\n" : " none.\n", stderr);
  }
  return 0;
}

double wb_robot_get_basic_time_step(void) { return basic_time_step; }
double wb_robot_get_time(void) { return now; }
const char *wb_robot_get_name(void) { return robot_name; }

/* A wrong tag gets an error and a device that is not connected, whose numbers are all NaN. */
static Device *find(WbDeviceTag tag, const char *kind, const char *function) {
  static double no_facts[MOTOR_POSITION + 1];
  static Device none;
  if (tag >= 1 && tag <= device_count && !strcmp(devices[tag - 1].kind, kind)) return &devices[tag - 1];
  complain("Error: %s(): %d is not the tag of a %s.%s\n", function, tag, kind, tag ? "" : " Its name was not found.");
  for (int each = 0; each <= MOTOR_POSITION; each++) no_facts[each] = NAN;
  for (int each = 0; each < ORDER_SIZE; each++) none.order[each] = NAN;
  none.facts = no_facts;
  none.value = NAN;
  none.period = 0;
  return &none;
}

#define MOTOR find(tag, "motor", __func__)
#define SENSOR find(tag, "distance_sensor", __func__)

static double within(double value, double low, double high) { return value < low ? low : value > high ? high : value; }

static void store(Device *motor, int place, double value) {
  if (isnan(value)) {
    complain("Error: a motor ignores NaN.\n");
    return;
  }
  motor->order[place] = value;
  motor->has_news = true;
}

void wb_motor_set_position(WbDeviceTag tag, double position) {
  Device *motor = MOTOR;
  double low = motor->facts[MOTOR_MIN], high = motor->facts[MOTOR_MAX];
  store(motor, POSITION, isinf(position) || (low == 0 && high == 0) ? position : within(position, low, high));
}

void wb_motor_set_velocity(WbDeviceTag tag, double velocity) {
  Device *motor = MOTOR;
  store(motor, VELOCITY, within(velocity, -motor->facts[MOTOR_TOP_SPEED], motor->facts[MOTOR_TOP_SPEED]));
}

void wb_motor_set_acceleration(WbDeviceTag tag, double acceleration) {
  store(MOTOR, ACCELERATION, acceleration > 0 && acceleration < 1e12 ? acceleration : -1);
}

void wb_motor_set_control_pid(WbDeviceTag tag, double p, double i, double d) {
  Device *motor = MOTOR;
  store(motor, P, p);
  store(motor, I, i);
  store(motor, D, d);
}

double wb_motor_get_target_position(WbDeviceTag tag) { return MOTOR->order[POSITION]; }
double wb_motor_get_velocity(WbDeviceTag tag) { return MOTOR->order[VELOCITY]; }
double wb_motor_get_acceleration(WbDeviceTag tag) { return MOTOR->order[ACCELERATION]; }
double wb_motor_get_max_velocity(WbDeviceTag tag) { return MOTOR->facts[MOTOR_TOP_SPEED]; }
double wb_motor_get_min_position(WbDeviceTag tag) { return MOTOR->facts[MOTOR_MIN]; }
double wb_motor_get_max_position(WbDeviceTag tag) { return MOTOR->facts[MOTOR_MAX]; }

void wb_motor_set_torque(WbDeviceTag tag, double torque) {
  (void)tag, (void)torque;
  fail(__func__, " needs forces, and vrobot is kinematic: joints move as they are told.");
}

void wb_motor_set_force(WbDeviceTag tag, double force) {
  (void)tag, (void)force;
  fail(__func__, " needs forces, and vrobot is kinematic: joints move as they are told.");
}

void wb_distance_sensor_enable(WbDeviceTag tag, int sampling_period) {
  Device *sensor = SENSOR;
  if (sampling_period < 0) {
    complain("Error: a sensor cannot be enabled with a period of %d ms.\n", sampling_period);
    return;
  }
  sensor->period = sampling_period;
  sensor->has_news = true;
}

void wb_distance_sensor_disable(WbDeviceTag tag) { wb_distance_sensor_enable(tag, 0); }
int wb_distance_sensor_get_sampling_period(WbDeviceTag tag) { return SENSOR->period; }
double wb_distance_sensor_get_aperture(WbDeviceTag tag) { return SENSOR->facts[SENSOR_APERTURE]; }

double wb_distance_sensor_get_value(WbDeviceTag tag) {
  Device *sensor = SENSOR;
  if (sensor->name && !sensor->period) complain("Error: \"%s\" is read while it is disabled.\n", sensor->name);
  return sensor->value;
}

/* Returns the value in the lookup table that is furthest one way. */
static double extreme(const Device *sensor, double way) {
  double found = sensor->facts[SENSOR_FIRST_VALUE];
  for (int each = SENSOR_FIRST_VALUE; each < sensor->fact_count; each += 3)
    if (way * sensor->facts[each] > way * found) found = sensor->facts[each];
  return found;
}

double wb_distance_sensor_get_min_value(WbDeviceTag tag) { return extreme(SENSOR, -1); }
double wb_distance_sensor_get_max_value(WbDeviceTag tag) { return extreme(SENSOR, 1); }
