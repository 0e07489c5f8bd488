/* SPDX-License-Identifier: MIT */
#include "util/cpuset.h"

#include <string.h>

#include "util/text.h"

void cpuset_add(struct cpuset *set, size_t cpu)
{
	set->words[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

bool cpuset_has(const struct cpuset *set, size_t cpu)
{
	return cpu < MAX_CPUS && (set->words[cpu / 64] >> cpu % 64 & 1);
}

bool cpuset_parse_list(struct cpuset *set, const char *text)
{
	memset(set, 0, sizeof(*set));
	for (;; text++) {
		uint64_t first, last;

		if (!text_scan_u64(&text, 10, &first))
			return false;
		last = first;
		if (*text == '-') {
			text++;
			if (!text_scan_u64(&text, 10, &last))
				return false;
		}
		if (last < first || last >= MAX_CPUS)
			return false;
		for (size_t cpu = (size_t)first; cpu <= last; cpu++)
			cpuset_add(set, cpu);
		if (*text != ',')
			return !*text;
	}
}

bool cpuset_parse_mask(struct cpuset *set, const char *text)
{
	size_t groups = 1;

	for (const char *at = text; *at; at++)
		groups += *at == ',';
	if (groups > MAX_CPUS / 32)
		return false;

	/* Groups of 32 bits, the highest first. */
	memset(set, 0, sizeof(*set));
	while (groups--) {
		uint64_t bits;

		if (!text_scan_u64(&text, 16, &bits) || bits > UINT32_MAX)
			return false;
		if (*text++ != (groups ? ',' : '\0'))
			return false;
		set->words[groups / 2] |= bits << (groups % 2 * 32);
	}
	return true;
}

void cpuset_format(const struct cpuset *set, struct buffer *out)
{
	const char *separator = "";

	for (size_t cpu = 0; cpu < MAX_CPUS; cpu++) {
		if (!set->words[cpu / 64])
			cpu |= 63;
		if (!cpuset_has(set, cpu))
			continue;

		size_t first = cpu;

		while (cpuset_has(set, cpu + 1))
			cpu++;
		if (cpu == first)
			buffer_printf(out, "%s%zu", separator, first);
		else
			buffer_printf(out, "%s%zu-%zu", separator, first, cpu);
		separator = ",";
	}
}
