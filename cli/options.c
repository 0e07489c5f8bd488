/* SPDX-License-Identifier: MIT */
/* The command line. Flags may come before or after the command. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

#define LONGEST_SECONDS 86400

static const struct command *const commands[] = { &list_command, &sample_command };

void options_print_help(void)
{
	fputs("Usage: accelctl [COMMAND] [FLAGS]\n"
	      "\n"
	      "Finds and reads every GPU and AI accelerator in a machine.\n"
	      "\n"
	      "Commands:\n"
	      "  list     What accelerators there are (the default)\n"
	      "  sample   What they are doing\n"
	      "\n"
	      "Flags:\n"
	      "  --devices LIST      Only these: by index (0), partition (1.2), id, UUID prefix,\n"
	      "                      PCI address or alias (nvml:1, cuda:0)\n"
	      "  --fields LIST       Only these fields, or 'all'; see 'accelctl COMMAND --help'\n"
	      "  --json, --csv       Output for programs; the default is a table\n"
	      "  --machine DIR       Describe the machine whose sys/, proc/ and dev/ are in DIR\n"
	      "  --sources LIST      auto (the default), or any of kernel, nvml, cuda, level-zero\n"
	      "  --timeout SECONDS   The deadline for each answer from a driver or library\n"
	      "                      (default: 5, and 60 for a library's start)\n"
	      "  --isolation WHAT    What runs in a worker process: all, libraries or none\n"
	      "  --strict            Exit 1 if there is any problem\n"
	      "  --verbose           Say on standard error what the sources do\n"
	      "  --help, --version\n"
	      "\n"
	      "Examples:\n"
	      "  accelctl\n"
	      "  accelctl list --json\n"
	      "  accelctl sample --count 10 --interval 1\n"
	      "  accelctl sample --csv --devices 0,1 --fields power_watts,temperature_celsius\n"
	      "\n"
	      "Exit status: 0 for an answer, 1 if the request cannot be met, 2 for bad usage.\n",
	      stdout);
}

static bool parse_seconds(const char *flag, const char *text, bool may_be_zero, double *seconds)
{
	char *end;

	*seconds = strtod(text, &end);
	if (end != text && !*end && !text[strspn(text, "0123456789.e-")] &&
	    *seconds <= LONGEST_SECONDS && (may_be_zero ? *seconds >= 0 : *seconds > 0))
		return true;
	complain("%s takes seconds, %s 0 and at most %d, not '%s'", flag,
		 may_be_zero ? "at least" : "above", LONGEST_SECONDS, text);
	return false;
}

static bool parse_count(const char *text, uint64_t *count)
{
	errno = 0;
	*count = strcmp(text, "forever") ? strtoull(text, NULL, 10) : COUNT_FOREVER;
	if (*count && !errno && (!text[strspn(text, "0123456789")] || !strcmp(text, "forever")))
		return true;
	complain("--count takes a whole number from 1, or 'forever', not '%s'", text);
	return false;
}

static bool parse_isolation(const char *text, int *isolation)
{
	static const char *const names[] = {
		[ACCEL_ISOLATE_LIBRARIES] = "libraries",
		[ACCEL_ISOLATE_ALL] = "all",
		[ACCEL_ISOLATE_NONE] = "none",
	};

	for (*isolation = 0; (size_t)*isolation < ARRAY_SIZE(names); ++*isolation)
		if (!strcmp(names[*isolation], text))
			return true;
	complain("--isolation takes all, libraries or none, not '%s'", text);
	return false;
}

static bool set_format(struct options *options, enum format format)
{
	if (options->format != FORMAT_TABLE && options->format != format) {
		complain("--json and --csv exclude each other");
		return false;
	}
	options->format = format;
	return true;
}

static bool set_command(struct options *options, const char *word)
{
	if (options->command) {
		complain("'%s' takes no argument such as '%s'; see 'accelctl --help'",
			 options->command->name, word);
		return false;
	}
	if (!strcmp(word, "help"))
		return options->help = true;
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(commands[i]->name, word))
			options->command = commands[i];
	if (!options->command)
		complain("there is no command '%s'; see 'accelctl --help'", word);
	return options->command;
}

/* The values as they were typed. */
struct words {
	const char *timeout, *interval, *count, *isolation;
	bool json, csv;
};

/* Not getopt_long(): it accepts abbreviations, which each new flag could break. */
static bool take_flag(struct options *options, struct words *words, char ***next)
{
	const struct {
		const char *name;
		const char **value;
		bool *set;
	} flags[] = {
		{ "--machine", &options->machine, NULL },
		{ "--sources", &options->sources, NULL },
		{ "--devices", &options->devices, NULL },
		{ "--fields", &options->fields, NULL },
		{ "--timeout", &words->timeout, NULL },
		{ "--interval", &words->interval, NULL },
		{ "--count", &words->count, NULL },
		{ "--isolation", &words->isolation, NULL },
		{ "--json", NULL, &words->json },
		{ "--csv", NULL, &words->csv },
		{ "--strict", NULL, &options->strict },
		{ "--verbose", NULL, &options->verbose },
		{ "--help", NULL, &options->help },
		{ "-h", NULL, &options->help },
		{ "--version", NULL, &options->version },
	};
	const char *word = *(*next)++;
	size_t length = strcspn(word, "=");

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		if (strlen(flags[i].name) != length || strncmp(flags[i].name, word, length) != 0)
			continue;
		if (flags[i].set && !word[length])
			return *flags[i].set = true;
		if (flags[i].value && (word[length] || **next)) {
			*flags[i].value = word[length] ? word + length + 1 : *(*next)++;
			return true;
		}
		complain("%s %s", flags[i].name, flags[i].set ? "takes no value" : "needs a value");
		return false;
	}
	complain("there is no flag '%.*s'; see 'accelctl --help'", (int)length, word);
	return false;
}

bool options_parse(struct options *options, int argc, char **argv)
{
	struct words words = { 0 };

	*options = (struct options){ .timeout = -1, .interval = -1, .count = 1, .isolation = -1 };
	for (char **next = argv + 1; next < argv + argc;)
		if (**next == '-' ? !take_flag(options, &words, &next)
				  : !set_command(options, *next++))
			return false;
	if ((words.count || words.interval) && !(options->command && options->command->repeats)) {
		complain("%s goes with 'sample'", words.count ? "--count" : "--interval");
		return false;
	}
	return (!words.json || set_format(options, FORMAT_JSON)) &&
	       (!words.csv || set_format(options, FORMAT_CSV)) &&
	       (!words.timeout ||
		parse_seconds("--timeout", words.timeout, false, &options->timeout)) &&
	       (!words.interval ||
		parse_seconds("--interval", words.interval, true, &options->interval)) &&
	       (!words.count || parse_count(words.count, &options->count)) &&
	       (!words.isolation || parse_isolation(words.isolation, &options->isolation));
}
