/* SPDX-License-Identifier: MIT */
/* accelctl ps */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "beat.h"
#include "csv.h"
#include "json.h"
#include "table.h"
#include "units.h"

/* In the order of describe(). */
static const char *const keys[] = {
	"pid",	     "device", "partition", "device_id",    "name",
	"user",	     "job",    "container", "pod",	    "cgroup",
	"command",   "local",  "compute",   "memory_bytes", "utilization_percent",
	"estimated",
};

struct watch {
	const struct machine *machine;
	const struct options *options;
	const char *fields[MOST_COLUMNS];
	size_t field_count;
	struct accel_query *query;
	struct beat beat;
	struct accel_processes *last;
};

static void print_help(void)
{
	fputs("Usage: accelctl ps [--count N] [--interval SECONDS] [FLAGS]\n"
	      "\n"
	      "Shows which processes use each accelerator, whose they are, and how much they use.\n"
	      "See 'accelctl --help' for the other flags.\n"
	      "\n"
	      "  --count N            How many readings to take (default: 1), or 'forever'\n"
	      "  --interval SECONDS   The time that a rate covers (default: 0.1)\n"
	      "\n",
	      stdout);

	char *names = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		text_join(&names, i % 7 ? " " : "\n  ", keys[i]);
	printf("Fields:\n  %s\n"
	       "\n"
	       "Examples:\n"
	       "  accelctl ps\n"
	       "  accelctl ps --json --devices 0,1\n"
	       "  accelctl ps --csv --fields pid,job,memory_bytes\n",
	       names);
	free(names);
}

static bool choose_fields(struct watch *watch, const char *list)
{
	for (const char *at = list; at; at = strchr(at, ','), at += at != NULL) {
		size_t length = strcspn(at, ","), found = 0;
		bool all = length == strlen("all") && !strncmp(at, "all", length);

		for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
			bool is_new = true;

			if (!all &&
			    (strlen(keys[i]) != length || strncmp(keys[i], at, length) != 0))
				continue;
			for (size_t k = 0; k < watch->field_count; k++)
				is_new &= watch->fields[k] != keys[i];
			if (is_new)
				watch->fields[watch->field_count++] = keys[i];
			found++;
		}
		if (!found) {
			complain("ps has no field '%.*s'; see 'accelctl ps --help'", (int)length,
				 at);
			return false;
		}
	}
	return true;
}

static const struct accel_device *whole_of(const struct accel_device *device)
{
	return accel_device_get_parent(device) ? accel_device_get_parent(device) : device;
}

/* One that is known only to hold a whole device may be on any of its partitions. */
static bool is_wanted(const struct watch *watch, const struct accel_device *device)
{
	const struct accel_device *chosen;

	for (size_t i = 0; (chosen = accel_selection_get_device(watch->machine->selection, i)); i++)
		if (!strcmp(accel_device_get_id(whole_of(chosen)),
			    accel_device_get_id(whole_of(device))) &&
		    (chosen == whole_of(chosen) || device == whole_of(device) ||
		     accel_device_get_index(chosen) == accel_device_get_index(device)))
			return true;
	return !watch->options->devices;
}

/* The next that --devices lets through, or NULL. */
static const struct accel_process *next_process(const struct watch *watch,
						const struct accel_processes *list, size_t *index)
{
	const struct accel_process *process;

	do
		process = accel_processes_get(list, (*index)++);
	while (process && !is_wanted(watch, accel_process_get_device(process)));
	return process;
}

static const char *find_gap(const struct watch *watch, const struct accel_processes *list)
{
	const struct accel_device *device;

	if (!list || !watch->options->devices)
		return list ? accel_processes_get_partial_reason(list, NULL) : NULL;
	for (size_t i = 0; (device = accel_selection_get_device(watch->machine->selection, i)); i++)
		if (accel_processes_get_partial_reason(list, device))
			return accel_processes_get_partial_reason(list, device);
	return NULL;
}

static json_t *describe(const struct watch *watch, const struct accel_process *process)
{
	const struct accel_device *device = accel_process_get_device(process);
	double utilization = accel_process_get_utilization(process);
	json_t *values[ARRAY_SIZE(keys)] = {
		json_integer(accel_process_get_pid(process)),
		integer_or_null((int64_t)accel_device_get_index(whole_of(device))),
		integer_or_null(
			device == whole_of(device) ? -1 : (int64_t)accel_device_get_index(device)),
		json_string(accel_device_get_id(device)),
		string_or_null(accel_process_get_name(process)),
		string_or_null(accel_process_get_user(process)),
		string_or_null(accel_process_get_job(process)),
		string_or_null(accel_process_get_container(process)),
		string_or_null(accel_process_get_pod(process)),
		string_or_null(accel_process_get_cgroup(process)),
		string_or_null(accel_process_get_command(process)),
		json_boolean(accel_process_is_local(process)),
		json_boolean(accel_process_is_compute(process)),
		integer_or_null(accel_process_get_memory(process)),
		/* Rounded down, so that the shares still add up to no more than the whole. */
		isnan(utilization) ? json_null()
				   : json_real((double)(int64_t)(utilization * 100 + 1e-6) / 100),
		json_boolean(accel_process_is_estimated(process)),
	};
	json_t *object = json_object();

	for (size_t field = 0; field < watch->field_count; field++)
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
			if (keys[i] == watch->fields[field])
				put(object, keys[i], json_incref(values[i]));
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		json_decref(values[i]);
	return object;
}

