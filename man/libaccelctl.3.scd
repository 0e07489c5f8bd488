libaccelctl(3)

# NAME

libaccelctl - find and read GPUs and AI accelerators

# SYNOPSIS

*#include <accelctl/accelctl.h>*

*cc* _program.c_ *$(pkg-config --cflags --libs accelctl)*

# DESCRIPTION

The library does all that *accelctl*(1) does, and links only libc. This page is
an overview; the headers describe each function. They compile as C99 and later,
and as C++.

*context.h*
	*accel_open*() makes a context, for this machine or one that a config names.
	*accel_close*() ends it.

*inventory.h*, *health.h*
	*accel_list*() finds the devices and their partitions.
	*accel_device_get_health*() judges one.

*sample.h*, *field.h*
	*accel_sample*() reads them. Each value has a status and a source.

*process.h*
	*accel_processes_read*() says who uses them.

*topology.h*, *visibility.h*, *pick.h*
	*accel_topology_read*() gives their links, *accel_visibility_read*() what a
	process would see, and *accel_pick*() the best of them for a job.

*export.h*
	*accel_export_make*() describes them to a shell, a container, Slurm or
	Kubernetes.

*account.h*, *job.h*, *clocks.h*
	*accel_account_begin*() measures energy and use since a mark. A job adds
	leases, and clocks and power limits that are restored after it.

*doctor.h*, *capture.h*
	*accel_diagnose*() finds faults. *accel_capture_begin*() records the machine,
	to be replayed elsewhere.

*verify.h*
	*accel_verify*() compares the library's answers with those of the vendors'
	own tools.

*cuda.h*
	Primary contexts and peer access. It must be included by name, as it loads a
	vendor's library into the caller's process.

*error.h*
	What failed, where and why: *accel_error_get_code*(),
	*accel_error_get_message*().

## Ownership

What a function returns through a pointer to const belongs to the object that it
came from. Anything else is the caller's, to release with its \_free function,
which accepts NULL. Inventories and samples never change, and stay valid after
their context is closed.

## Threads and processes

A context may be shared among threads; calls on it take turns. After *fork*(2),
an inherited context fails with *ACCEL_ERROR_FORKED*; the child may close it and
open its own. The library prints nothing, never exits and installs no signal
handler.

## The worker

Vendors' libraries run in *accelctl-worker*, a child process, under a deadline.
Saved files, captures and demos need *accelctl-helper*, and jobs
*accelctl-jobmon*. The library looks for them relative to its own file, so an
installed tree may be moved, and then where it was built to be installed. They
must be of the same release as the library. A program that links the static
library can name the worker with *accel_config_set_worker*(); the other two are
then found beside it.

# RETURN VALUE

A function that can fail returns NULL or -1, and takes a last argument _error_.
If that is not NULL, a failure stores an error there, for *accel_error_free*().
Trouble with one device or source is no failure: the result lists it as a
problem.

Unknown is never zero. It is NULL for a string, -1 for an integer and NaN for a
reading. Enumerations grow at the end in later releases.

# ENVIRONMENT

*ACCELCTL_MACHINE*
	The machine to describe, if the config names none. With *demo:h100* a program
	can be tested where there is no accelerator.

*ACCELCTL_WORKER*
	The worker, if the config names none.

*ACCELCTL_STATE_DIR*
	Where leases, jobs and journals lie.

A set-id program ignores them.

# EXAMPLES

```
#include <accelctl/accelctl.h>
#include <stdio.h>

int main(void)
{
    struct accel_error *error = NULL;
    struct accel_context *context = accel_open(NULL, &error);
    struct accel_inventory *all = NULL;
    const struct accel_device *device;

    if (context)
        all = accel_list(context, &error);
    accel_close(context);
    if (!all) {
        puts(accel_error_get_message(error));
        accel_error_free(error);
        return 1;
    }
    for (size_t i = 0; (device = accel_inventory_get_device(all, i)); i++)
        puts(accel_device_get_id(device));
    accel_inventory_free(all);
    return 0;
}
```

# SEE ALSO

*accelctl*(1), *pkg-config*(1)
