/* SPDX-License-Identifier: MIT */
/* The parsers of a process's fdinfo and cgroup files. */
#include <string.h>

#include "fuzz.h"
#include "model/cgroup.h"
#include "model/fdinfo.h"

static void try_fdinfo(const char *text)
{
	struct fdinfo info;
	bool parsed = fdinfo_parse(text, &info);

	REQUIRE(!parsed || strstr(text, "drm-"));
	REQUIRE(info.client >= -1 && info.device_memory >= -1 && info.host_memory >= -1);
	REQUIRE(info.engine_count <= MAX_ENGINES);
	for (const struct fdinfo_engine *at = info.engines; at < info.engines + info.engine_count;
	     at++)
		REQUIRE(at->capacity > 0 && strstr(text, at->name) &&
			(at->nanoseconds >= 0 || (at->cycles >= 0 && at->total_cycles >= 0)));
}

static void try_cgroup(const char *text)
{
	struct cgroup cgroup;

	cgroup_parse(text, &cgroup);
	REQUIRE(!cgroup.job[strspn(cgroup.job, "0123456789")] && strstr(text, cgroup.job));
	REQUIRE(!cgroup.pod[strspn(cgroup.pod, "0123456789abcdef-")]);
	REQUIRE(!*cgroup.path || strchr(cgroup.path, '?') || cgroup_is_within(text, cgroup.path));
	for (const char *at = cgroup.container; *at; at++)
		REQUIRE((unsigned char)*at >= ' ');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);

	REQUIRE(text);
	try_fdinfo(text);
	try_cgroup(text);
	free(text);
	return 0;
}
