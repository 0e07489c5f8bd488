/* SPDX-License-Identifier: MIT */
/* From candidates to a choice: a search for each vendor, and the best of those. */
#include <inttypes.h>
#include <string.h>

#include "model/link.h"
#include "model/text.h"
#include "plan/candidates.h"
#include "plan/choice.h"
#include "plan/search.h"

/* Two partitions of one device are closer than any link makes two devices. */
#define SAME_DEVICE_SCORE (100 * (MOST_LINKS + 1))

struct accel_choice {
	struct accel_topology *topology;
	struct accel_selection *selection;
	struct accel_processes *processes;
	bool optimal;
	struct description reasons;
};

/* The candidates of one search, and its outcome. */
struct team {
	const struct candidate *members[MOST_CANDIDATES];
	size_t count;
	int64_t ranks; /* their sum over those that any answer holds */
	struct solution solution;
};

struct picker {
	const struct accel_request *request;
	const struct accel_topology *topology;
	struct candidates all;
	struct team best, trial;
	size_t largest_team;
	bool optimal;
};

static int32_t score_between(const struct accel_topology *topology, const struct accel_device *a,
			     const struct accel_device *b)
{
	size_t x = device_whole(a)->index, y = device_whole(b)->index;
	int there = accel_link_get_score(topology_link(topology, x, y)),
	    back = accel_link_get_score(topology_link(topology, y, x));

	return a == b ? 0 : x == y ? SAME_DEVICE_SCORE : there < back ? there : back;
}

static bool may_join(const struct picker *picker, const struct candidate *leader,
		     const struct candidate *other)
{
	return (picker->request->flags & ACCEL_REQUEST_ANY_VENDORS) ||
	       text_equal(accel_device_get_vendor(leader->device),
			  accel_device_get_vendor(other->device));
}

/* Takes the lowest ranks until there are enough. Returns the last of them, which is open to choice.
 */
static int form_team(struct picker *picker, const struct candidate *leader)
{
	struct team *team = &picker->trial;
	const struct candidate *each, *end = picker->all.items + picker->all.count;
	int rank = -2;

	team->count = 0;
	for (int next = -1; team->count < picker->request->count && next > rank;) {
		rank = next;
		team->count = 0;
		for (each = picker->all.items; each < end; each++) {
			if (each->objection || !may_join(picker, leader, each))
				continue;
			if (each->rank <= rank)
				team->members[team->count++] = each;
			else if (next == rank || each->rank < next)
				next = each->rank;
		}
	}
	return rank;
}

static bool solve(struct picker *picker, int open_rank)
{
	struct team *team = &picker->trial;
	int32_t *scores = calloc(team->count * team->count + 1, sizeof(*scores));
	int64_t costs[MOST_CANDIDATES] = { 0 };
	bool required[MOST_CANDIDATES];

	team->ranks = open_rank * (int64_t)picker->request->count;
	for (size_t a = 0; scores && a < team->count; a++) {
		const struct candidate *member = team->members[a];

		required[a] = member->rank < open_rank || member->included;
		team->ranks += member->rank - open_rank;
		for (size_t b = 0; b < team->count; b++)
			scores[a * team->count + b] = score_between(
				picker->topology, member->device, team->members[b]->device);
		for (size_t i = 0; i < picker->all.count; i++)
			if (!picker->all.items[i].objection)
				costs[a] += score_between(picker->topology, member->device,
							  picker->all.items[i].device);
	}

	bool solved =
		scores && search_best(&(struct puzzle){ team->count, picker->request->count, scores,
							costs, required, SEARCH_WORK_LIMIT },
				      &team->solution);

	free(scores);
	return solved;
}

static const struct candidate *first_chosen(const struct team *team)
{
	size_t i = 0;

	while (!team->solution.chosen[i])
		i++;
	return team->members[i];
}

static bool beats(const struct team *a, const struct team *b)
{
	if (!b->count || a->ranks != b->ranks)
		return !b->count || a->ranks < b->ranks;

	int order = solution_compare(&a->solution, &b->solution);

	return order ? order > 0 : first_chosen(a) < first_chosen(b);
}

/* The first of each vendor leads its team, if that would hold all that must be included. */
static bool leads_a_team(const struct picker *picker, const struct candidate *leader)
{
	for (const struct candidate *other = picker->all.items;
	     other < picker->all.items + picker->all.count; other++)
		if (may_join(picker, leader, other) ? other < leader && !other->objection
						    : other->included)
			return false;
	return !leader->objection;
}

