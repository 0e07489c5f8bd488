/* SPDX-License-Identifier: MIT */
#include "request.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/message.h"

#define MAX_SIZE_BYTES 1e18

const struct flag request_flags[] = {
	{ .name = "--count", .value = "N", .help = "How many devices (default: 1)" },
	{ .name = "--devices", .value = "LIST", .help = "Choose only from these devices" },
	{ .name = "--include", .value = "LIST", .help = "Always choose these devices" },
	{ .name = "--vendor",
	  .value = "NAME",
	  .help = "Choose only this vendor's devices, such as nvidia, amd or intel" },
	{ .name = "--mixed", .help = "Allow devices of different vendors and kinds together" },
	{ .name = "--min-memory",
	  .value = "SIZE",
	  .help = "Require this much memory, such as 40G or 512MiB" },
	{ .name = "--min-free-memory", .value = "SIZE", .help = "Require this much free memory" },
	{ .name = "--idle", .help = "Require no compute process and almost no load" },
	{ .name = "--near",
	  .value = "INTERFACE",
	  .help = "Prefer the devices nearest to this network or RDMA interface" },
	{ .name = "--partitions", .help = "Choose partitions instead of whole devices" },
	{ .name = "--force", .help = "Allow several MIG instances in one job" },
	{ 0 },
};

/* Vendors sell binary gigabytes, so "G" is one; "GB" is what it says. */
static bool parse_size(const struct options *options, const char *flag, int64_t *bytes)
{
	static const char prefixes[] = "KkMmGgTt";
	const char *text = option_text(options, flag);
	char *end;

	*bytes = 0;
	if (!text)
		return true;

	double size = strtod(text, &end);
	bool is_number = end != text && strspn(text, "0123456789.") == (size_t)(end - text);
	const char *unit = end + (*end == ' '), *prefix = *unit ? strchr(prefixes, *unit) : NULL;

	unit += prefix != NULL;
	for (ptrdiff_t power = prefix ? (prefix - prefixes) / 2 + 1 : 0; power; power--)
		size *= strcasecmp(unit, "B") ? 1024 : 1000;
	if (is_number && size <= MAX_SIZE_BYTES &&
	    (!*unit || !strcasecmp(unit, "B") ||
	     (prefix && (!strcasecmp(unit, "iB") || !strcmp(unit, "i"))))) {
		*bytes = (int64_t)size;
		return true;
	}
	print_error("%s takes a size such as 40G, 512MiB or a number of bytes, not '%s'", flag,
		    text);
	return false;
}

struct accel_request *request_from_options(const struct options *options, size_t count,
					   unsigned flags)
{
	static const struct {
		const char *name;
		enum accel_request_flag flag;
	} switches[] = { { .name = "--idle", .flag = ACCEL_REQUEST_IDLE },
			 { .name = "--partitions", .flag = ACCEL_REQUEST_PARTITIONS },
			 { .name = "--mixed", .flag = ACCEL_REQUEST_ANY_VENDORS },
			 { .name = "--force", .flag = ACCEL_REQUEST_SEVERAL_MIG } };
	int64_t memory, free_memory;

	if (options->count == COUNT_FOREVER) {
		print_error("--count takes a number of devices here, not 'forever'");
		return NULL;
	}
	if (!parse_size(options, "--min-memory", &memory) ||
	    !parse_size(options, "--min-free-memory", &free_memory))
		return NULL;

	struct accel_request *request = check_alloc(accel_request_new(count));

	for (size_t i = 0; i < ARRAY_SIZE(switches); i++)
		flags |= option_text(options, switches[i].name) ? switches[i].flag : 0;
	accel_request_set_flags(request, flags);
	accel_request_set_min_memory(request, memory);
	accel_request_set_min_free_memory(request, free_memory);

	/* These fail only if memory runs out. */
	bool failed = accel_request_set_vendor(request, option_text(options, "--vendor"), NULL) ||
		      accel_request_set_near(request, option_text(options, "--near"), NULL) ||
		      accel_request_set_candidates(request, options->devices, NULL) ||
		      accel_request_set_included(request, option_text(options, "--include"), NULL);

	return check_alloc(failed ? NULL : request);
}
