/* SPDX-License-Identifier: MIT */
/*
 * Branch and bound. For each minimum of a pair's score, from the highest, it looks for sets with no
 * pair below it. Items are taken in rising order, so of equal sets the first that is found has the
 * lowest.
 *
 * Real machines are full of symmetry. Items with the same scores and cost are equivalent, and are
 * only taken in order. Interchangeable classes of equivalent items are filled in order too.
 */

#include "pick/search.h"

#include <string.h>

#define NONE UINT16_MAX

typedef uint16_t item;

/* In halves, since a bound gives each end of a pair half of its score. */
struct score {
	int64_t total, cost;
};

struct search {
	const struct search_input *input;
	struct solution *best;
	bool best_is_first; /* of its equals; false while it is the greedy one */
	int32_t min_score;
	uint64_t steps;
	item *neighbours;	       /* each item's others, the closest first */
	item *levels;		       /* the candidates at each depth */
	item needs[MAX_CANDIDATES][2]; /* what must be taken for an item to be */
	item class_of[MAX_CANDIDATES]; /* the lowest item that is equivalent to it */
	item next_equivalent[MAX_CANDIDATES];
	int64_t gains[MAX_CANDIDATES]; /* its score with those taken */
	bool taken[MAX_CANDIDATES], open[MAX_CANDIDATES];
	struct score highest[MAX_CANDIDATES];
};

static int32_t pair_score(const struct search *search, size_t a, size_t b)
{
	return search->input->scores[a * search->input->count + b];
}

static bool exceeds(struct score a, struct score b)
{
	return a.total != b.total ? a.total > b.total : a.cost < b.cost;
}

int solution_compare(const struct solution *a, const struct solution *b)
{
	struct score x = { .total = a->total, .cost = a->cost },
		     y = { .total = b->total, .cost = b->cost };

	if (a->weakest != b->weakest)
		return a->weakest > b->weakest ? 1 : -1;
	return exceeds(x, y) - exceeds(y, x);
}

/* Whether two items have the same scores with everything outside these two classes. */
static bool are_equivalent(const struct search *search, size_t a, size_t b, bool as_classes)
{
	const struct search_input *input = search->input;

	if (input->required[a] || input->required[b] || input->costs[a] != input->costs[b])
		return false;
	for (size_t other = 0; other < input->count; other++) {
		size_t owner = as_classes ? search->class_of[other] : other;

		if (owner != a && owner != b &&
		    pair_score(search, a, other) != pair_score(search, b, other))
			return false;
	}
	return true;
}

/* The earlier must have the lower item at every place, or preferring it could raise the answer. */
static bool are_interchangeable(const struct search *search, size_t earlier, size_t later)
{
	size_t a = earlier, b = later;

	for (; a != NONE && b != NONE && a < b;
	     a = search->next_equivalent[a], b = search->next_equivalent[b])
		continue;
	return a == NONE && b == NONE &&
	       pair_score(search, earlier, search->next_equivalent[earlier]) ==
		       pair_score(search, later, search->next_equivalent[later]) &&
	       are_equivalent(search, earlier, later, true);
}

static void find_symmetry(struct search *search)
{
	size_t count = search->input->count;

	for (size_t i = 0; i < count; i++) {
		search->class_of[i] = (item)i;
		search->next_equivalent[i] = search->needs[i][0] = search->needs[i][1] = NONE;
		for (size_t earlier = i; earlier--;) {
			if (search->next_equivalent[earlier] != NONE ||
			    !are_equivalent(search, earlier, i, false))
				continue;
			search->class_of[i] = search->class_of[earlier];
			search->next_equivalent[earlier] = (item)i;
			search->needs[i][0] = (item)earlier;
			break;
		}
	}
	for (size_t later = 0; later < count; later++) {
		for (size_t earlier = later; search->class_of[later] == later &&
					     search->next_equivalent[later] != NONE && earlier--;) {
			if (search->class_of[earlier] != earlier ||
			    !are_interchangeable(search, earlier, later))
				continue;
			for (size_t a = earlier, b = later; a != NONE;
			     a = search->next_equivalent[a], b = search->next_equivalent[b])
				search->needs[b][1] = (item)a;
			break;
		}
	}
}

