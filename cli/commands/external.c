/* SPDX-License-Identifier: MIT */
/* The commands that are programs of their own, so that the others never pay for their libraries. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/message.h"
#include "common/options.h"
#include "common/text.h"
#include "serve/flags.h"
#include "top/flags.h"

/* It is installed beside this program, and takes the same command line. */
static enum exit_status exec_subcommand(const struct options *options)
{
	char own[PATH_MAX] = "";
	const char *slash =
		readlink("/proc/self/exe", own, sizeof(own) - 1) > 0 ? strrchr(own, '/') : NULL;
	char *program = text_format("%.*saccelctl-%s", slash ? (int)(slash + 1 - own) : 0, own,
				    options->command->name);

	execvp(program, options->all);
	print_error("cannot run '%s': %s; it may have been left out of this build", program,
		    strerror(errno));
	free(program);
	return EXIT_FAILED;
}

static const struct flag top_flags[] = { TOP_FLAGS, { 0 } }, serve_flags[] = { SERVE_FLAGS, { 0 } };

const struct command top_command = { .name = "top",
				     .summary = "Watch them on a live screen",
				     .run = exec_subcommand,
				     .flags = top_flags };
const struct command serve_command = { .name = "serve",
				       .summary = "Serve metrics to Prometheus",
				       .run = exec_subcommand,
				       .flags = serve_flags };
