/* SPDX-License-Identifier: MIT */
/* Slurm's fake_gpus.conf: type|cpu_count|cpu_range|links|file[|unique_id[|flags]] */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "model/link.h"
#include "parsers.h"
#include "reader.h"
#include "slurm_lists.h"
#include "sources/linux/locality.h"
#include "util/text.h"

enum {
	TYPE,
	CPU_COUNT,
	CPU_RANGE,
	LINKS,
	FILES,
	UNIQUE_ID,
	FLAGS,
	MAX_FIELDS
};

static const struct vendor_info {
	const char *name;
	const char *flag;
	const char *file; /* how the paths of its device files begin */
	bool numbers_by_minor;
	enum accel_kind kind;
	enum accel_link_type fabric;
} vendors[] = {
	{ .name = "nvidia",
	  .flag = "nvidia_gpu_env",
	  .file = "/dev/nvidia",
	  .numbers_by_minor = true,
	  .kind = ACCEL_KIND_GPU,
	  .fabric = ACCEL_LINK_NVLINK },
	{ .name = "amd",
	  .flag = "amd_gpu_env",
	  .file = "/dev/kfd",
	  .kind = ACCEL_KIND_GPU,
	  .fabric = ACCEL_LINK_XGMI },
	{ .name = "intel",
	  .flag = "intel_gpu_env",
	  .kind = ACCEL_KIND_GPU,
	  .fabric = ACCEL_LINK_FABRIC },
	{ .name = "intel",
	  .file = "/dev/hl",
	  .kind = ACCEL_KIND_ACCELERATOR,
	  .fabric = ACCEL_LINK_FABRIC },
	{ .name = "aws",
	  .file = "/dev/neuron",
	  .numbers_by_minor = true,
	  .kind = ACCEL_KIND_ACCELERATOR,
	  .fabric = ACCEL_LINK_FABRIC },
	{ .name = "tenstorrent",
	  .file = "/dev/tenstorrent/",
	  .numbers_by_minor = true,
	  .kind = ACCEL_KIND_ACCELERATOR,
	  .fabric = ACCEL_LINK_FABRIC },
};

static const struct vendor_info unknown_vendor = { .kind = ACCEL_KIND_GPU,
						   .fabric = ACCEL_LINK_FABRIC };

struct gpu {
	char *fields[MAX_FIELDS]; /* NULL if unset */
	size_t line;
	const struct vendor_info *vendor;
	int position; /* where its links have their -1; negative if it has none */
};

struct conf {
	struct reader *reader;
	struct gpu gpus[MAX_DEVICES];
	size_t count;
};

/* A type or a path may hold what looks like a prompt, so four bars make a line data. */
static bool is_comment(const char *line)
{
	const char *bar = strchr(line, '|');

	for (int i = 1; bar && i < FILES; i++)
		bar = strchr(bar + 1, '|');
	return *line == '#' || (is_noise(line) && (!bar || strstr(line, " | ")));
}

/* A bad first line must be an error, and not skipped as a pipeline or a line of a log is. */
bool slurm_detect(const char *line, const struct reader *reader)
{
	const char *bar = strchr(line, '|');

	(void)reader;
	if (!bar || bar == line || is_comment(line))
		return false;

	const char *count = bar + 1 + strspn(bar + 1, BLANKS);
	const char *end = count + strspn(count, "0123456789");

	if (end > count && strchr("|", end[strspn(end, BLANKS)]))
		return true;
	return strchr(count, '|') && !strstr(line, " |") && !strstr(line, "| ");
}

/* Takes the next of a list such as "-1,0,2". False at its end, or if it is malformed. */
static bool next_link(const char **list, int64_t *count)
{
	char entry[24];

	return text_next_entry(list, entry, sizeof(entry)) && text_to_i64(entry, count) &&
	       *count >= -1 && *count <= MAX_LINKS;
}

static bool check_links(struct reader *reader, struct gpu *gpu)
{
	const char *list = gpu->fields[LINKS];
	int self_count = 0;

	gpu->position = -1;
	for (int i = 0; list; i++) {
		int64_t count;

		if (i == MAX_DEVICES)
			return fail_too_many_devices(reader, gpu->line);
		if (!next_link(&list, &count))
			return parse_fail(
				reader->error, gpu->line,
				"the links '%.40s' are not numbers from -1 to %d with commas",
				gpu->fields[LINKS], MAX_LINKS);
		if (count < 0)
			gpu->position = self_count++ ? -1 : i;
	}
	if (gpu->fields[LINKS] && self_count != 1)
		warn_at(reader, gpu->line,
			"the links are ignored: they need exactly one -1 for the device itself");
	return true;
}

