/* SPDX-License-Identifier: MIT */
#include "complete.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The word that is being typed. */
struct partial_word {
	const char *text;
	size_t kept; /* the length of its finished start, such as "--sources=kernel," */
};

/* What the words before it have said. */
struct position {
	const struct command *command;
	const struct flag *needs_value;
	bool has_action;
	char **rest; /* where the command line of 'run' starts, or NULL */
};

static void offer(const struct partial_word *typed, const char *word, const char *meaning)
{
	const char *start = typed->text + typed->kept;

	if (!strncmp(word, start, strlen(start)))
		printf("%.*s%s\t%s\n", (int)typed->kept, typed->text, word, meaning);
}

static void offer_values(struct partial_word typed, const struct command *command,
			 const struct flag *flag)
{
	const char *comma = strrchr(typed.text + typed.kept, ',');

	if (flag->is_list && comma)
		typed.kept = (size_t)(comma + 1 - typed.text);
	for (size_t i = 0; flag->choices && flag->choices[i]; i++)
		offer(&typed, flag->choices[i], "");
	if (flag->completion == COMPLETE_FILES) {
		puts(":files");
	} else if (flag->completion == COMPLETE_USERS) {
		puts(":users");
	} else if (flag->completion == COMPLETE_FIELDS && command->field_name) {
		offer(&typed, "all", "");
		for (size_t i = 0; command->field_name(i); i++)
			offer(&typed, command->field_name(i), "");
	}
}

static void offer_flag(const struct partial_word *typed, const struct flag *flag)
{
	if (!flag->help)
		return;

	char *meaning = flag_describe(flag);

	offer(typed, flag->name, meaning);
	free(meaning);
}

static void offer_flags(const struct partial_word *typed, const struct command *command)
{
	const struct flag *flag;

	for (size_t i = 0; (flag = command_flag_at(command, i)); i++)
		offer_flag(typed, flag);
	for (flag = common_flags; flag->name; flag++)
		if (!command_find_flag(command, flag->name))
			offer_flag(typed, flag);
}

/* Unlike the parser, it skips what it does not understand. */
static struct position find_position(const struct program *program, char **word, char **end)
{
	struct position position = { 0 };

	for (; word < end && !position.rest; word++) {
		bool takes_rest = command_takes_rest(position.command);
		const struct flag *flag = program_find_flag(program, *word);

		if (position.needs_value)
			position.needs_value = NULL;
		else if (takes_rest && !strcmp(*word, "--"))
			position.rest = word + 1;
		else if (takes_rest && **word != '-')
			position.rest = word;
		else if (flag && flag->value && !strchr(*word, '='))
			position.needs_value = flag;
		else if (**word != '-' && position.command)
			position.has_action = true;
		else if (**word != '-')
			position.command = program_find_command(program, *word);
	}
	return position;
}

void complete_print(const struct program *program, char **words)
{
	char **last = words;

	while (last[0] && last[1])
		last++;

	struct partial_word typed = { .text = *last ? *last : "" };
	struct position position = find_position(program, words, last);
	const struct command *command = position.command ? position.command : program->commands[0];
	const struct flag *flag = program_find_flag(program, typed.text);

	if (position.rest) {
		puts(position.rest == last ? ":commands" : ":files");
	} else if (position.needs_value) {
		offer_values(typed, command, position.needs_value);
	} else if (flag && strchr(typed.text, '=')) {
		typed.kept = strlen(flag->name) + 1;
		offer_values(typed, command, flag);
	} else if (*typed.text == '-') {
		offer_flags(&typed, command);
	} else if (!position.command) {
		for (size_t i = 0; program->commands[i]; i++)
			offer(&typed, program->commands[i]->name, program->commands[i]->summary);
	} else if (command_takes_rest(command)) {
		puts(":commands");
	} else if (command->actions && !position.has_action) {
		for (const struct action *action = command->actions; action->name; action++)
			offer(&typed, action->name, action->help);
	}
}
