/* SPDX-License-Identifier: MIT */
/* The CSV of "nvidia-smi --query-gpu" and "hl-smi -Q", also after a spreadsheet has saved it. */
#include <string.h>
#include <strings.h>

#include "model/pci_address.h"
#include "numbers.h"
#include "roster.h"
#include "util/text.h"

#define MAX_COLUMNS 1024
#define NAME_SIZE 96

/* How much of a line is looked at to tell what kind of line it is. */
#define GLANCE 512

/* The rows of one round follow each other within milliseconds. */
#define PAUSE_BETWEEN_ROUNDS 0.5

struct column {
	char name[NAME_SIZE];
	char unit[16];
	const struct meaning *meaning; /* NULL if unknown */
};

struct table {
	struct reader *reader;
	struct roster roster;
	char separator;
	struct column columns[MAX_COLUMNS];
	size_t column_count;
	const char *header; /* as it was written; NULL if there is none */
	bool gaudis;
	bool has_units;
	const char *last_cell; /* of the row before */
	double last_time;
	bool guessed_rounds;
};

static char separator_of(const char *line)
{
	if (strchr(line, ';'))
		return ';';
	if (strchr(line, '\t') && !strchr(line, ','))
		return '\t';
	return ',';
}

/* Ends the next cell in place, and takes its quotes off. *rest is NULL after the last. */
static char *take_cell(char **rest, char separator)
{
	char *cell = *rest + strspn(*rest, " "), *end = cell;

	if (*cell == '"') {
		char *closing = strchr(cell + 1, '"');

		while (closing && closing[1] == '"')
			closing = strchr(closing + 2, '"');
		if (closing) {
			*cell = *closing = ' ';
			end = closing;
		}
	}
	end = strchrnul(end, separator);
	*rest = *end ? end + 1 : NULL;
	*end = '\0';
	return trim(cell);
}

/* "memory.total [MiB]" */
static void parse_column(char *cell, struct column *column)
{
	char *unit = strchr(cell, '[');

	*column = (struct column){ 0 };
	if (unit) {
		*unit++ = '\0';
		*strchrnul(unit, ']') = '\0';
		text_copy(column->unit, sizeof(column->unit), unit);
	}
	text_copy(column->name, sizeof(column->name), trim(cell));
	if (*column->name && !strchr(column->name, ' '))
		column->meaning = meaning_of_column(column->name);
}

static bool is_header(const char *line)
{
	char copy[GLANCE];
	size_t known = 0, prose = 0;

	text_copy(copy, sizeof(copy), line);

	char separator = separator_of(copy);

	for (char *rest = copy; rest;) {
		struct column column;

		parse_column(take_cell(&rest, separator), &column);
		known += column.meaning != NULL;
		prose += strpbrk(column.name, " =:") != NULL;
	}
	return known > prose;
}

static bool is_value(const char *cell)
{
	double number;
	const char *unit = scan_decimal(cell, &number);

	return (unit && strlen(unit) <= 3) || text_after(cell, "[N") || text_after(cell, "GPU-") ||
	       text_after(cell, "HL-") || text_after(cell, "NVIDIA ") ||
	       text_after(cell, "Tesla ") || pci_address_parse(cell) != PCI_ADDRESS_NONE;
}

/* No cell has a colon and a space, or ends a sentence. */
static bool is_prose(const char *line)
{
	return is_chatter(line) || says_no_devices(line) || strstr(line, ": ") ||
	       strstr(line, ". ") || (*line && line[strlen(line) - 1] == '.');
}

bool csv_is_row(const char *line)
{
	char copy[GLANCE];

	text_copy(copy, sizeof(copy), line);

	char separator = separator_of(copy);

	for (char *rest = is_prose(line) ? NULL : copy; rest;)
		if (is_value(take_cell(&rest, separator)))
			return true;
	return false;
}

static size_t count_of(const char *text, char character)
{
	size_t count = 0;

	for (; *text; text++)
		count += *text == character;
	return count;
}

bool csv_opens(const char *line, const struct reader *reader)
{
	if (is_chatter(line))
		return false;
	if (is_header(line))
		return true;
	return reader->columns &&
	       (csv_is_row(line) || (!is_prose(line) && count_of(line, separator_of(line)) ==
								count_of(reader->columns, ',')));
}

