/* SPDX-License-Identifier: MIT */
/* For each shape, median microseconds of CPU: of the slowest N, and of scoring the pairs alone. */
#include <stdio.h>
#include <time.h>

#include "unit/shapes.h"

#define MAX_COUNT 72
#define ROUNDS 21

static int32_t scores[MAX_COUNT * MAX_COUNT];
static int64_t costs[MAX_COUNT];
static const bool required[MAX_COUNT];

static double microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare_times(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* With nothing wanted, only the scores are laid out. */
static double median_time(shape_fn *shape, size_t count, size_t wanted)
{
	struct solution best = { .optimal = true };
	double times[ROUNDS];

	for (size_t round = 0; round < ROUNDS; round++) {
		double start = microseconds();

		lay_out(shape, count, scores, costs);
		if (wanted && !(search_best(&(struct search_input){ .count = count,
								    .wanted = wanted,
								    .scores = scores,
								    .costs = costs,
								    .required = required,
								    .max_steps = MAX_SEARCH_STEPS },
					    &best) &&
				best.optimal))
			exit(EXIT_FAILURE);
		times[round] = microseconds() - start;
	}
	qsort(times, ROUNDS, sizeof(*times), compare_times);
	return times[ROUNDS / 2];
}

int main(void)
{
	static const struct {
		const char *name;
		shape_fn *shape;
		size_t count;
	} machines[] = { { .name = "PCIe-tree", .shape = pcie_tree, .count = 16 },
			 { .name = "torus", .shape = torus, .count = 16 },
			 { .name = "cube-meshes", .shape = cube_meshes, .count = 16 },
			 { .name = "bridged-pairs", .shape = bridged_pairs, .count = 16 },
			 { .name = "switched", .shape = switched, .count = 16 },
			 { .name = "switched", .shape = switched, .count = 72 },
			 { .name = "partitions", .shape = cpx_partitions, .count = 64 } };

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++) {
		double slowest = 0;

		for (size_t wanted = 1; wanted <= machines[i].count; wanted++) {
			double time = median_time(machines[i].shape, machines[i].count, wanted);

			slowest = time > slowest ? time : slowest;
		}
		printf("%s %zu %.1f %.2f\n", machines[i].name, machines[i].count, slowest,
		       median_time(machines[i].shape, machines[i].count, 0));
	}
	return 0;
}
