/* SPDX-License-Identifier: MIT */
#include "command.h"

#include <stdio.h>

const struct key_help top_keys[] = {
	{ .keys = "1-5, Tab", .meaning = "Overview, graphs, processes, topology, details" },
	{ .keys = "Arrows, < >", .meaning = "Choose or scroll; also PgUp, PgDn, Home and End" },
	{ .keys = "Enter, Esc", .meaning = "The device's details; back" },
	{ .keys = "/", .meaning = "Filter processes by PID, user, job or command" },
	{ .keys = "s, r", .meaning = "Sort them by the next column; reverse the order" },
	{ .keys = "k", .meaning = "Send the chosen one a signal, after asking" },
	{ .keys = "m, g", .meaning = "The next metric to graph; many devices as tiles or a list" },
	{ .keys = "p, +, -", .meaning = "Pause or resume; read more or less often" },
	{ .keys = "?, q", .meaning = "Help; quit" },
	{ 0 },
};

static void print_keys(void)
{
	puts("Keys:");
	for (const struct key_help *key = top_keys; key->keys; key++)
		printf("  %-*s%s\n", KEY_WIDTH, key->keys, key->meaning);
}

static const struct flag flags[] = {
	{ .name = "--interval",
	  .value = "SECONDS",
	  .help = "The time between readings (default: 1)" },
	{ 0 },
};

const struct command top_command = {
	.name = "top",
	.summary = "Watch devices and processes on a live screen",
	.usage = WORDS("[--interval SECONDS] [FLAGS]"),
	.description = "Shows the accelerators and their processes on a live screen.",
	.details = "The keys '1' to '5' open the overview, graphs, processes, topology and "
		   "details; '?' lists the other keys, and 'q' quits. It is the program "
		   "'accelctl-top', which a build may leave out.",
	.examples = WORDS("accelctl top", "accelctl top --devices 0,1 --interval 0.5",
			  "accelctl top --machine demo:h100"),
	.flags = { flags },
	.print_more_help = print_keys,
};
