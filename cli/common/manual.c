/* SPDX-License-Identifier: MIT */
#include "manual.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

#define LINE_WIDTH 72

static void print_escaped(const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if (strchr("*_\\", text[i]))
			putchar('\\');
		putchar(text[i]);
	}
}

/* Flags and 'quoted words' become bold. A quotation can go on over several words. */
static void print_word(const char *word, size_t length, bool *in_quotes)
{
	size_t bold = 0;

	if (!*in_quotes && *word == '\'') {
		*in_quotes = true;
		putchar('*');
		word++;
		length--;
	}
	if (*in_quotes) {
		bold = strcspn(word, "' \n");
		print_escaped(word, bold);
		if (word[bold] == '\'') {
			*in_quotes = false;
			putchar('*');
			bold++;
		}
	} else if (!strncmp(word, "--", 2)) {
		bold = strspn(word, "-abcdefghijklmnopqrstuvwxyz");
		printf("*%.*s*", (int)bold, word);
	}
	print_escaped(word + bold, length - bold);
}

static void print_text(const char *indent, const char *text)
{
	bool in_quotes = false;
	size_t column = 0;

	while (*text) {
		size_t length = strcspn(text, " \n");

		/* At the start of a line, scdoc would take "- " for a list. */
		bool can_break = !in_quotes && strncmp(text, "- ", 2) != 0;

		if (column && column + length > LINE_WIDTH && can_break) {
			putchar('\n');
			column = 0;
		}
		fputs(column ? " " : indent, stdout);
		print_word(text, length, &in_quotes);
		column += length + 1;
		text += length;
		if (*text == '\n') {
			fputs("\n\n", stdout);
			column = 0;
		}
		text += strspn(text, " \n");
	}
}

static void print_paragraphs(const char *text)
{
	putchar('\n');
	print_text("", text);
	putchar('\n');
}

static void print_entry(const char *name, const char *value, const char *text)
{
	printf("\n*%s*", name);
	if (value) {
		fputs(" _", stdout);
		for (; *value; value++)
			putchar(tolower((unsigned char)*value));
		putchar('_');
	}
	putchar('\n');
	print_text("\t", text);
	puts(".");
}

static void print_flag(const struct flag *flag)
{
	if (!flag->help)
		return;

	char *text = flag_describe(flag);

	print_entry(flag->name, flag->value, text);
	free(text);
}

static void print_command(const struct command *command)
{
	const struct flag *flag;

	printf("\n## %s\n\n", command->name);
	for (size_t i = 0; command->usage[i]; i++)
		printf("*accelctl %s* %s%s\n", command->name, command->usage[i],
		       command->usage[i + 1] ? "++" : "");
	print_paragraphs(command->description);
	if (command->details)
		print_paragraphs(command->details);
	for (const struct action *action = command->actions; action && action->name; action++)
		print_entry(action->name, NULL, action->help);
	for (size_t i = 0; (flag = command_flag_at(command, i)); i++)
		print_flag(flag);
}

void manual_print(const struct program *program)
{
	puts("# FLAGS");
	print_paragraphs("Flags may come before or after the command, as '--flag value' or "
			 "'--flag=value'. These are common to the commands:");
	for (const struct flag *flag = common_flags; flag->name; flag++)
		print_flag(flag);
	puts("\n# COMMANDS");
	for (size_t i = 0; program->commands[i]; i++)
		print_command(program->commands[i]);
}
