/* SPDX-License-Identifier: MIT */
/* The table of commands, and the help that lists them. */
#include <stdio.h>

#include "common/program.h"

/* clang-format off */
#define COMMANDS(X) \
	X(list) X(sample) X(ps) X(top) X(topo) X(visible) X(pick) X(export) \
	X(run) X(job) X(clocks) X(serve) X(doctor) X(verify) X(capture)
/* clang-format on */

#define DECLARE(name) extern const struct command name##_command;
#define POINT_TO(name) &name##_command,

COMMANDS(DECLARE)

static const struct command *const commands[] = { COMMANDS(POINT_TO) NULL };

static void print_help(void)
{
	fputs("Usage: accelctl [COMMAND] [FLAGS]\n"
	      "\n"
	      "Finds, maps, watches, assigns and tunes every GPU and AI accelerator in a machine.\n"
	      "\n"
	      "Commands, each with its own --help:\n",
	      stdout);
	for (size_t i = 0; commands[i]; i++)
		printf("  %-9s%s\n", commands[i]->name, commands[i]->summary);
	fputs("\n"
	      "Flags:\n"
	      "  --devices LIST      Only these: by index (0), partition (1.2), id, UUID prefix,\n"
	      "                      PCI address or alias (nvml:1, cuda:0)\n"
	      "  --fields LIST       Only these fields, or 'all'; see 'accelctl COMMAND --help'\n"
	      "  --json, --csv       Output for programs; the default is a table\n"
	      "  --machine PATH      Describe another machine: a capture, a vendor tool's saved\n"
	      "                      output, a fake_gpus.conf, a directory with sys/, proc/ and\n"
	      "                      dev/, - for standard input, or demo:h100, demo:mi300x,\n"
	      "                      demo:workstation or demo:sick\n"
	      "  --machine-format F  Its format, if its content does not tell\n"
	      "  --columns LIST      The query columns of a saved CSV that has no header\n"
	      "  --sources LIST      auto (the default), or any of kernel, nvml, cuda, level-zero\n"
	      "                      and tools\n"
	      "  --timeout SECONDS   The deadline for each answer from a driver, library or tool\n"
	      "                      (default: 5, and 60 for a library's start or a tool)\n"
	      "  --isolation WHAT    What runs in a worker process: all, libraries or none\n"
	      "  --strict            Exit 1 if there is any problem\n"
	      "  --verbose           Say on standard error what the sources do\n"
	      "  --help, --version\n"
	      "\n"
	      "Examples:\n"
	      "  accelctl\n"
	      "  accelctl list --json\n"
	      "  accelctl sample --machine demo:h100 --count 10 --interval 1\n"
	      "  accelctl sample --csv --devices 0,1 --fields power_watts,temperature_celsius\n"
	      "\n"
	      "Exit status: 0 for an answer, 1 if the request cannot be met, 2 for bad usage or\n"
	      "unreadable input.\n",
	      stdout);
}

int main(int argc, char **argv)
{

	static const struct program program = { .commands = commands, .print_help = print_help };

	return program_main(&program, argc, argv);
}
