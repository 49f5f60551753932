/* The basic types of Webots' C API, as vrobot serves it. */
#ifndef VROBOT_WEBOTS_TYPES_H
#define VROBOT_WEBOTS_TYPES_H

#include <math.h>
#include <stdbool.h>

/* 0 is no device. */
typedef unsigned short WbDeviceTag;

#ifdef __cplusplus
#define VROBOT_C extern "C"
#else
#define VROBOT_C
#endif

#endif
