/* SPDX-License-Identifier: MIT */
/*
 * Branch and bound. For each floor on a pair's score, from the highest, it looks for sets with no
 * pair below it. Items are taken in rising order, so of equal sets the first that is found has the
 * lowest.
 *
 * Real machines are full of symmetry. Items that nothing tells apart are twins, and are only ever
 * taken in order; whole families of twins that could trade places are filled in order too.
 */
#include "pick/search.h"

#include <string.h>

#define NONE UINT16_MAX

typedef uint16_t item;

/* In halves, since a bound gives each end of a pair half of its score. */
struct worth {
	int64_t total, cost;
};

struct search {
	const struct puzzle *puzzle;
	struct solution *best;
	bool best_is_first; /* of its equals; false while it is the greedy one */
	int32_t floor;
	uint64_t work;
	item *neighbours;	       /* each item's others, the closest first */
	item *levels;		       /* the candidates at each depth */
	item needs[MAX_CANDIDATES][2]; /* what must be taken for an item to be */
	item family[MAX_CANDIDATES];   /* its lowest twin */
	item next_twin[MAX_CANDIDATES];
	int64_t gains[MAX_CANDIDATES]; /* its score with those taken */
	bool taken[MAX_CANDIDATES], open[MAX_CANDIDATES];
	struct worth highest[MAX_CANDIDATES];
};

static int32_t score(const struct search *search, size_t a, size_t b)
{
	return search->puzzle->scores[a * search->puzzle->count + b];
}

static bool exceeds(struct worth a, struct worth b)
{
	return a.total != b.total ? a.total > b.total : a.cost < b.cost;
}

int solution_compare(const struct solution *a, const struct solution *b)
{
	struct worth x = { a->total, a->cost }, y = { b->total, b->cost };

	if (a->weakest != b->weakest)
		return a->weakest > b->weakest ? 1 : -1;
	return exceeds(x, y) - exceeds(y, x);
}

/* Whether two items look the same to everything outside these two families. */
static bool look_alike(const struct search *search, size_t a, size_t b, bool as_families)
{
	const struct puzzle *puzzle = search->puzzle;

	if (puzzle->required[a] || puzzle->required[b] || puzzle->costs[a] != puzzle->costs[b])
		return false;
	for (size_t other = 0; other < puzzle->count; other++) {
		size_t owner = as_families ? search->family[other] : other;

		if (owner != a && owner != b && score(search, a, other) != score(search, b, other))
			return false;
	}
	return true;
}

/* The earlier must have the lower item at every place, or preferring it could raise the answer. */
static bool may_trade_places(const struct search *search, size_t earlier, size_t later)
{
	size_t a = earlier, b = later;

	for (; a != NONE && b != NONE && a < b; a = search->next_twin[a], b = search->next_twin[b])
		continue;
	return a == NONE && b == NONE &&
	       score(search, earlier, search->next_twin[earlier]) ==
		       score(search, later, search->next_twin[later]) &&
	       look_alike(search, earlier, later, true);
}

static void find_symmetry(struct search *search)
{
	size_t count = search->puzzle->count;

	for (size_t i = 0; i < count; i++) {
		search->family[i] = (item)i;
		search->next_twin[i] = search->needs[i][0] = search->needs[i][1] = NONE;
		for (size_t earlier = i; earlier--;) {
			if (search->next_twin[earlier] != NONE ||
			    !look_alike(search, earlier, i, false))
				continue;
			search->family[i] = search->family[earlier];
			search->next_twin[earlier] = (item)i;
			search->needs[i][0] = (item)earlier;
			break;
		}
	}
	for (size_t later = 0; later < count; later++) {
		for (size_t earlier = later; search->family[later] == later &&
					     search->next_twin[later] != NONE && earlier--;) {
			if (search->family[earlier] != earlier ||
			    !may_trade_places(search, earlier, later))
				continue;
			for (size_t a = earlier, b = later; a != NONE;
			     a = search->next_twin[a], b = search->next_twin[b])
				search->needs[b][1] = (item)a;
			break;
		}
	}
}

