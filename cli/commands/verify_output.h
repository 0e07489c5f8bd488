/* SPDX-License-Identifier: MIT */
/* The two forms of a verification's output. */
#pragma once

#include "common/cli.h"

/* With the tools among its sources, a capture holds both sides. */
#define VERIFY_CAPTURE_COMMAND                                                                     \
	"accelctl capture --sources auto,tools --count 3 --output capture.jsonl"

void verify_print_json(const struct accel_verification *verification);
void verify_print_report(const struct accel_verification *verification);
