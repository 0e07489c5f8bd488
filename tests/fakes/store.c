/* SPDX-License-Identifier: MIT */
/*
 * Preloaded, this makes writes to a tree's files behave as the drivers' do:
 *
 *   i915    refuses a minimum above the maximum, and a maximum below the minimum
 *   amdgpu  takes levels only in the mode "manual", keeps its table, and notes them in
 *           FILE.allowed; with a file FILE.count, it refuses levels from that number on, as an
 *           Instinct does. For pp_od_clk_voltage, see store_amdgpu.c.
 *   any     reads back as FILE.clamp says, if there is such a file, when given more than that
 */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "store.h"

#define EXPORTED __attribute__((visibility("default")))

static struct text path_of_fd(int fd)
{
	struct text path = { "" };
	char link[64];

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (readlink(link, path.of, PATH_MAX) < 0 || !strstr(path.of, "/sys/devices/"))
		path.of[0] = '\0';
	return path;
}

struct text beside(struct text path, const char *part, const char *ending)
{
	char *at = *part ? strrchr(path.of, *part) : path.of + strlen(path.of);

	memcpy(at, ending, strlen(ending) + 1);
	return path;
}

struct text contents(struct text path)
{
	struct text text = { "" };
	FILE *stream = fopen(path.of, "re");

	if (stream && !fgets(text.of, sizeof(text.of), stream))
		text.of[0] = '\0';
	if (stream)
		fclose(stream);
	return text;
}

static long number_in(struct text path, long fallback)
{
	struct text text = contents(path);

	return *text.of ? strtol(text.of, NULL, 10) : fallback;
}

bool replace(struct text path, const char *text)
{
	struct text temporary = beside(path, "/", "/.draft");
	FILE *stream = fopen(temporary.of, "we");

	return stream && fputs(text, stream) >= 0 && !fclose(stream) &&
	       !rename(temporary.of, path.of);
}

static bool store_levels(struct text path, const char *text)
{
	const char *last = strrchr(text, ' ') ? strrchr(text, ' ') : text;
	struct text mode = contents(beside(path, "/", "/power_dpm_force_performance_level"));

	if (strcmp(mode.of, "manual\n") != 0 ||
	    strtol(last, NULL, 10) >= number_in(beside(path, "", ".count"), 32))
		return false;
	return replace(beside(path, "", ".allowed"), text);
}

static bool store(struct text path, const char *text)
{
	struct text other = path;
	char *end = strstr(other.of, "_min_freq_mhz");
	long number = strtol(text, NULL, 10);

	if (has_range(path))
		return store_beside_range(path, text);
	if (strstr(path.of, "/pp_dpm_"))
		return store_levels(path, text);
	if (end) {
		memcpy(end, "_max_freq_mhz", sizeof("_max_freq_mhz"));
		if (number > number_in(other, LONG_MAX))
			return false;
	} else if ((end = strstr(other.of, "_max_freq_mhz"))) {
		memcpy(end, "_min_freq_mhz", sizeof("_min_freq_mhz"));
		if (number < number_in(other, 0))
			return false;
	}
	other = beside(path, "", ".clamp");
	return replace(path, number > number_in(other, LONG_MAX) ? contents(other).of : text);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED ssize_t write(int fd, const void *bytes, size_t size)
{
	ssize_t (*real)(int, const void *, size_t);
	struct text path = path_of_fd(fd), text;

	*(void **)&real = dlsym(RTLD_NEXT, "write");
	if (!*path.of)
		return real(fd, bytes, size);
	snprintf(text.of, sizeof(text.of), "%.*s", (int)size, (const char *)bytes);
	if (store(path, text.of))
		return (ssize_t)size;
	errno = EINVAL;
	return -1;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int ftruncate64(int fd, off64_t size)
{
	int (*real)(int, off64_t);

	*(void **)&real = dlsym(RTLD_NEXT, "ftruncate64");
	return *path_of_fd(fd).of ? 0 : real(fd, size);
}
