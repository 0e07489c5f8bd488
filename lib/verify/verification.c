/* SPDX-License-Identifier: MIT */
/* The result of a verification. */
#include <string.h>

#include "verify/verifier.h"

void verification_add(struct accel_verification *verification, struct accel_comparison comparison)
{
	struct accel_comparison *all =
		array_make_room(verification->comparisons, verification->count, sizeof(*all));

	if (!all) {
		verification->out_of_memory = true;
		return;
	}
	verification->comparisons = all;
	comparison.sequence = verification->count;
	all[verification->count++] = comparison;
}

void verification_skip(struct accel_verification *verification, const struct accel_device *device,
		       const char *field, const char *reason)
{
	verification_add(verification,
			 (struct accel_comparison){ .verdict = ACCEL_VERDICT_NOT_COMPARED,
						    .device = device,
						    .field = field,
						    .ours = NO_VALUE,
						    .theirs = NO_VALUE,
						    .reason = reason });
}

void verification_add_problem(struct accel_verification *verification,
			      const struct accel_error *problem)
{
	struct error_device place = { .index = problem->device_index, .id = problem->device_id };

	if (!error_list_has(&verification->problems, problem->problem.message) &&
	    !error_list_add(&verification->problems, &problem->problem, problem->source, &place))
		verification->out_of_memory = true;
}

const char *verification_keep_text(struct accel_verification *verification, const char *text)
{
	struct name_list *texts = &verification->texts;

	if (!name_list_add(texts, text))
		return texts->names[texts->count - 1];
	verification->out_of_memory = true;
	return "";
}

static int compare_order(const void *left, const void *right)
{
	const struct accel_comparison *a = left, *b = right;
	size_t a_row = a->device ? a->device->row : SIZE_MAX;
	size_t b_row = b->device ? b->device->row : SIZE_MAX;

	if (a_row != b_row)
		return a_row < b_row ? -1 : 1;
	return a->sequence < b->sequence ? -1 : 1;
}

/* A memory size is both a key and a field. It counts once, and a difference in either shows. */
static bool merge_repeat(struct accel_comparison *all, size_t count,
			 const struct accel_comparison *next)
{
	for (size_t i = count; i-- && all[i].device == next->device;) {
		if (strcmp(all[i].field, next->field) != 0 ||
		    accel_field_from_name(next->field) < 0)
			continue;
		if (all[i].verdict == ACCEL_VERDICT_NOT_COMPARED ||
		    (all[i].verdict == ACCEL_VERDICT_AGREES &&
		     next->verdict == ACCEL_VERDICT_DIFFERS))
			all[i] = *next;
		return true;
	}
	return false;
}

void verification_sort(struct accel_verification *verification)
{
	struct accel_comparison *all = verification->comparisons;
	size_t kept = 0;

	if (!verification->count)
		return;
	qsort(all, verification->count, sizeof(*all), compare_order);
	for (size_t i = 0; i < verification->count; i++)
		if (!merge_repeat(all, kept, &all[i]))
			all[kept++] = all[i];
	verification->count = kept;
}

void accel_verification_free(struct accel_verification *verification)
{
	if (!verification)
		return;
	accel_inventory_free(verification->ours);
	accel_inventory_free(verification->theirs);
	error_list_clear(&verification->problems);
	name_list_free(&verification->texts);
	free(verification->comparisons);
	free(verification);
}

static size_t count_verdicts(const struct accel_verification *verification,
			     enum accel_verdict verdict)
{
	size_t count = 0;

	for (size_t i = 0; i < verification->count; i++)
		count += verification->comparisons[i].verdict == verdict;
	return count;
}

bool accel_verification_is_ok(const struct accel_verification *verification)
{
	return count_verdicts(verification, ACCEL_VERDICT_AGREES) &&
	       !count_verdicts(verification, ACCEL_VERDICT_DIFFERS);
}

size_t accel_verification_get_compared(const struct accel_verification *verification)
{
	return verification->count - count_verdicts(verification, ACCEL_VERDICT_NOT_COMPARED);
}

const struct accel_inventory *
accel_verification_get_inventory(const struct accel_verification *verification)
{
	return verification->ours;
}

const struct accel_comparison *
accel_verification_get_comparison(const struct accel_verification *verification, size_t index)
{
	return index < verification->count ? &verification->comparisons[index] : NULL;
}

const struct accel_error *
accel_verification_get_problem(const struct accel_verification *verification, size_t index)
{
	return index < verification->problems.count ? verification->problems.items[index] : NULL;
}

enum accel_verdict accel_comparison_get_verdict(const struct accel_comparison *comparison)
{
	return comparison->verdict;
}

const struct accel_device *accel_comparison_get_device(const struct accel_comparison *comparison)
{
	return comparison->device;
}

const char *accel_comparison_get_field(const struct accel_comparison *comparison)
{
	return comparison->field;
}

const char *accel_comparison_get_text(const struct accel_comparison *comparison,
				      enum accel_side side)
{
	return side == ACCEL_SIDE_OURS ? comparison->ours.text : comparison->theirs.text;
}

double accel_comparison_get_number(const struct accel_comparison *comparison, enum accel_side side)
{
	return side == ACCEL_SIDE_OURS ? comparison->ours.number : comparison->theirs.number;
}

double accel_comparison_get_tolerance(const struct accel_comparison *comparison)
{
	return comparison->tolerance;
}

const char *accel_comparison_get_reason(const struct accel_comparison *comparison)
{
	return comparison->reason;
}
