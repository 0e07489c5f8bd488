/* SPDX-License-Identifier: MIT */
/* The only calls that change the described machine. In a replay they fail with -ERR_ROFS. */
#pragma once

#include "host/host.h"

/* Gives a kernel file a value. In a directory, it replaces the contents of a file that exists. */
int host_write(struct host *host, const char *path, const char *text);

/* Whether a file is there, and anyone at all may write to it. A capture keeps the result. */
bool host_is_settable(struct host *host, const char *path);

/* 0 if host_write() could open the file, or else why not. */
int host_check_write(struct host *host, const char *path);

#define MACHINE_NAME_SIZE 48
#define BOOT_ID_SIZE 40

/* Tells machines apart: "live", or "directory-" and its device and inode numbers. */
int host_machine_name(struct host *host, char name[MACHINE_NAME_SIZE]);

/* A directory that has none of its own has this machine's. It is "unknown" if that has none. */
void host_boot_id(struct host *host, char id[BOOT_ID_SIZE]);