static void sort_neighbours(struct search *search)
{
	size_t count = search->input->count;

	for (size_t i = 0; i < count; i++) {
		item *row = search->neighbours + i * count;
		size_t filled = 0;

		/* There are few different scores, so a pass for each is quicker than a sort. */
		for (int32_t level = INT32_MAX, next; filled + 1 < count; level = next) {
			next = -1;
			for (size_t other = 0; other < count; other++) {
				int32_t found = other == i ? -1 : pair_score(search, i, other);

				if (found == level)
					row[filled++] = (item)other;
				else if (found < level && found > next)
					next = found;
			}
		}
	}
}

static void set_taken(struct search *search, size_t which, bool taken)
{
	const int32_t *row = search->input->scores + which * search->input->count;

	search->taken[which] = taken;
	for (size_t i = 0; i < search->input->count; i++)
		search->gains[i] += taken ? row[i] : -row[i];
	search->steps += search->input->count;
}

static void save_best(struct search *search, struct score score)
{
	struct solution *best = search->best;
	size_t count = search->input->count;

	memcpy(best->chosen, search->taken, count);
	best->total = score.total / 2;
	best->cost = score.cost;
	best->weakest = INT32_MAX;
	for (size_t a = 0; a < count; a++)
		for (size_t b = 0; search->taken[a] && b < a; b++)
			if (search->taken[b] && pair_score(search, a, b) < best->weakest)
				best->weakest = pair_score(search, a, b);
}

static struct score with_item(const struct search *search, struct score score, size_t which)
{
	return (struct score){ .total = score.total + 2 * search->gains[which],
			       .cost = score.cost + search->input->costs[which] };
}

static bool could_win(const struct search *search, struct score bound)
{
	struct score best = { .total = 2 * search->best->total, .cost = search->best->cost };

	if (search->best->weakest < search->min_score)
		return true;
	return search->best_is_first ? exceeds(bound, best) : !exceeds(best, bound);
}

/*
 * The most that an item could add, with this many more open ones. False if too few reach the
 * minimum score.
 */
static bool upper_bound(struct search *search, size_t which, size_t partners,
			struct score *item_bound)
{
	const item *row = search->neighbours + which * search->input->count;
	const int32_t *scores = search->input->scores + which * search->input->count;
	size_t i = 0;

	*item_bound = with_item(search, (struct score){ 0 }, which);
	for (; partners && i + 1 < search->input->count && scores[row[i]] >= search->min_score;
	     i++) {
		partners -= search->open[row[i]];
		item_bound->total += search->open[row[i]] ? scores[row[i]] : 0;
	}
	search->steps += i + 1;
	return !partners;
}

/* Drops the candidates whose needs can no longer be met, and says whether the rest could win. */
static bool can_improve(struct search *search, item *candidates, size_t *count, size_t missing,
			struct score bound)
{
	size_t kept = 0, ranked = 0;

	for (size_t i = 0; i < *count; i++) {
		const item *needs = search->needs[candidates[i]];

		if ((needs[0] == NONE || search->taken[needs[0]] || search->open[needs[0]]) &&
		    (needs[1] == NONE || search->taken[needs[1]] || search->open[needs[1]]))
			search->open[candidates[kept++] = candidates[i]] = true;
	}
	*count = kept;
	for (size_t i = 0; kept >= missing && i < kept; i++) {
		struct score item_bound;
		size_t at = ranked < missing ? ranked : missing - 1;

		if (!upper_bound(search, candidates[i], missing - 1, &item_bound) ||
		    (ranked == missing && !exceeds(item_bound, search->highest[at])))
			continue;
		for (ranked += ranked < missing; at && exceeds(item_bound, search->highest[at - 1]);
		     at--)
			search->highest[at] = search->highest[at - 1];
		search->highest[at] = item_bound;
	}
	for (size_t i = 0; i < kept; i++)
		search->open[candidates[i]] = false;
	for (size_t i = 0; i < ranked; i++)
		bound = (struct score){ .total = bound.total + search->highest[i].total,
					.cost = bound.cost + search->highest[i].cost };
	return ranked == missing && could_win(search, bound);
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each item that is wanted */
static void descend(struct search *search, item *candidates, size_t count, size_t missing,
		    struct score score)
{
	item *next = search->levels + missing * search->input->count;

