/* SPDX-License-Identifier: MIT */
/* "nvidia-smi topo -m", with its tabs or with the spaces that a terminal made of them. */
#include <stdio.h>
#include <string.h>

#include "model/link.h"
#include "parsers.h"
#include "reader.h"
#include "sources/linux/locality.h"
#include "util/text.h"
#include "values.h"

#define MAX_COLUMNS (2 * MAX_DEVICES)
#define NODES_PER_GPU 8

struct matrix {
	struct reader *reader;
	size_t count;
	size_t gpu_count; /* their columns come first */
	bool has_cpus;
	bool has_numa;
	size_t last_extra_count;
	struct column {
		const char *label;
		const char *name; /* an interface's, which the legend may give */
		char *row;	  /* what follows the label */
		size_t line;
		bool unterminated;
	} columns[MAX_COLUMNS];
};

/* The header is underlined, and pasting can lose the escape but keep the rest of the code. */
static size_t underline_length(const char *line)
{
	const char *code = memmem(line, strnlen(line, 16), "[4mGPU", strlen("[4mGPU"));

	return code ? (size_t)(code - line) + strlen("[4m") : 0;
}

bool nvidia_topo_detect(const char *line, const struct reader *reader)
{
	(void)reader;
	line += strspn(line, BLANKS);
	line = text_after(line + underline_length(line), "GPU0");
	return line && (!*line || strchr(BLANKS, *line));
}

static char *take_word(char **rest)
{
	char *word = *rest + strspn(*rest, BLANKS), *end = word + strcspn(word, BLANKS);

	*rest = *end ? end + 1 : end;
	*end = '\0';
	return *word ? word : NULL;
}

static bool read_header(struct matrix *matrix)
{
	struct reader *reader = matrix->reader;
	char *rest = trim(take_line(reader));

	rest += underline_length(rest);
	matrix->has_cpus = strstr(rest, "CPU Affinity");
	matrix->has_numa = strstr(rest, "NUMA Affinity");
	for (const char *word; (word = take_word(&rest));) {
		bool is_gpu = text_numbered(word, "GPU") >= 0;

		if (text_equal(word, "CPU") || text_equal(word, "NUMA") || text_equal(word, "GPU"))
			break;
		if (text_equal(word, "X"))
			return parse_fail(
				reader->error, reader->line,
				"the header of 'nvidia-smi topo -m' is missing above this row");
		if (is_gpu && matrix->gpu_count == MAX_DEVICES)
			return fail_too_many_devices(reader, reader->line);
		if (matrix->count == MAX_COLUMNS)
			return parse_fail(reader->error, reader->line,
					  "more than %d columns, which is the limit", MAX_COLUMNS);
		if (is_gpu && matrix->gpu_count++ != matrix->count)
			return parse_fail(reader->error, reader->line,
					  "%.20s must come before the other columns", word);
		matrix->columns[matrix->count++] = (struct column){ .label = word, .name = word };
	}
	return true;
}

static bool find_rows(struct matrix *matrix)
{
	struct reader *reader = matrix->reader;

	for (size_t i = 0; i < matrix->count; i++) {
		struct column *column = &matrix->columns[i];
		char *rest;

		do
			rest = take_line(reader);
		while (rest && (is_blank(rest) || is_noise(rest)));

		const char *label = rest ? take_word(&rest) : NULL;

		/* The interfaces' rows add nothing, and people leave them out. */
		if (i == matrix->gpu_count &&
		    (!label || strstr(label, "Legend") || text_equal(label, "NIC")))
			return true;
		if (!label)
			return parse_fail(reader->error, reader->line,
					  "the file is truncated before the row of %.20s",
					  column->label);
		if (!text_equal(label, column->label))
			return parse_fail(reader->error, reader->line,
					  "found '%.20s', but expected the row of %.20s", label,
					  column->label);
		column->row = rest;
		column->line = reader->line;
		column->unterminated = reader->unterminated;
	}
	return true;
}

/* "  NIC0: mlx5_0". They are numbered in the order of their columns. */
static void read_legend(struct matrix *matrix)
{
	for (char *rest; (rest = take_line(matrix->reader));) {
		char *label = strsep(&rest, ":");
		int number = text_numbered(trim(label), "NIC");
		const char *name = rest ? take_word(&rest) : NULL;

		if (name && number >= 0 && (size_t)number < matrix->count - matrix->gpu_count)
			matrix->columns[matrix->gpu_count + (size_t)number].name = name;
	}
}

static bool parse_link(const char *word, struct link *link)
{
	static const struct {
		const char *label;
		enum accel_link_type type;
	} paths[] = {
		{ "X", ACCEL_LINK_SELF },  { "SYS", ACCEL_LINK_SYS },
		{ "SOC", ACCEL_LINK_SYS }, { "NODE", ACCEL_LINK_NODE },
		{ "PHB", ACCEL_LINK_PHB }, { "PXB", ACCEL_LINK_PXB },
		{ "PIX", ACCEL_LINK_PIX }, { "N/A", ACCEL_LINK_UNKNOWN },
	};
	int count = text_numbered(word, "NV");

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		*link = (struct link){ .type = paths[i].type, .p2p = -1 };
		if (text_equal(word, paths[i].label))
			return true;
	}
	*link = (struct link){ .type = ACCEL_LINK_NVLINK, .count = count, .p2p = -1 };
	return count > 0 && count <= MAX_LINKS;
}