static const struct vendor_info *vendor_of(const struct gpu *gpu)
{
	const char *flags = gpu->fields[FLAGS], *files = gpu->fields[FILES];
	const struct vendor_info *by_flag = NULL, *by_file = NULL;
	size_t flag_count = 0;

	for (const struct vendor_info *vendor = vendors; vendor < vendors + ARRAY_SIZE(vendors);
	     vendor++) {
		if (flags && vendor->flag && strcasestr(flags, vendor->flag)) {
			by_flag = vendor;
			flag_count++;
		}
		if (files && vendor->file && strstr(files, vendor->file))
			by_file = vendor;
	}
	if (flag_count == 1)
		return by_flag;
	return by_file ? by_file : &unknown_vendor;
}

/* A last line may lack its newline, so only a last field that is half a word shows truncation. */
static bool looks_truncated(const char *field, size_t column)
{
	static const char *const prefixes[] = { "/dev/nvidia", "/dev/neuron", "/dev/dri/renderD",
						"/dev/dri/card", "/dev/tenstorrent/" };

	if (!field)
		return false;
	for (size_t i = 0; column == FILES && i < ARRAY_SIZE(prefixes); i++)
		if (text_after(prefixes[i], field))
			return true;
	for (size_t i = 0; column == FLAGS && i < ARRAY_SIZE(vendors); i++)
		if (vendors[i].flag && text_after(vendors[i].flag, field) &&
		    !text_equal(vendors[i].flag, field))
			return true;

	/* Short ids are common in files for tests, but not ones that begin as a UUID does. */
	if (column == UNIQUE_ID && (text_after(field, "GPU-") || text_after(field, "MIG-"))) {
		const char *uuid = field + (text_after(field, "MIG-GPU-") ? 8 : 4);

		return strspn(uuid, "0123456789abcdef") == 8 && uuid[8] == '-' && strlen(uuid) < 36;
	}
	return text_after("(null)", field);
}

static bool split_line(struct reader *reader, char *line, struct gpu *gpu)
{
	size_t count = 0, length = strlen(line);
	bool has_gap = false;

	while (length && line[length - 1] == '|')
		line[--length] = '\0';
	for (; line; count++) {
		char *field = trim(strsep(&line, "|"));

		has_gap |= !*field;
		if (count < MAX_FIELDS && *field && !text_equal(field, "(null)") &&
		    !text_equal(field, "_"))
			gpu->fields[count] = field;
	}
	if (count <= FILES || count > MAX_FIELDS)
		return parse_fail(reader->error, gpu->line,
				  "%zu field%s, but a line has five to seven: "
				  "type|cpu_count|cpu_range|links|file[|unique_id[|flags]]",
				  count, count == 1 ? "" : "s");
	if (reader->unterminated && looks_truncated(gpu->fields[count - 1], count - 1))
		return parse_fail(reader->error, gpu->line, "the file is truncated, in '%.60s'",
				  gpu->fields[count - 1]);
	if (has_gap)
		warn_at(reader, gpu->line,
			"an empty field is read as unset, but Slurm would shift the later ones; "
			"write (null)");
	return true;
}

static bool read_cpus(struct reader *reader, const struct gpu *gpu, struct sink *sink)
{
	const char *range = gpu->fields[CPU_RANGE];
	uint64_t count = MAX_CPUS;
	struct cpuset cpus;

	if (gpu->fields[CPU_COUNT] && !text_to_u64(gpu->fields[CPU_COUNT], 10, &count))
		return parse_fail(reader->error, gpu->line, "the CPU count '%.40s' is not a number",
				  gpu->fields[CPU_COUNT]);
	if (!range)
		return true;
	if (slurm_parse_cpus(range, (size_t)min_u64(count, MAX_CPUS), &cpus)) {
		emit_cpus(sink, &cpus);
		return true;
	}
	if (slurm_parse_cpus(range, MAX_CPUS, &cpus))
		return parse_fail(reader->error, gpu->line,
				  "the CPUs '%.40s' exceed the CPU count of %" PRIu64, range,
				  count);
	return parse_fail(
		reader->error, gpu->line,
		"'%.40s' is neither a list of CPUs below %d, such as 0-3,8, nor a mask, such "
		"as ~F0F0",
		range, MAX_CPUS);
}

