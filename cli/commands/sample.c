/* SPDX-License-Identifier: MIT */
/* accelctl sample */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/csv.h"
#include "common/problems.h"
#include "common/ticker.h"
#include "health.h"
#include "sample_output.h"

struct sampler {
	const struct options *options;
	struct machine machine;
	struct columns columns;
	struct accel_query *query;
	struct beat beat;
	struct accel_sample *last;
	bool had_problems;
};

static void print_help(void)
{
	fputs("Usage: accelctl sample [--count N] [--interval SECONDS] [FLAGS]\n"
	      "\n"
	      "Shows what the accelerators are doing. See 'accelctl --help' for the other flags.\n"
	      "\n"
	      "  --count N            How many readings to take (default: 1), or 'forever'\n"
	      "  --interval SECONDS   The time from one reading to the next (default: 0.1)\n"
	      "\n"
	      "Fields, besides 'time' and those of 'list' (* is read only when named):\n",
	      stdout);
	for (enum accel_field field = 0; accel_field_name(field); field++)
		printf("  %s%s\n      %s\n", accel_field_name(field),
		       accel_field_get_tier(field) == ACCEL_TIER_ON_REQUEST ? " *" : "",
		       accel_field_get_description(field));
	fputs("\nExamples:\n"
	      "  accelctl sample --count forever --interval 1\n"
	      "  accelctl sample --json --devices 0\n"
	      "  accelctl sample --csv --count 60 --interval 1 --fields power_watts > power.csv\n",
	      stdout);
}

/* Readings alone would not say whose they are, so unless a property is named, some come first. */
static bool choose_columns(struct columns *columns, const struct options *options)
{
	static const char *const leaders[] = { [FORMAT_TABLE] = "index,name",
					       [FORMAT_JSON] = "index",
					       [FORMAT_CSV] = "time,index,id" };
	struct columns named = { 0 };

	if (options->fields && !columns_add(&named, options->fields, true))
		return false;
	if (!columns_have(&named, COLUMN_PROPERTY))
		columns_add(columns, leaders[options->format], true);
	if (options->fields)
		return columns_add(columns, options->fields, true);
	columns_add(columns, "pci,state", true);
	for (enum accel_field field = 0; accel_field_name(field); field++)
		if (accel_field_get_tier(field) == ACCEL_TIER_STANDARD)
			columns_add(columns, accel_field_name(field), true);
	return true;
}

static int build_query(struct sampler *sampler, struct accel_error **error)
{
	const struct options *options = sampler->options;
	bool fixed_columns = options->fields || options->format == FORMAT_CSV;

	sampler->query = must_have(accel_query_new());
	for (enum accel_field field = 0; fixed_columns && accel_field_name(field); field++)
		if (columns_have_field(&sampler->columns, field) &&
		    accel_query_add_field(sampler->query, field, error))
			return -1;
	return machine_narrow_query(&sampler->machine, sampler->query, error);
}

static struct accel_sample *take_next(struct sampler *sampler, struct accel_error **error)
{
	if (sampler->last) {
		beat_await(&sampler->beat);
		return accel_sample(sampler->machine.context, sampler->query, error);
	}

	struct accel_sample *first = accel_sample(sampler->machine.context, sampler->query, error);

	sampler->beat = beat_start(sampler->options->interval);
	if (!first || !accel_sample_has_seeded(first))
		return first;
	accel_sample_free(first);
	beat_await(&sampler->beat);
	return accel_sample(sampler->machine.context, sampler->query, error);
}

static void print_sample(const struct sampler *sampler, const struct accel_sample *sample)
{
	const struct options *options = sampler->options;
	const struct columns *named = options->fields ? &sampler->columns : NULL;
	struct rows rows =
		rows_collect(accel_sample_get_inventory(sample), sampler->machine.selection);

	if (options->format == FORMAT_JSON) {
		sample_print_json(sample, &rows, named);
	} else if (options->format == FORMAT_CSV) {
		if (!sampler->last)
			csv_print_header(&sampler->columns);
		for (size_t i = 0; i < rows.count; i++)
			if (rows_is_chosen(&rows, i))
				csv_print_row(&sampler->columns, rows.devices[i], sample);
	} else if (rows.count) {
		if (sampler->last)
			putchar('\n');
		sample_print_table(sample, &rows, named);
	} else if (!sampler->last) {
		machine_print_empty(&sampler->machine);
	}
	if (options->format != FORMAT_JSON)
		explain_health(&rows,
			       sampler->last ? accel_sample_get_inventory(sampler->last) : NULL);
	rows_free(&rows);
}

static enum exit_status sample_repeatedly(struct sampler *sampler)
{
	struct accel_error *error = NULL;

	if (build_query(sampler, &error))
		return fail_with(error);
	for (uint64_t taken = 0; taken < sampler->options->count; taken++) {
		struct accel_sample *sample = take_next(sampler, &error);

		if (!sample)
			return fail_with(error);
		print_sample(sampler, sample);

		bool written = output_is_sound();

		if (problems_are_told(sampler->options))
			problems_tell_new(PROBLEMS_OF(sample, sample),
					  PROBLEMS_OF(sample, sampler->last));
		sampler->had_problems |= accel_sample_get_problem_count(sample) > 0;
		accel_sample_free(sampler->last);
		sampler->last = sample;
		if (!written)
			return EXIT_UNMET;
	}
	return sampler->had_problems && sampler->options->strict ? EXIT_UNMET : EXIT_ANSWERED;
}

static enum exit_status run(const struct options *options)
{
	struct sampler sampler = { .options = options };

	if (!choose_columns(&sampler.columns, options))
		return EXIT_BAD_USAGE;

	enum exit_status status = machine_open(&sampler.machine, options);

	if (status == EXIT_ANSWERED)
		status = sample_repeatedly(&sampler);
	accel_sample_free(sampler.last);
	accel_query_free(sampler.query);
	machine_close(&sampler.machine);
	return status;
}

static const struct flag flags[] = { { "--count", true }, { "--interval", true }, { 0 } };

const struct command sample_command = { .name = "sample",
					.summary = "What they are doing",
					.run = run,
					.print_help = print_help,
					.flags = flags };