/* Equal cells that follow each other are one fact, since a large matrix has a million cells. */
struct run {
	struct link link;
	size_t first, count;
};

static void end_run(struct sink *sink, struct run *run)
{
	size_t last = run->first + run->count - 1;

	if (run->count == 1)
		emit_link(sink, strfmt("index:%zu", last).text, run->link);
	else if (run->count)
		emit_link(sink, strfmt("index:%zu-%zu", run->first, last).text, run->link);
	run->count = 0;
}

static void extend_run(struct sink *sink, struct run *run, size_t column, struct link link)
{
	if (column != run->first + run->count || link.type != run->link.type ||
	    link.count != run->link.count) {
		end_run(sink, run);
		*run = (struct run){ .link = link, .first = column };
	}
	run->count++;
}

/* The sink is NULL for an interface's row, which is only checked. */
static bool read_links(struct matrix *matrix, size_t self, struct sink *sink)
{
	struct column *own = &matrix->columns[self];
	struct run run = { .count = 0 };

	for (size_t i = 0; i < matrix->count; i++) {
		const char *word = take_word(&own->row);
		struct link link;

		if (!word)
			return parse_fail(matrix->reader->error, own->line,
					  "the row of %.20s ends after %zu of %zu links",
					  own->label, i, matrix->count);
		if (!parse_link(word, &link) || (link.type == ACCEL_LINK_SELF) != (i == self))
			return parse_fail(
				matrix->reader->error, own->line,
				"'%.20s' is not a link type of 'nvidia-smi topo -m' from %.20s to %.20s",
				word, own->label, matrix->columns[i].label);
		if (i == matrix->gpu_count)
			end_run(sink, &run);
		if (!sink || i == self || link.type == ACCEL_LINK_UNKNOWN)
			continue;
		if (i < matrix->gpu_count)
			extend_run(sink, &run, i, link);
		else if (link.type != ACCEL_LINK_NVLINK)
			emit_interface(sink, matrix->columns[i].name, link.type);
	}
	end_run(sink, &run);
	return true;
}

/*
 * Several NUMA nodes mean that the GPU is near none in particular. But beside a Grace CPU each
 * GPU's own memory is eight more nodes, which have no CPUs and follow the CPU's, as in "0,2-17".
 */
static int64_t node_in(const char *list)
{
	struct cpuset others;
	uint64_t node;
	size_t count = 0;

	if (!list || !text_scan_u64(&list, 10, &node) || node > MAX_NUMA_NODE)
		return -1;
	if (!*list)
		return (int64_t)node;
	if (*list != ',' || !strchr(list, '-') || !parse_cpus(list + 1, MAX_CPUS, &others))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(others.words); i++)
		count += (size_t)__builtin_popcountll(others.words[i]);

	/* The one that is its "GPU NUMA ID" may be left out. */
	return count >= NODES_PER_GPU - 1 ? (int64_t)node : -1;
}

static bool read_affinity(struct matrix *matrix, struct column *own, struct sink *sink)
{
	/* Where the CPUs are unknown their cell is empty, which only tabs can show. */
	bool first_cell_empty = own->row[strspn(own->row, " ")] == '\t';
	const char *words[3] = { NULL };
	size_t count = 0;
	struct cpuset cpus;

	while (count < ARRAY_SIZE(words) && (words[count] = take_word(&own->row)))
		count++;
	if (own->unterminated && count < matrix->last_extra_count)
		return parse_fail(matrix->reader->error, own->line,
				  "the file is truncated in the row of %.20s", own->label);
	matrix->last_extra_count = count;

	bool has_cpus = matrix->has_cpus && count &&
			!(first_cell_empty && count < 3 && words[1] && !strpbrk(words[0], "-,"));

	if (has_cpus && missing_status(words[0]) == ACCEL_STATUS_FRESH) {
		if (!parse_cpus(words[0], MAX_CPUS, &cpus))
			return parse_fail(matrix->reader->error, own->line,
					  "'%.40s' is not a list of CPUs", words[0]);
		emit_cpus(sink, &cpus);
	}
	if (matrix->has_numa)
		emit_number(sink, ATTR_NUMA_NODE, node_in(words[has_cpus]));
	return true;
}

static bool read_matrix(struct matrix *matrix)
{
	if (!read_header(matrix) || !find_rows(matrix))
		return false;
	read_legend(matrix);
	for (size_t i = 0; i < matrix->count && matrix->columns[i].row; i++) {
		struct column *own = &matrix->columns[i];
		struct sink *sink = NULL;

		if (i < matrix->gpu_count) {
			sink = begin_device(matrix->reader, "nvidia", ACCEL_KIND_GPU);
			emit_number(sink, ATTR_ALIAS_NVML, text_numbered(own->label, "GPU"));
		}
		if (!read_links(matrix, i, sink) || (sink && !read_affinity(matrix, own, sink)))
			return false;
	}
	return true;
}

bool nvidia_topo_read(struct reader *reader)
{
	struct matrix *matrix = calloc(1, sizeof(*matrix));

	if (!matrix)
		return parse_fail_no_memory(reader->error);
	matrix->reader = reader;
	reader->format = FORMAT_NVIDIA_TOPO;

	bool ok = read_matrix(matrix);

	free(matrix);
	return ok;
}
