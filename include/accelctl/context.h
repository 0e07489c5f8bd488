/* SPDX-License-Identifier: MIT */
/* A context is a connection to one machine. A config says which machine, and how to ask it. */
#ifndef ACCELCTL_CONTEXT_H
#define ACCELCTL_CONTEXT_H

#include <accelctl/error.h>

struct accel_config;
struct accel_context;

/* What runs in a worker process, where a hang or a crash costs the caller only a deadline. */
enum accel_isolation {
	ACCEL_ISOLATE_LIBRARIES, /* vendor libraries; the default */
	ACCEL_ISOLATE_ALL,	 /* those, and every kernel read that reaches a device's driver */
	ACCEL_ISOLATE_NONE,	 /* nothing: no process is started, and no deadline holds */
};

enum accel_machine_kind {
	ACCEL_MACHINE_LIVE,
	ACCEL_MACHINE_DIRECTORY,
	ACCEL_MACHINE_CAPTURE,	  /* demos too */
	ACCEL_MACHINE_SAVED_FILE, /* a tool's output, or Slurm's fake_gpus.conf */
};

enum accel_log_level {
	ACCEL_LOG_NOTICE, /* worth showing to a person who is waiting */
	ACCEL_LOG_DEBUG,
};

/* Called on the thread that called the library. It must not use the context. */
typedef void (*accel_log_fn)(void *data, enum accel_log_level level, const char *message);

/* The library's release, such as "0.1.0". */
ACCEL_API const char *accel_version(void);

/* A config with every default, or NULL if memory ran out. */
ACCEL_API struct accel_config *accel_config_new(void);
ACCEL_API void accel_config_free(struct accel_config *config);

/*
 * Describes another machine: a directory that holds its sys/, proc/ and dev/, out of which no link
 * leads; a capture; a vendor tool's saved output; Slurm's fake_gpus.conf; "-" for one of those on
 * standard input; or "demo:NAME". The default is $ACCELCTL_MACHINE, or else this machine.
 */
ACCEL_API int accel_config_set_machine(struct accel_config *config, const char *path,
				       struct accel_error **error);

/*
 * A saved file is recognised by its content, unless its format is named. A CSV with no header needs
 * the columns that the tool was asked for. NULL is the default for both.
 */
ACCEL_API int accel_config_set_machine_format(struct accel_config *config, const char *format,
					      struct accel_error **error);
ACCEL_API int accel_config_set_columns(struct accel_config *config, const char *list,
				       struct accel_error **error);

/*
 * Chooses the sources by a list with commas: "auto" (the default), "kernel", "nvml", "cuda",
 * "level-zero", "tools". A named source is tried even if no hardware suggests it, and named tools
 * run for each sample. For a directory "auto" means "kernel", and for a capture those that it was
 * made with.
 */
ACCEL_API int accel_config_set_sources(struct accel_config *config, const char *list,
				       struct accel_error **error);

/*
 * Says that you will ask for CUDA's ordinals or peer access. CUDA is slow to start, so otherwise
 * "auto" asks it only where NVML is missing.
 */
ACCEL_API void accel_config_set_needs_cuda(struct accel_config *config, bool needed);

/*
 * Sets the deadline for each answer from a worker, above zero and up to a day. The default is 5 s
 * for a reading and 60 s for a library's start or a tool.
 */
ACCEL_API int accel_config_set_timeout(struct accel_config *config, double seconds,
				       struct accel_error **error);

ACCEL_API int accel_config_set_isolation(struct accel_config *config,
					 enum accel_isolation isolation,
					 struct accel_error **error);

/*
 * Names the accelctl-worker program. The default is $ACCELCTL_WORKER, or else the one that was
 * built or installed with the library.
 */
ACCEL_API int accel_config_set_worker(struct accel_config *config, const char *path,
				      struct accel_error **error);

/* The library prints nothing. Without a logger, its messages are dropped. */
ACCEL_API void accel_config_set_logger(struct accel_config *config, accel_log_fn log, void *data);

/*
 * Opens a context, with the defaults if config is NULL. The config may be freed afterwards.
 * A saved file is read now, but no driver or library is asked until the first accel_list() or
 * accel_sample().
 *
 * After fork(), calls on an inherited context fail with ACCEL_ERROR_FORKED. The child may close
 * it, which does not disturb the parent, and open one of its own.
 */
ACCEL_API struct accel_context *accel_open(const struct accel_config *config,
					   struct accel_error **error);

/* Whether the context describes the machine that it runs on. */
ACCEL_API bool accel_context_is_live(const struct accel_context *context);

/*
 * Ends the context's workers and frees it; no other thread may be using it. This takes at most a
 * fraction of a second, whatever state the workers' drivers are in. NULL is accepted.
 */
ACCEL_API void accel_close(struct accel_context *context);

/*
 * Writes a file so that a reader sees all of the old or all of the new, as a scraped or watched
 * file needs. A failure leaves the old one.
 */
ACCEL_API int accel_replace_file(const char *path, const void *bytes, size_t size,
				 struct accel_error **error);

#endif
