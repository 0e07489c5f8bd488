/* SPDX-License-Identifier: MIT */
/*
 * accelctl finds and reads every GPU and AI accelerator in a machine.
 *
 * Open a context (context.h), list its devices (inventory.h), and take samples (sample.h) of
 * their fields (field.h). health.h says what is wrong with them. These rules hold throughout:
 *
 * Ownership. What a function returns through a pointer to const belongs to the object that it
 * came from. Anything else is yours, to release with its _free function, which accepts NULL.
 * Inventories and samples stay valid after their context is closed.
 *
 * Failure. A function that can fail returns NULL or -1 and takes a last argument "error". If that
 * is not NULL, a failure stores an error there, which you free; a success leaves it alone.
 * Trouble with one device or source is no failure: the result lists it as a problem.
 *
 * Unknown is never zero. It is NULL for a string, -1 for an integer and NaN for a reading.
 *
 * Text is valid UTF-8 with no control characters, whatever a driver returned.
 *
 * Threads. A context may be shared; calls on it take turns. Inventories, samples and errors never
 * change, so any thread may read them. A config or query may be shared while nobody changes it.
 * Nothing is tied to the thread that made it.
 *
 * Enumerations grow at the end in later releases. Be ready for values that you do not know.
 */
#ifndef ACCELCTL_ACCELCTL_H
#define ACCELCTL_ACCELCTL_H

#include <accelctl/account.h>
#include <accelctl/capture.h>
#include <accelctl/clocks.h>
#include <accelctl/context.h>
#include <accelctl/doctor.h>
#include <accelctl/error.h>
#include <accelctl/export.h>
#include <accelctl/field.h>
#include <accelctl/health.h>
#include <accelctl/inventory.h>
#include <accelctl/job.h>
#include <accelctl/pick.h>
#include <accelctl/process.h>
#include <accelctl/sample.h>
#include <accelctl/topology.h>
#include <accelctl/verify.h>
#include <accelctl/visibility.h>

#endif
