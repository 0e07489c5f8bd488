/* SPDX-License-Identifier: MIT */
#include "slurm_lists.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "reader.h"
#include "util/text.h"

static bool parse_mask(const char *digits, size_t limit, struct cpuset *cpus)
{
	size_t bit = 0;

	if (text_starts_nocase(digits, "0x"))
		digits += 2;
	memset(cpus, 0, sizeof(*cpus));
	for (size_t i = strlen(digits); i--;) {
		uint64_t value;

		if (digits[i] == ',')
			continue;
		if (!text_to_u64((char[]){ digits[i], '\0' }, 16, &value))
			return false;
		for (int j = 0; j < 4; j++, bit++) {
			if (!(value >> j & 1))
				continue;
			if (bit >= min_u64(limit, MAX_CPUS))
				return false;
			cpuset_add(cpus, bit);
		}
	}
	return bit;
}

bool slurm_parse_cpus(const char *range, size_t limit, struct cpuset *cpus)
{
	/* Slurm's own tests use these words, and an X for each 64 CPUs. */
	static const char *const keywords[][2] = { { "~one", "0" },
						   { "~three", "0-1" },
						   { "~half", "8-15" } };
	char all[32];

	if (*range != '~')
		return parse_cpus(range, limit, cpus);
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (text_equal(range, keywords[i][0]))
			return parse_cpus(keywords[i][1], limit, cpus);

	size_t words = strspn(range + 1, "X");

	if (!words || range[1 + words])
		return parse_mask(range + 1, limit, cpus);
	snprintf(all, sizeof(all), "0-%zu", words * 64 - 1);
	return parse_cpus(all, limit, cpus);
}

/* "/dev/nvidia[0-1,4]" is three files. The brackets have been cut off the ranges. */
static bool emit_ranges(const char *prefix, const char *ranges, const char *suffix, size_t *budget,
			struct sink *sink)
{
	for (;; ranges++) {
		int width = (int)min_u64(strspn(ranges, "0123456789"), 20);
		uint64_t first, last;

		if (!text_scan_u64(&ranges, 10, &first))
			return false;
		last = first;
		if (!scan_after(&ranges, '-', &last) || last < first || last - first >= *budget)
			return false;
		*budget -= (size_t)(last - first + 1);
		for (uint64_t i = 0; i <= last - first; i++) {
			char path[PATH_MAX + 32];

			snprintf(path, sizeof(path), "%s%0*" PRIu64 "%s", prefix, width, first + i,
				 suffix);
			emit_text(sink, ATTR_DEVICE_FILE, path);
		}
		if (*ranges != ',')
			return !*ranges;
	}
}

bool slurm_emit_files(char *list, struct sink *sink)
{
	size_t budget = MAX_FILES;

	while (list) {
		char *name = list, *opening = name + strcspn(name, ",[]");
		char *closing = *opening == '[' ? strchr(opening, ']') : NULL;
		char *end = closing ? closing + 1 + strcspn(closing + 1, ",[]") : opening;

		if ((*end && *end != ',') || end - name >= PATH_MAX || !budget)
			return false;
		list = *end ? end + 1 : NULL;
		*opening = *end = '\0';
		if (!closing) {
			emit_text(sink, ATTR_DEVICE_FILE, trim(name));
			budget--;
			continue;
		}
		*closing = '\0';
		if (!emit_ranges(trim(name), opening + 1, closing + 1, &budget, sink))
			return false;
	}
	return true;
}