static bool parse_columns(struct table *table, const char *list, char separator, size_t line)
{
	struct refusal *refusal = table->reader->refusal;
	char *copy = strdup(list), *rest = copy;
	const struct meaning *other_query = NULL;

	if (!copy)
		return refuse_no_memory(refusal);
	while (rest && table->column_count < MAX_COLUMNS) {
		struct column *column = &table->columns[table->column_count++];

		parse_column(take_cell(&rest, separator), column);
		table->gaudis |= column_is_gaudis(column->name);
		if (column->meaning && column->meaning->role == ROLE_OTHER_QUERY)
			other_query = column->meaning;
		if (!column->meaning && !table->header)
			warn_at(table->reader, 0,
				"'%s' in --columns is unknown, and is passed over", column->name);

		/* Newer tools add columns, but none with a space in its name. */
		if (table->header && strchr(column->name, ' '))
			warn_at(table->reader, line,
				"the column '%s' has been renamed, and is passed over",
				column->name);
	}

	bool too_many = rest;

	free(copy);
	if (too_many)
		return refuse(refusal, line, "more than %d columns, which is the limit",
			      MAX_COLUMNS);
	if (other_query && other_query->target == QUERY_PROCESSES)
		return refuse(refusal, line,
			      "this lists processes and not GPUs; save 'nvidia-smi -q -x' instead, "
			      "which lists both");
	return !other_query ||
	       refuse(refusal, line,
		      "this lists retired pages and not GPUs; save 'nvidia-smi -q -x' instead");
}

/* nvidia-smi prints no unit after a temperature, even where it does after the others. */
static bool takes_unit(const struct meaning *meaning)
{
	if (meaning->role != ROLE_READING && meaning->role != ROLE_FALLBACK)
		return false;

	enum accel_unit unit = accel_field_get_unit((enum accel_field)meaning->target);

	return unit != ACCEL_UNIT_CELSIUS && unit != ACCEL_UNIT_COUNT;
}

/* A last line may lack its newline, so only its last cell can show that it was cut. */
static bool looks_cut(const struct table *table, const struct readings *readings,
		      const struct meaning *meaning, const char *cell)
{
	const char *above = table->last_cell ? table->last_cell : "";
	double number;
	const char *unit = scan_decimal(cell, &number);

	if (!*cell)
		return *above || (meaning && meaning->role != ROLE_NONE);
	if (!meaning || absence_of(cell) != ACCEL_STATUS_FRESH)
		return false;
	if (meaning->role == ROLE_TEXT && meaning->target == TEXT_UUID)
		return strlen(cell) < strlen(above) && absence_of(above) == ACCEL_STATUS_FRESH;
	if (meaning->role == ROLE_TEXT && meaning->target == TEXT_DRIVER_VERSION)
		return strlen(cell) < strlen(above) && text_after(above, cell);
	if (meaning->role == ROLE_READING && meaning->target == ACCEL_FIELD_MEMORY_TOTAL &&
	    readings_have(readings, ACCEL_FIELD_MEMORY_USED) &&
	    readings->value[ACCEL_FIELD_MEMORY_USED] > readings->value[ACCEL_FIELD_MEMORY_TOTAL])
		return true;
	return table->has_units && takes_unit(meaning) && unit && !*unit;
}

static bool read_cell(struct table *table, struct report *report, const struct column *column,
		      char *cell)
{
	struct reader *reader = table->reader;
	double number = 0;

	if (!column->meaning)
		return true;
	if (is_rewritten_serial(column->meaning, cell)) {
		warn_at(reader, reader->line,
			"a spreadsheet has changed the serial number to '%.60s'; import %s as text",
			cell, column->name);
		return true;
	}

	/* Where commas do not part the cells, the point may be a thousands separator. */
	struct number_place place = { .line = reader->line,
				      .name = column->name,
				      .unit = column->unit,
				      .point_is_decimal = table->separator == ',' };

	if (!number_make_plain(cell, column->meaning, &place, reader->refusal))
		return false;
	if (report_take(report, column->meaning, cell, column->unit)) {
		const char *unit = takes_unit(column->meaning) ? scan_decimal(cell, &number) : NULL;

		table->has_units |= unit && *unit;
		return true;
	}
	if (takes_unit(column->meaning) && *column->unit &&
	    !convert_unit((enum accel_field)column->meaning->target, column->unit, &number) &&
	    meaning_is_essential(column->meaning))
		return refuse(reader->refusal, reader->line, "'%s' in the header is no unit of %s",
			      column->unit, column->name);
	if (meaning_is_essential(column->meaning))
		return refuse(reader->refusal, reader->line, "'%.60s' is no value of %s%s", cell,
			      column->name, table->header ? "" : "; check the order of --columns");
	warn_at(reader, reader->line, "'%.60s' is no value of %s", cell, column->name);
	return true;
}

/* The seconds since midnight in "2026/07/03 22:22:01.444", or -1. */
static double time_of_day(const char *stamp)
{
	const char *at = strchr(stamp, ':');
	double hours, minutes, seconds;

	if (!at || at - stamp < 2 || !scan_decimal(at - 2, &hours) ||
	    !(at = scan_decimal(at + 1, &minutes)) || *at != ':' || !scan_decimal(at + 1, &seconds))
		return -1;
	return (hours * 60 + minutes) * 60 + seconds;
}

