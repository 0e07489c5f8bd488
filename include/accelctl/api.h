/* SPDX-License-Identifier: MIT */
/* Macros and standard headers that every public header needs. */
#ifndef ACCELCTL_API_H
#define ACCELCTL_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ACCEL_LINKAGE extern "C"
#else
#define ACCEL_LINKAGE extern
#endif

#ifdef __GNUC__
#define ACCEL_API ACCEL_LINKAGE __attribute__((visibility("default")))
#else
#define ACCEL_API ACCEL_LINKAGE
#endif

#endif