static bool search_teams(struct picker *picker)
{
	picker->optimal = true;
	for (size_t i = 0; i < picker->all.count; i++) {
		if (!leads_a_team(picker, &picker->all.items[i]))
			continue;

		int open_rank = form_team(picker, &picker->all.items[i]);

		if (picker->trial.count > picker->largest_team)
			picker->largest_team = picker->trial.count;
		if (picker->trial.count < picker->request->count)
			continue;
		if (!solve(picker, open_rank))
			return false;
		picker->optimal &= picker->trial.solution.optimal;
		if (beats(&picker->trial, &picker->best))
			picker->best = picker->trial;
	}
	return true;
}

/* Appends the devices that share this candidate's objection, and that. False if an earlier one did.
 */
static bool put_objection(struct buffer *out, const struct candidates *all, size_t first,
			  const char *lead)
{
	const char *objection = all->items[first].objection;

	for (size_t i = 0; objection && i < first; i++)
		if (text_equal(all->items[i].objection, objection))
			return false;
	for (size_t i = first; objection && i < all->count; i++) {
		if (!text_equal(all->items[i].objection, objection))
			continue;
		buffer_printf(out, "%s", i == first ? lead : ",");
		put_label(out, all->items[i].device);
	}
	if (objection)
		buffer_printf(out, ": %s", objection);
	return objection;
}

static int refuse(struct buffer *message, enum accel_error_code code, struct accel_error **error)
{
	if (message->failed)
		error_set_no_memory(error);
	else
		error_set_from(error,
			       &(struct problem){ code, NO_NATIVE_CODE, "pick", message->data },
			       ORIGIN_NONE, NULL);
	buffer_release(message);
	return -1;
}

static int check_request(const struct picker *picker, struct accel_error **error)
{
	const struct candidate *leader = NULL;
	struct buffer message = { 0 };
	size_t included = 0;

	if (picker->all.count > MOST_CANDIDATES)
		return error_set(error, ACCEL_ERROR_UNMET,
				 "there are more candidates than the limit of %d; name fewer",
				 MOST_CANDIDATES);
	for (const struct candidate *each = picker->all.items;
	     each < picker->all.items + picker->all.count; each++) {
		if (!each->included)
			continue;
		included++;
		leader = leader ? leader : each;
		if (!each->objection && may_join(picker, leader, each))
			continue;
		buffer_printf(&message, "cannot include ");
		put_label(&message, each->device);
		buffer_printf(
			&message, ": %s",
			each->objection
				? each->objection
				: "its vendor is not that of the others, and mixing was not asked for");
		return refuse(&message, ACCEL_ERROR_UNMET, error);
	}
	if (included > picker->request->count)
		return error_set(error, ACCEL_ERROR_UNMET,
				 "cannot include %zu devices in a set of %zu", included,
				 picker->request->count);
	return 0;
}

static int explain_shortage(const struct picker *picker, struct accel_error **error)
{
	struct buffer message = { 0 };
	size_t eligible = 0;

	for (size_t i = 0; i < picker->all.count; i++)
		eligible += !picker->all.items[i].objection;
	buffer_printf(&message, "cannot pick %zu device%s: ", picker->request->count,
		      picker->request->count == 1 ? "" : "s");
	if (eligible > picker->largest_team)
		buffer_printf(
			&message,
			"an answer is of one vendor unless mixing is asked for, and the most of one is %zu",
			picker->largest_team);
	else if (eligible == picker->all.count)
		buffer_printf(&message,
			      picker->request->candidates ? "only %zu were named"
							  : "the machine has %zu",
			      eligible);
	else
		buffer_printf(&message, "%zu qualif%s", eligible, eligible == 1 ? "ies" : "y");
	for (size_t i = 0; i < picker->all.count; i++)
		put_objection(&message, &picker->all, i, "; ");
	return refuse(&message, ACCEL_ERROR_UNMET, error);
}

static bool add_reason(struct accel_choice *choice, struct buffer *line)
{
	bool stored = !line->failed &&
		      (!line->size || description_add(&choice->reasons,
						      &(struct attribute){ .text = line->data }));

	buffer_release(line);
	return stored;
}

