/* SPDX-License-Identifier: MIT */
/*
 * Job accounting: runs a command, and says what some devices did meanwhile.
 * <accelctl/job.h> adds leases and clocks to this.
 */
#include <accelctl/accelctl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ; /* NOLINT(readability-redundant-declaration) */

static struct accel_account *begin(struct accel_context *context, const char *devices,
				   struct accel_error **error)
{
	struct accel_inventory *inventory = accel_list(context, error);
	struct accel_selection *selection =
		inventory ? accel_inventory_select(inventory, devices, error) : NULL;
	struct accel_account *account =
		selection ? accel_account_begin(context, selection, error) : NULL;

	accel_selection_free(selection);
	accel_inventory_free(inventory);
	return account;
}

static void report(const struct accel_account *account)
{
	const struct accel_tab *tab;

	/* A statistic that could not be measured is NaN. */
	for (size_t i = 0; (tab = accel_account_get_tab(account, i)); i++)
		printf("%s: %.0f J, %.0f%% busy\n", accel_tab_get_id(tab),
		       accel_tab_get_figure(tab, ACCEL_FIGURE_ENERGY),
		       accel_tab_get_figure(tab, ACCEL_FIGURE_UTILIZATION_MEAN));
	printf("%.0f J in %.1f s\n", accel_account_get_energy(account),
	       accel_account_get_seconds(account));
}

static int run(char **command, struct accel_account *account)
{
	pid_t child, ended;
	int status = 0, failure = posix_spawnp(&child, command[0], NULL, NULL, command, environ);

	if (failure) {
		fprintf(stderr, "%s: %s\n", command[0], strerror(failure));
		return 1;
	}

	/* Wait for this child and no other, since the library's workers are children too. */
	do {
		nanosleep(&(struct timespec){ .tv_nsec = 100000000 }, NULL);
		ended = waitpid(child, &status, WNOHANG);

		/* Means and peaks need regular updates. The next one covers one that fails. */
		accel_account_update(account, NULL);
	} while (!ended);
	report(account);
	return ended == child && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

int main(int argc, char **argv)
{
	if (argc < 3) {
		fprintf(stderr, "Usage: account DEVICES COMMAND...\n");
		return 2;
	}

	struct accel_error *error = NULL;
	struct accel_context *context = accel_open(NULL, &error);
	struct accel_account *account = context ? begin(context, argv[1], &error) : NULL;
	int status = account ? run(argv + 2, account) : 1;

	if (!account)
		fprintf(stderr, "%s\n", accel_error_get_message(error));
	accel_error_free(error);
	accel_account_free(account);
	accel_close(context);
	return status;
}