static void print_json(const struct watch *watch, const struct accel_processes *list)
{
	json_t *document = document_new(accel_processes_get_inventory(list));
	json_t *processes = put(document, "processes", json_array());
	const struct accel_process *process;

	for (size_t i = 0; (process = next_process(watch, list, &i));)
		append(processes, describe(watch, process));
	put(document, "partial", json_boolean(find_gap(watch, list)));
	put(document, "partial_reason", string_or_null(find_gap(watch, list)));

	json_t *problems = put(document, "problems", json_array());

	for (size_t i = 0; accel_processes_get_problem(list, i); i++)
		append(problems, problem_to_json(accel_processes_get_problem(list, i)));
	document_print(document, watch->options->count > 1);
}

/* NULL for null. */
static char *text_of_value(const json_t *value)
{
	if (json_is_string(value))
		return text_of("%s", json_string_value(value));
	if (json_is_boolean(value))
		return text_of("%s", json_is_true(value) ? "true" : "false");
	return json_is_null(value) ? NULL : text_of("%.15g", json_number_value(value));
}

static void print_csv(const struct watch *watch, const struct accel_processes *list)
{
	const struct accel_process *process;

	for (size_t i = 0; !watch->last && i < watch->field_count; i++)
		printf("%s%c", watch->fields[i], i + 1 < watch->field_count ? ',' : '\n');
	for (size_t i = 0; (process = next_process(watch, list, &i));) {
		json_t *object = describe(watch, process);

		for (size_t field = 0; field < watch->field_count; field++) {
			const json_t *value = json_object_get(object, watch->fields[field]);
			char *text = text_of_value(value);

			/* Readers skip a line with nothing on it. */
			if (text)
				csv_print_cell(text, json_is_number(value));
			else if (watch->field_count == 1)
				fputs("\"\"", stdout);
			putchar(field + 1 < watch->field_count ? ',' : '\n');
			free(text);
		}
		json_decref(object);
	}
}

/* Ids are cut as their own tools cut them. */
static char *cut_or_null(const char *text, int length)
{
	return text ? text_of("%.*s", text[strspn(text, "0123456789abcdef-")] ? -1 : length, text)
		    : NULL;
}

static void add_overview_columns(struct table *table)
{
	table_add_column(table, "DEVICE", false, 0);
	table_add_column(table, "PID", true, 0);
	table_add_column(table, "USER", false, 1);
	table_add_column(table, "TYPE", false, 5);
	table_add_column(table, "MEMORY", true, 0);
	table_add_column(table, "UTIL", true, 0);
	table_add_column(table, "JOB", false, 2);
	table_add_column(table, "POD", false, 3);
	table_add_column(table, "CONTAINER", false, 4);
	table_add_column(table, "COMMAND", false, 0);
}

static void add_overview(struct table *table, const struct accel_process *process)
{
	const struct accel_device *device = accel_process_get_device(process);
	const char *command = accel_process_get_command(process);
	int64_t memory = accel_process_get_memory(process);
	double utilization = accel_process_get_utilization(process);
	enum tone tone = accel_process_is_local(process) ? TONE_PLAIN : TONE_DIM;
	size_t index = accel_device_get_index(whole_of(device));

	if (!command)
		command = accel_process_is_local(process) ? accel_process_get_name(process)
							  : "(another PID namespace, or ended)";
	table_add_cell(table,
		       device == whole_of(device)
			       ? text_of("%zu", index)
			       : text_of("%zu.%zu", index, accel_device_get_index(device)),
		       tone);
	table_add_cell(table, text_of("%d", accel_process_get_pid(process)), tone);
	table_add_cell(table, cut_or_null(accel_process_get_user(process), -1), tone);
	table_add_cell(table,
		       text_of("%s", accel_process_is_compute(process) ? "compute" : "other"),
		       tone);
	table_add_cell(table, memory < 0 ? NULL : human_value(ACCEL_UNIT_BYTES, (double)memory),
		       tone);
	table_add_cell(table,
		       isnan(utilization)
			       ? NULL
			       : text_of("%s%.0f%%", accel_process_is_estimated(process) ? "~" : "",
					 utilization),
		       tone);
	table_add_cell(table, cut_or_null(accel_process_get_job(process), -1), tone);
	table_add_cell(table, cut_or_null(accel_process_get_pod(process), 8), tone);
	table_add_cell(table, cut_or_null(accel_process_get_container(process), 12), tone);
	table_add_cell(table, cut_or_null(command, -1), tone);
}