static void sort_neighbours(struct search *search)
{
	size_t count = search->puzzle->count;

	for (size_t i = 0; i < count; i++) {
		item *row = search->neighbours + i * count;
		size_t filled = 0;

		/* There are few different scores, so a pass for each is quicker than a sort. */
		for (int32_t level = INT32_MAX, next; filled + 1 < count; level = next) {
			next = -1;
			for (size_t other = 0; other < count; other++) {
				int32_t found = other == i ? -1 : score(search, i, other);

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
	const int32_t *row = search->puzzle->scores + which * search->puzzle->count;

	search->taken[which] = taken;
	for (size_t i = 0; i < search->puzzle->count; i++)
		search->gains[i] += taken ? row[i] : -row[i];
	search->work += search->puzzle->count;
}

static void offer(struct search *search, struct worth worth)
{
	struct solution *best = search->best;
	size_t count = search->puzzle->count;

	memcpy(best->chosen, search->taken, count);
	best->total = worth.total / 2;
	best->cost = worth.cost;
	best->weakest = INT32_MAX;
	for (size_t a = 0; a < count; a++)
		for (size_t b = 0; search->taken[a] && b < a; b++)
			if (search->taken[b] && score(search, a, b) < best->weakest)
				best->weakest = score(search, a, b);
}

static struct worth with_item(const struct search *search, struct worth worth, size_t which)
{
	return (struct worth){ worth.total + 2 * search->gains[which],
			       worth.cost + search->puzzle->costs[which] };
}

static bool could_win(const struct search *search, struct worth bound)
{
	struct worth best = { 2 * search->best->total, search->best->cost };

	if (search->best->weakest < search->floor)
		return true;
	return search->best_is_first ? exceeds(bound, best) : !exceeds(best, bound);
}

/* The most that an item could add, with this many more open ones. False if too few suit it. */
static bool promise_of(struct search *search, size_t which, size_t partners, struct worth *promise)
{
	const item *row = search->neighbours + which * search->puzzle->count;
	const int32_t *scores = search->puzzle->scores + which * search->puzzle->count;
	size_t i = 0;

	*promise = with_item(search, (struct worth){ 0, 0 }, which);
	for (; partners && i + 1 < search->puzzle->count && scores[row[i]] >= search->floor; i++) {
		partners -= search->open[row[i]];
		promise->total += search->open[row[i]] ? scores[row[i]] : 0;
	}
	search->work += i + 1;
	return !partners;
}

/* Drops the candidates whose needs can no longer be met, and says whether the rest could win. */
static bool is_promising(struct search *search, item *candidates, size_t *count, size_t missing,
			 struct worth bound)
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
		struct worth promise;
		size_t at = ranked < missing ? ranked : missing - 1;

		if (!promise_of(search, candidates[i], missing - 1, &promise) ||
		    (ranked == missing && !exceeds(promise, search->highest[at])))
			continue;
		for (ranked += ranked < missing; at && exceeds(promise, search->highest[at - 1]);
		     at--)
			search->highest[at] = search->highest[at - 1];
		search->highest[at] = promise;
	}
	for (size_t i = 0; i < kept; i++)
		search->open[candidates[i]] = false;
	for (size_t i = 0; i < ranked; i++)
		bound = (struct worth){ bound.total + search->highest[i].total,
					bound.cost + search->highest[i].cost };
	return ranked == missing && could_win(search, bound);
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each item that is wanted */
static void descend(struct search *search, item *candidates, size_t count, size_t missing,
		    struct worth worth)
{
	item *next = search->levels + missing * search->puzzle->count;

	if (!missing && could_win(search, worth)) {
		offer(search, worth);
		search->best_is_first = true;
	}
	while (missing && search->work < search->puzzle->work_limit &&
	       is_promising(search, candidates, &count, missing, worth)) {
		size_t first = *candidates++, left = 0;
		struct worth grown = with_item(search, worth, first);

		count--;
		for (size_t i = 0; i < count; i++)
			if (score(search, first, candidates[i]) >= search->floor)
				next[left++] = candidates[i];
		set_taken(search, first, true);
		descend(search, next, left, missing - 1, grown);
		set_taken(search, first, false);
	}
}

/* A set to beat, and the answer if the work runs out before a better is found. */
static void start_greedily(struct search *search, size_t missing, struct worth worth)
{
	size_t count = search->puzzle->count;
	int32_t weakest[MAX_CANDIDATES];

	for (size_t i = 0; i < count; i++) {
		weakest[i] = INT32_MAX;
		for (size_t other = 0; other < count; other++)
			if (search->taken[other] && score(search, i, other) < weakest[i])
				weakest[i] = score(search, i, other);
	}
	for (; missing; missing--) {
		size_t pick = NONE;

		for (size_t i = 0; i < count; i++)
			if (!search->taken[i] && (pick == NONE || weakest[i] > weakest[pick] ||
						  (weakest[i] == weakest[pick] &&
						   search->gains[i] > search->gains[pick])))
				pick = i;
		worth = with_item(search, worth, pick);
		set_taken(search, pick, true);
		for (size_t i = 0; i < count; i++)
			weakest[i] = score(search, i, pick) < weakest[i] ? score(search, i, pick)
									 : weakest[i];
	}
	offer(search, worth);
	for (size_t i = 0; i < count; i++)
		if (search->taken[i] && !search->puzzle->required[i])
			set_taken(search, i, false);
}

/* The highest score below this one that the required items' own pairs allow. */
static int32_t next_floor(struct search *search, int32_t below)
{
	int32_t highest = -1, ceiling = INT32_MAX;

	for (size_t a = 0; a < search->puzzle->count; a++) {
		for (size_t b = 0; b < a; b++) {
			int32_t found = score(search, a, b);

			highest = found < below && found > highest ? found : highest;
			ceiling = search->taken[a] && search->taken[b] && found < ceiling ? found
											  : ceiling;
		}
	}
	search->work += search->puzzle->count * search->puzzle->count / 2;
	return highest < ceiling ? highest : ceiling;
}

static void explore(struct search *search)
{
	const struct puzzle *puzzle = search->puzzle;
	struct worth worth = { 0, 0 };
	size_t missing = puzzle->wanted;

	for (size_t i = 0; i < puzzle->count; i++) {
		if (puzzle->required[i]) {
			worth = with_item(search, worth, i);
			set_taken(search, i, true);
			missing--;
		}
	}
	start_greedily(search, missing, worth);
	search->floor = puzzle->wanted > 1 ? next_floor(search, INT32_MAX) : INT32_MAX;
	for (; search->work < puzzle->work_limit;
	     search->floor = next_floor(search, search->floor)) {
		size_t count = 0;

		for (size_t i = 0; i < puzzle->count; i++) {
			bool suits = !puzzle->required[i];

			for (size_t other = 0;
			     suits && missing < puzzle->wanted && other < puzzle->count; other++)
				suits = !puzzle->required[other] ||
					score(search, i, other) >= search->floor;
			if (suits)
				search->levels[count++] = (item)i;
		}
		descend(search, search->levels, count, missing, worth);
		if (search->best->weakest >= search->floor)
			break;
	}
	search->best->optimal = search->work < puzzle->work_limit;
}

bool search_best(const struct puzzle *puzzle, struct solution *best)
{
	struct search *search = calloc(1, sizeof(*search));
	item *room = malloc((puzzle->count + puzzle->wanted + 1) * puzzle->count * sizeof(*room));

	if (search && room) {
		memset(best, 0, sizeof(*best));
		search->puzzle = puzzle;
		search->best = best;
		search->neighbours = room;
		search->levels = room + puzzle->count * puzzle->count;
		find_symmetry(search);
		sort_neighbours(search);
		explore(search);
	}

	bool done = search && room;

	free(search);
	free(room);
	return done;
}
