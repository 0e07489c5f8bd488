/* SPDX-License-Identifier: MIT */
/*
 * Prints the microseconds that a repeated sample of $ACCELCTL_MACHINE takes, and that a bare
 * pread() of the same files takes. Those files are the ones that the first sample left open.
 */
#include <accelctl/accelctl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define BATCHES 101
#define BATCH_SIZE 200
#define MAX_FILES 256

static double now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare(const void *left, const void *right)
{
	return (*(const double *)left > *(const double *)right) -
	       (*(const double *)left < *(const double *)right);
}

static double median(double times[BATCHES])
{
	qsort(times, BATCHES, sizeof(*times), compare);
	return times[BATCHES / 2] / BATCH_SIZE;
}

static int copy_open_files(int *files)
{
	int count = 0;
	struct stat status;

	for (int fd = STDERR_FILENO + 1; fd < MAX_FILES; fd++)
		if (!fstat(fd, &status) && S_ISREG(status.st_mode))
			files[count++] = fd;
	for (int i = 0; i < count; i++)
		files[i] = dup(files[i]);
	return count;
}

int main(void)
{
	struct accel_context *context = accel_open(NULL, NULL);
	double ours[BATCHES], bare[BATCHES];
	int files[MAX_FILES];
	char bytes[4096];

	if (!context)
		return 1;
	accel_sample_free(accel_sample(context, NULL, NULL));

	int count = copy_open_files(files);

	for (int batch = 0; batch < BATCHES; batch++) {
		double start = now_us();

		for (int i = 0; i < BATCH_SIZE; i++)
			accel_sample_free(accel_sample(context, NULL, NULL));
		ours[batch] = now_us() - start;
		start = now_us();
		for (int i = 0; i < BATCH_SIZE * count; i++)
			if (pread(files[i % count], bytes, sizeof(bytes), 0) < 0)
				return 1;
		bare[batch] = now_us() - start;
	}
	printf("%f %f %d\n", median(ours), median(bare), count);
	accel_close(context);
	return !count;
}