static void put_weakest_pair(struct buffer *out, const struct accel_choice *choice, int32_t weakest)
{
	const struct accel_selection *chosen = choice->selection;

	for (size_t pair = 0; pair < chosen->count * chosen->count && !out->size; pair++) {
		const struct accel_device *a = chosen->devices[pair / chosen->count],
					  *b = chosen->devices[pair % chosen->count];

		if (a == b || score_between(choice->topology, a, b) != weakest)
			continue;
		buffer_printf(out, "The weakest pair is ");
		put_label(out, a);
		buffer_printf(out, " and ");
		put_label(out, b);
		if (weakest == SAME_DEVICE_SCORE)
			buffer_printf(out, ", on one device");
		else
			buffer_printf(out, ", over %s (score %d)",
				      accel_link_get_label(
					      accel_topology_get_link(choice->topology, a, b)),
				      weakest);
	}
}

static bool explain_choice(const struct picker *picker, struct accel_choice *choice)
{
	const struct team *team = &picker->best;
	struct buffer line = { 0 };
	bool stored = true;

	put_weakest_pair(&line, choice, team->solution.weakest);
	if (line.size)
		buffer_printf(&line, ", and all pairs score %" PRId64 ".", team->solution.total);
	stored &= add_reason(choice, &line);
	if (!choice->optimal)
		buffer_printf(
			&line,
			"The search among %zu candidates reached its limit, so a better set may exist.",
			team->count);
	else if (team->count == picker->request->count)
		buffer_printf(&line, "These were the only candidates of the first rank.");
	else
		buffer_printf(
			&line,
			"No set among %zu candidates is better; of equals, this leaves the rest best linked, then has the lowest indexes.",
			team->count);
	stored &= add_reason(choice, &line);
	for (size_t i = 0, member = 0; i < picker->all.count; i++) {
		bool is_member =
			member < team->count && team->members[member] == &picker->all.items[i];

		member += is_member;
		if (is_member || picker->all.items[i].objection)
			continue;
		buffer_printf(&line, line.size ? "," : "Passed over ");
		put_label(&line, picker->all.items[i].device);
	}
	if (line.size)
		buffer_printf(
			&line,
			": of another vendor, or ranked lower as integrated, in use or farther away.");
	stored &= add_reason(choice, &line);
	for (size_t i = 0; i < picker->all.count; i++) {
		if (put_objection(&line, &picker->all, i, "Left out "))
			buffer_printf(&line, ".");
		stored &= add_reason(choice, &line);
	}
	return stored;
}

static int choose(struct picker *picker, struct accel_choice *choice, struct accel_context *context,
		  struct accel_error **error)
{
	picker->topology = choice->topology = topology_of_latest(context, error);
	if (!choice->topology ||
	    candidates_find(&picker->all, context, choice->topology, picker->request, error) ||
	    check_request(picker, error))
		return -1;
	choice->selection = selection_new(choice->topology->inventory);
	if (!choice->selection || !search_teams(picker))
		return error_set_no_memory(error);
	if (!picker->best.count)
		return explain_shortage(picker, error);
	for (size_t i = 0; i < picker->best.count; i++)
		if (picker->best.solution.chosen[i])
			selection_add(choice->selection, picker->best.members[i]->device);
	choice->optimal = picker->optimal;
	return explain_choice(picker, choice) ? 0 : error_set_no_memory(error);
}

struct accel_choice *accel_pick(struct accel_context *context, const struct accel_request *request,
				struct accel_error **error)
{
	struct accel_choice *choice = calloc(1, sizeof(*choice));
	struct picker *picker = calloc(1, sizeof(*picker));
	int result = -1;

	if (!choice || !picker) {
		error_set_no_memory(error);
	} else if (!request->count) {
		error_set(error, ACCEL_ERROR_INVALID, "a request must be for at least one device");
	} else {
		picker->request = request;
		result = choose(picker, choice, context, error);
		choice->processes = picker->all.processes;
		free(picker->all.items);
	}
	free(picker);
	if (!result)
		return choice;
	accel_choice_free(choice);
	return NULL;
}

void accel_choice_free(struct accel_choice *choice)
{
	if (!choice)
		return;
	accel_topology_free(choice->topology);
	accel_processes_free(choice->processes);
	accel_selection_free(choice->selection);
	description_clear(&choice->reasons);
	free(choice);
}

const struct accel_selection *accel_choice_get_selection(const struct accel_choice *choice)
{
	return choice->selection;
}

const struct accel_topology *accel_choice_get_topology(const struct accel_choice *choice)
{
	return choice->topology;
}

bool accel_choice_is_optimal(const struct accel_choice *choice)
{
	return choice->optimal;
}

const char *accel_choice_get_reason(const struct accel_choice *choice, size_t index)
{
	return index < choice->reasons.count ? choice->reasons.items[index].text : NULL;
}

const struct accel_processes *choice_processes(const struct accel_choice *choice)
{
	return choice->processes;
}
