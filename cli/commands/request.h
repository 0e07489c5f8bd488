/* SPDX-License-Identifier: MIT */
/* The flags that say which devices a job wants, which 'pick' and 'run' share. */
#pragma once

#include "common/options.h"

#define REQUEST_FLAGS                                                                              \
	{ "--count", true }, { "--vendor", true }, { "--min-memory", true },                       \
		{ "--min-free-memory", true }, { "--idle", false }, { "--near", true },            \
		{ "--include", true }, { "--partitions", false }, { "--mixed", false },            \
	{                                                                                          \
		"--force", false                                                                   \
	}

#define REQUEST_HELP                                                                               \
	"  --count N               How many devices (default: 1)\n"                                \
	"  --devices LIST          Choose only from these\n"                                       \
	"  --include LIST          These must be among them\n"                                     \
	"  --vendor NAME           Only this vendor's: nvidia, amd, intel, ...\n"                  \
	"  --mixed                 Several vendors and kinds may share the answer\n"               \
	"  --min-memory SIZE       Only those with this much, such as 40G or 512MiB\n"             \
	"  --min-free-memory SIZE  Only those with this much free now\n"                           \
	"  --idle                  Only those with no compute process and next to no load\n"       \
	"  --near INTERFACE        Those nearest to a network or RDMA interface first\n"           \
	"  --partitions            Partitions, rather than whole devices\n"                        \
	"  --force                 Allow several MIG instances in one job\n"

/* Prints an error and returns NULL if a flag's value is wrong. */
struct accel_request *request_from_options(const struct options *options, size_t count);