/*
 * Links follow the order in which the vendor's library found the devices, which each line's own -1
 * gives, and not the order of the lines. An index is negative unless exactly one line claims it.
 */
static void find_indexes(const struct conf *conf, const struct vendor_info *vendor,
			 int indexes[MAX_DEVICES])
{
	enum {
		NO_LINE = -1,
		SEVERAL_LINES = -2
	};

	for (size_t i = 0; i < MAX_DEVICES; i++)
		indexes[i] = NO_LINE;
	for (size_t i = 0; i < conf->count; i++) {
		int position = conf->gpus[i].position;

		if (position >= 0 && conf->gpus[i].vendor == vendor)
			indexes[position] = indexes[position] == NO_LINE ? (int)i : SEVERAL_LINES;
	}
	for (size_t i = 0; i < conf->count; i++)
		if (indexes[i] == NO_LINE && conf->gpus[i].position < 0)
			indexes[i] = (int)i;
}

static void emit_links(const struct conf *conf, const struct gpu *gpu, struct sink *sink)
{
	const char *list = gpu->fields[LINKS];
	int indexes[MAX_DEVICES];
	int64_t count;

	find_indexes(conf, gpu->vendor, indexes);
	for (size_t i = 0; next_link(&list, &count); i++) {
		char far_end[32];

		if (count <= 0)
			continue;
		snprintf(far_end, sizeof(far_end), "index:%d", indexes[i]);
		if (indexes[i] >= 0)
			emit_link(sink, far_end,
				  (struct link){ .type = gpu->vendor->fabric,
						 .count = (int)count,
						 .p2p = -1 });
		else
			warn_at(conf->reader, gpu->line,
				"link %zu is ignored: exactly one line must have -1 in that position",
				i + 1);
	}
}

static bool emit_gpu(const struct conf *conf, const struct gpu *gpu)
{
	struct reader *reader = conf->reader;
	const struct vendor_info *vendor = gpu->vendor;
	struct sink *sink = begin_device(reader, vendor->name, vendor->kind);
	char *files = gpu->fields[FILES];

	emit_text(sink, ATTR_NAME, gpu->fields[TYPE]);
	emit_text(sink, ATTR_UUID, gpu->fields[UNIQUE_ID]);
	if (files && vendor->numbers_by_minor)
		emit_number(sink, ATTR_ALIAS_MINOR, text_numbered(files, vendor->file));
	if (!read_cpus(reader, gpu, sink))
		return false;
	if (!slurm_emit_files(files, sink))
		return parse_fail(reader->error, gpu->line,
				  "the files are not a list of at most %d paths, such as "
				  "/dev/nvidia0,/dev/nvidia-caps/nvidia-cap[21-22]",
				  MAX_FILES);
	if (gpu->position >= 0)
		emit_links(conf, gpu, sink);
	if (!vendor->name)
		warn_at(reader, gpu->line,
			"the flags and the device file do not show the vendor; add one of the flags "
			"nvidia_gpu_env, amd_gpu_env and intel_gpu_env");
	return true;
}

static bool read_conf(struct conf *conf)
{
	struct reader *reader = conf->reader;

	for (char *line; (line = take_line(reader));) {
		line = trim(line);
		if (!*line || is_comment(line))
			continue;
		if (conf->count == MAX_DEVICES)
			return fail_too_many_devices(reader, reader->line);

		struct gpu *gpu = &conf->gpus[conf->count++];

		gpu->line = reader->line;
		if (!split_line(reader, line, gpu) || !check_links(reader, gpu))
			return false;
		gpu->vendor = vendor_of(gpu);
	}
	for (size_t i = 0; i < conf->count; i++)
		if (!emit_gpu(conf, &conf->gpus[i]))
			return false;
	return true;
}

bool slurm_read(struct reader *reader)
{
	struct conf *conf = calloc(1, sizeof(*conf));

	if (!conf)
		return parse_fail_no_memory(reader->error);
	conf->reader = reader;
	reader->format = FORMAT_SLURM;

	bool ok = read_conf(conf);

	free(conf);
	return ok;
}
