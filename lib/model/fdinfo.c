/* SPDX-License-Identifier: MIT */
#include "model/fdinfo.h"

#include <string.h>

#include "util/text.h"

#define MAX_REGIONS 32

/* From the best measure of what a client takes up to the worst. */
static const char *const memory_keys[] = { "drm-resident-", "drm-memory-", "drm-total-" };

struct region {
	char name[32];
	size_t rank;
	int64_t bytes;
};

struct parser {
	struct fdinfo *info;
	struct region regions[MAX_REGIONS];
	size_t region_count;
};

struct fdinfo_engine *fdinfo_find_engine(struct fdinfo *info, const char *name)
{
	for (size_t i = 0; i < info->engine_count; i++)
		if (text_equal(info->engines[i].name, name))
			return &info->engines[i];
	if (info->engine_count == MAX_ENGINES || strlen(name) >= sizeof(info->engines->name))
		return NULL;

	struct fdinfo_engine *engine = &info->engines[info->engine_count++];

	*engine = (struct fdinfo_engine){
		.name = "", .nanoseconds = -1, .cycles = -1, .total_cycles = -1, .capacity = 1
	};
	text_copy(engine->name, sizeof(engine->name), name);
	return engine;
}

/* The longer keys come first, since "drm-engine-" and "drm-total-" are prefixes of others. */
static bool take_engine(struct fdinfo *info, const char *key, int64_t number, const char *unit)
{
	const char *capacity = text_after(key, "drm-engine-capacity-"),
		   *total = text_after(key, "drm-total-cycles-"),
		   *cycles = text_after(key, "drm-cycles-"), *time = text_after(key, "drm-engine-");
	const char *const names[] = { capacity, total, cycles, time };
	const char *name = NULL;

	for (size_t i = 0; !name && i < ARRAY_SIZE(names); i++)
		name = names[i];

	struct fdinfo_engine *engine = name ? fdinfo_find_engine(info, name) : NULL;

	if (!engine)
		return name;
	if (capacity)
		engine->capacity = number ? number : 1;
	else if (total)
		engine->total_cycles = number;
	else if (cycles)
		engine->cycles = number;
	else if (text_equal(unit, "ns"))
		engine->nanoseconds = number;
	return true;
}

/* -1 for a unit that is not known. */
static int shift_for(const char *unit)
{
	if (text_equal(unit, "KiB"))
		return 10;
	if (text_equal(unit, "MiB"))
		return 20;
	return *unit ? -1 : 0;
}

static void take_memory(struct parser *parser, size_t rank, const char *name, int64_t number,
			const char *unit)
{
	int shift = shift_for(unit);
	size_t at = 0;

	while (at < parser->region_count && !text_equal(parser->regions[at].name, name))
		at++;
	if (shift < 0 || number > MAX_MEMORY_BYTES >> shift || at == MAX_REGIONS ||
	    strlen(name) >= sizeof(parser->regions->name) ||
	    (at < parser->region_count && parser->regions[at].rank < rank))
		return;
	parser->region_count += at == parser->region_count;
	parser->regions[at] = (struct region){ .name = "", .rank = rank, .bytes = number << shift };
	text_copy(parser->regions[at].name, sizeof(parser->regions->name), name);
}

static void take_line(struct parser *parser, char *key)
{
	char *colon = strchr(key, ':');
	const char *value = colon ? colon + 1 + strspn(colon + 1, " \t") : "";
	uint64_t number;

	if (!colon || !text_scan_u64(&value, 10, &number) || number > INT64_MAX)
		return;
	*colon = '\0';

	const char *unit = value + strspn(value, " \t");

	if (text_equal(key, "drm-client-id") && !*unit)
		parser->info->client = (int64_t)number;
	if (text_equal(key, "pasid") && !*unit)
		parser->info->pasid = (int64_t)number;
	if (take_engine(parser->info, key, (int64_t)number, unit))
		return;
	for (size_t rank = 0; rank < ARRAY_SIZE(memory_keys); rank++)
		if (text_after(key, memory_keys[rank]))
			take_memory(parser, rank, text_after(key, memory_keys[rank]),
				    (int64_t)number, unit);
}

/* The other regions are stolen memory, doorbells and the like. */
static void add_region(struct fdinfo *info, const struct region *region)
{
	int64_t *sum = NULL;

	if (text_after(region->name, "vram") || text_after(region->name, "local"))
		sum = &info->device_memory;
	else if (text_after(region->name, "system") || text_equal(region->name, "gtt") ||
		 text_equal(region->name, "memory"))
		sum = &info->host_memory;
	if (sum)
		*sum = (*sum < 0 ? 0 : *sum) + region->bytes;
}

bool fdinfo_parse(const char *text, struct fdinfo *info)
{
	struct parser parser = { .info = info };
	size_t kept = 0;

	*info = (struct fdinfo){
		.client = -1, .pasid = -1, .device_memory = -1, .host_memory = -1
	};
	while (*text) {
		size_t length = strcspn(text, "\r\n");
		char line[128];

		if (length < sizeof(line)) {
			memcpy(line, text, length);
			line[length] = '\0';
			take_line(&parser, line);
		}
		text += length + (text[length] != '\0');
	}
	for (size_t i = 0; i < parser.region_count; i++)
		add_region(info, &parser.regions[i]);
	for (size_t i = 0; i < info->engine_count; i++) {
		const struct fdinfo_engine *engine = &info->engines[i];

		if (engine->nanoseconds >= 0 || (engine->cycles >= 0 && engine->total_cycles >= 0))
			info->engines[kept++] = *engine;
	}
	info->engine_count = kept;
	return fdinfo_has_client(info);
}

bool fdinfo_has_client(const struct fdinfo *info)
{
	return info->client >= 0 || info->engine_count || info->device_memory >= 0 ||
	       info->host_memory >= 0;
}