static void print_table(const struct watch *watch, const struct accel_processes *list)
{
	const struct accel_process *process;
	struct table table = { 0 };

	if (!watch->options->fields)
		add_overview_columns(&table);
	for (size_t i = 0; watch->options->fields && i < watch->field_count; i++)
		table_add_column(&table, watch->fields[i],
				 strstr(watch->fields[i], "pid") ||
					 strstr(watch->fields[i], "_bytes") ||
					 strstr(watch->fields[i], "_percent"),
				 0);
	for (size_t i = 0; (process = next_process(watch, list, &i));) {
		json_t *object = watch->options->fields ? describe(watch, process) : NULL;

		if (!object)
			add_overview(&table, process);
		for (size_t field = 0; object && field < watch->field_count; field++)
			table_add_cell(&table,
				       text_of_value(json_object_get(object, watch->fields[field])),
				       TONE_PLAIN);
		json_decref(object);
	}
	if (watch->last)
		putchar('\n');
	if (table.cell_count)
		table_print(&table);
	else if (!accel_inventory_get_device_count(accel_processes_get_inventory(list)))
		machine_print_empty(watch->machine);
	else
		printf("No process %s %s.\n", find_gap(watch, list) ? "was found on" : "is using",
		       watch->options->devices ? "those devices" : "an accelerator");
}

static bool had_problem(const struct accel_processes *list, const struct accel_error *problem)
{
	for (size_t i = 0; list && accel_processes_get_problem(list, i); i++)
		if (!strcmp(accel_error_get_message(accel_processes_get_problem(list, i)),
			    accel_error_get_message(problem)))
			return true;
	return false;
}

/* What lasts is told once. */
static void report(const struct watch *watch, const struct accel_processes *list)
{
	bool is_json = watch->options->format == FORMAT_JSON;
	const struct accel_error *problem;

	if (!is_json && find_gap(watch, list) && !find_gap(watch, watch->last))
		complain("the list may be partial: %s", find_gap(watch, list));
	for (size_t i = 0; (problem = accel_processes_get_problem(list, i)); i++)
		if ((!is_json || watch->options->strict) && !had_problem(watch->last, problem))
			complain_of_problem(problem);
}

/* The least of samples notices devices that come, go or wake, and moves a capture on. */
static struct accel_processes *read_anew(struct watch *watch, bool samples,
					 struct accel_error **error)
{
	struct accel_context *context = watch->machine->context;
	struct accel_sample *sample = samples ? accel_sample(context, watch->query, error) : NULL;

	if (samples && !sample)
		return NULL;
	accel_sample_free(sample);
	return accel_processes_read(context, error);
}

static struct accel_processes *take_next(struct watch *watch, struct accel_error **error)
{
	if (!watch->last) {
		struct accel_processes *first =
			read_anew(watch,
				  accel_inventory_get_machine_kind(watch->machine->inventory) ==
					  ACCEL_MACHINE_CAPTURE,
				  error);

		watch->beat = beat_start(watch->options->interval);
		if (!first || !accel_processes_has_seeded(first))
			return first;
		accel_processes_free(first);
	}
	beat_await(&watch->beat);
	return read_anew(watch, true, error);
}

static enum exit_status list_repeatedly(struct watch *watch)
{
	static void (*const printers[])(const struct watch *, const struct accel_processes *) = {
		[FORMAT_TABLE] = print_table, [FORMAT_JSON] = print_json, [FORMAT_CSV] = print_csv
	};
	struct accel_error *error = NULL;
	bool had_problems = false;

	if (accel_query_add_field(watch->query, ACCEL_FIELD_MEMORY_TOTAL, &error))
		return fail_with(error);
	for (uint64_t taken = 0; taken < watch->options->count; taken++) {
		struct accel_processes *list = take_next(watch, &error);

		if (!list)
			return fail_with(error);
		printers[watch->options->format](watch, list);

		bool written = output_is_sound();

		report(watch, list);
		had_problems |= accel_processes_get_problem(list, 0) != NULL;
		accel_processes_free(watch->last);
		watch->last = list;
		if (!written)
			return EXIT_UNMET;
	}
	return had_problems && watch->options->strict ? EXIT_UNMET : EXIT_ANSWERED;
}

static enum exit_status run(const struct options *options)
{
	struct machine machine;
	struct watch watch = { .machine = &machine, .options = options };

	if (!choose_fields(&watch, options->fields ? options->fields : "all"))
		return EXIT_BAD_USAGE;

	enum exit_status status = machine_open(&machine, options);

	watch.query = must_have(accel_query_new());
	if (status == EXIT_ANSWERED)
		status = list_repeatedly(&watch);
	accel_processes_free(watch.last);
	accel_query_free(watch.query);
	machine_close(&machine);
	return status;
}

static const struct flag flags[] = { { "--count", true }, { "--interval", true }, { 0 } };

const struct command ps_command = { .name = "ps",
				    .summary = "Who is using them",
				    .run = run,
				    .print_help = print_help,
				    .flags = flags };