/* In a log with nothing to tell its devices by, only the clock shows where they come again. */
static void follow_clock(struct table *table, const struct report *report)
{
	double now = time_of_day(report->text[TEXT_TIME]), before = table->last_time;

	table->last_time = now;
	if (report_has_identity(report) || now < 0 || before < 0 ||
	    (now >= before && now - before < PAUSE_BETWEEN_ROUNDS))
		return;
	roster_begin_round(&table->roster);
	if (!table->guessed_rounds)
		warn_at(table->reader, table->reader->line,
			"after this pause the rows are taken for the same devices again; query 'index' "
			"too, to be sure");
	table->guessed_rounds = true;
}

static bool is_identity(const struct meaning *meaning)
{
	if (meaning && meaning->role == ROLE_TEXT)
		return meaning->target == TEXT_UUID || meaning->target == TEXT_NAME;
	return meaning && (meaning->role == ROLE_DECIMAL || meaning->role == ROLE_ADDRESS);
}

/* People add a row of sums below the devices. The tools leave no cell empty. */
static bool is_summary(const struct table *table, char *const *cells)
{
	static const char *const words[] = { "Total", "Sum", "Average", "Mean" };
	size_t identities = 0, empty = 0;

	if (table->reader->unterminated && !*cells[table->column_count - 1])
		return false; /* it may be a device's row that was cut */
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(cells[0], words[i]))
			return true;
	for (size_t i = 0; i < table->column_count; i++) {
		identities += is_identity(table->columns[i].meaning);
		empty += is_identity(table->columns[i].meaning) && !*cells[i];
	}
	return table->roster.count && identities && empty == identities;
}

static bool read_row(struct table *table, char *line)
{
	struct reader *reader = table->reader;
	char *cells[MAX_COLUMNS];
	size_t count = 0, last = table->column_count - 1;
	struct report report;

	for (char *rest = line; rest; count++) {
		char *cell = take_cell(&rest, table->separator);

		if (count < MAX_COLUMNS)
			cells[count] = cell;
	}
	if (count != table->column_count)
		return refuse(reader->refusal, reader->line, "%zu value%s, but %s has %zu%s", count,
			      count == 1 ? "" : "s", table->header ? "the header" : "--columns",
			      table->column_count,
			      count <= last && reader->unterminated ? "; is the file cut short?"
								    : "");
	if (is_summary(table, cells)) {
		warn_at(reader, reader->line, "this row names no device, and is skipped");
		return true;
	}
	report_init(&report);
	for (size_t i = 0; i < count; i++)
		if (!read_cell(table, &report, &table->columns[i], cells[i]))
			return false;
	if (reader->unterminated &&
	    looks_cut(table, &report.readings, table->columns[last].meaning, cells[last]))
		return refuse(reader->refusal, reader->line, "the file is cut short, in %s",
			      table->columns[last].name);
	table->last_cell = cells[last];
	table->gaudis |=
		text_after(report.text[TEXT_NAME], "HL-") || strstr(report.text[TEXT_UUID], "-HL");
	follow_clock(table, &report);
	return roster_add(&table->roster, &report, reader->line);
}

static bool read_table(struct table *table)
{
	struct reader *reader = table->reader;
	char *line = take_line(reader);
	size_t first_line = reader->line;
	bool rightly_empty = table->roster.missing_count;

	table->separator = separator_of(line);
	table->header = is_header(line) ? line : NULL;
	table->last_time = -1;
	if (!(table->header ? parse_columns(table, line, table->separator, first_line)
			    : parse_columns(table, reader->columns, ',', 0)))
		return false;
	for (; line; line = take_line(reader)) {
		if (table->header && text_equal(line, table->header))
			roster_begin_round(&table->roster);
		else if (says_no_devices(line))
			rightly_empty = true;
		else if (line[strspn(line, BLANKS ",;\"")] && !is_chatter(line) &&
			 !read_row(table, line))
			return false;
	}
	if (!table->roster.count && !rightly_empty)
		return refuse(reader->refusal, first_line,
			      "no row follows the header; is the file cut short?");
	if (reader->format == FORMAT_UNKNOWN)
		reader->format = table->gaudis ? FORMAT_HL_SMI : FORMAT_NVIDIA_CSV;
	return roster_emit(&table->roster);
}

bool csv_read(struct reader *reader)
{
	struct table *table = calloc(1, sizeof(*table));

	if (!table)
		return refuse_no_memory(reader->refusal);
	table->reader = reader;
	roster_init(&table->roster, reader);

	bool done = read_table(table);

	roster_release(&table->roster);
	free(table);
	return done;
}
