/* SPDX-License-Identifier: MIT */
/* What the exports share. Each consumer is a few rules for choosing devices, and a writer. */
#pragma once

#include <accelctl/export.h>
#include <accelctl/topology.h>

#include "core/context.h"
#include "core/devices.h"
#include "util/lines.h"
#include "util/text.h"

#define MAX_PLAIN_PATH_BYTES 255
#define SIMULATION_COMMENT "# Simulated machine: no real hardware was read.\n"

/* An export in the making. */
struct export_state {
	const struct export_format *format;
	struct accel_context *context;
	struct host *host;
	const char *kind;
	const struct accel_topology *topology; /* if the consumer needs links */
	struct accel_selection *chosen;	       /* undivided devices, and partitions */
	struct buffer text;
	struct lines notes;
	bool needs_access; /* as the consumer does, or because this process was given a share */
	bool out_of_memory;
};

struct export_format {
	const char *name;

	/* It serves a job of the caller's, and not the machine as a whole, so access counts. */
	bool needs_access;
	bool needs_device_files;
	bool needs_links;

	/* It numbers devices by position, so one that falls sick must keep its place. */
	bool keeps_unhealthy;

	/* It hands nothing over, so it can tell of no device, and of a MIG GPU with no instance. */
	bool only_describes;

	/*
	 * It may have a reason of its own to refuse a device: a phrase that follows "device N", or
	 * an empty one. The context is not locked.
	 */
	struct strbuf (*reject)(struct export_state *state, const struct accel_device *device);

	/* It has one of these. The first is called with the context locked. */
	void (*write)(struct export_state *state);
	int (*write_unlocked)(struct export_state *state, struct accel_error **error);
};

extern const struct export_format env_format, docker_format, cdi_format, gres_format, labels_format;

/* Fills in draft->chosen from the selection, or else from the inventory. Returns 0 or -1. */
int export_choose_devices(struct export_state *state, const struct accel_inventory *inventory,
			  const struct accel_selection *selection, struct accel_error **error);

/* Reads all that any export would, so that a capture holds it. Returns 0 or -1. */
int export_touch(struct accel_context *context, const struct accel_inventory *inventory,
		 struct accel_error **error);

/* Whether a container or a cgroup could be given the path, in any format and with no quoting. */
bool path_is_plain(const char *path);

/* A DRM card node drives the display, and computing needs only the render node. */
bool device_file_is_for_display(const char *file);

/* Whether the machine is known to lack it. A copy of sysfs does not tell. */
bool device_file_is_missing(struct host *host, const char *file);

/*
 * Copies ASCII letters and digits, and those of "kept" that stand between them. A run of anything
 * else becomes one filler. What does not fit is cut off. Names in Slurm, CDI and Kubernetes are so.
 */
void make_name(char *name, size_t size, const char *text, const char *kept, char filler);

void gres_sort(struct accel_selection *selection);
bool cdi_kind_is_valid(const char *kind);