	if (!missing && could_win(search, score)) {
		save_best(search, score);
		search->best_is_first = true;
	}
	while (missing && search->steps < search->input->max_steps &&
	       can_improve(search, candidates, &count, missing, score)) {
		size_t first = *candidates++, left = 0;
		struct score grown = with_item(search, score, first);

		count--;
		for (size_t i = 0; i < count; i++)
			if (pair_score(search, first, candidates[i]) >= search->min_score)
				next[left++] = candidates[i];
		set_taken(search, first, true);
		descend(search, next, left, missing - 1, grown);
		set_taken(search, first, false);
	}
}

/* A set to beat, and the answer if the steps run out before a better is found. */
static void start_greedily(struct search *search, size_t missing, struct score score)
{
	size_t count = search->input->count;
	int32_t weakest[MAX_CANDIDATES];

	for (size_t i = 0; i < count; i++) {
		weakest[i] = INT32_MAX;
		for (size_t other = 0; other < count; other++)
			if (search->taken[other] && pair_score(search, i, other) < weakest[i])
				weakest[i] = pair_score(search, i, other);
	}
	for (; missing; missing--) {
		size_t pick = NONE;

		for (size_t i = 0; i < count; i++)
			if (!search->taken[i] && (pick == NONE || weakest[i] > weakest[pick] ||
						  (weakest[i] == weakest[pick] &&
						   search->gains[i] > search->gains[pick])))
				pick = i;
		score = with_item(search, score, pick);
		set_taken(search, pick, true);
		for (size_t i = 0; i < count; i++)
			if (pair_score(search, i, pick) < weakest[i])
				weakest[i] = pair_score(search, i, pick);
	}
	save_best(search, score);
	for (size_t i = 0; i < count; i++)
		if (search->taken[i] && !search->input->required[i])
			set_taken(search, i, false);
}

/* The highest score below this one that the required items' own pairs allow. */
static int32_t next_min_score(struct search *search, int32_t below)
{
	int32_t highest = -1, ceiling = INT32_MAX;

	for (size_t a = 0; a < search->input->count; a++) {
		for (size_t b = 0; b < a; b++) {
			int32_t found = pair_score(search, a, b);

			if (found < below && found > highest)
				highest = found;
			if (search->taken[a] && search->taken[b] && found < ceiling)
				ceiling = found;
		}
	}
	search->steps += search->input->count * search->input->count / 2;
	return highest < ceiling ? highest : ceiling;
}

static void explore(struct search *search)
{
	const struct search_input *input = search->input;
	struct score score = { 0 };
	size_t missing = input->wanted;

	for (size_t i = 0; i < input->count; i++) {
		if (input->required[i]) {
			score = with_item(search, score, i);
			set_taken(search, i, true);
			missing--;
		}
	}
	start_greedily(search, missing, score);
	search->min_score = input->wanted > 1 ? next_min_score(search, INT32_MAX) : INT32_MAX;
	for (; search->steps < input->max_steps;
	     search->min_score = next_min_score(search, search->min_score)) {
		size_t count = 0;

		for (size_t i = 0; i < input->count; i++) {
			bool fits = !input->required[i];

			for (size_t other = 0;
			     fits && missing < input->wanted && other < input->count; other++)
				fits = !input->required[other] ||
				       pair_score(search, i, other) >= search->min_score;
			if (fits)
				search->levels[count++] = (item)i;
		}
		descend(search, search->levels, count, missing, score);
		if (search->best->weakest >= search->min_score)
			break;
	}
	search->best->optimal = search->steps < input->max_steps;
}

bool search_best(const struct search_input *input, struct solution *best)
{
	struct search *search = calloc(1, sizeof(*search));
	item *storage =
		malloc((input->count + input->wanted + 1) * input->count * sizeof(*storage));

	if (search && storage) {
		memset(best, 0, sizeof(*best));
		search->input = input;
		search->best = best;
		search->neighbours = storage;
		search->levels = storage + input->count * input->count;
		find_symmetry(search);
		sort_neighbours(search);
		explore(search);
	}

	bool done = search && storage;

	free(search);
	free(storage);
	return done;
}
