/* SPDX-License-Identifier: MIT */
#include "sources/words.h"

#include <string.h>

#include "util/text.h"

#define DIGITS "0123456789"
#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define UPPER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

static void add_word(struct words *words, const char *start, size_t length)
{
	if (!length || words->count == MAX_WORDS)
		return;

	char *word = words->word[words->count++];

	for (size_t i = 0; i < length && i + 1 < WORD_SIZE; i++) {
		word[i] = start[i];
		if (word[i] >= 'a' && word[i] <= 'z')
			word[i] -= 'a' - 'A';
	}
}

/* People, and vGPU profiles, join the series and the variant to the number. */
static void add_joined_words(struct words *words, const char *start, size_t length)
{
	static const char *const series[] = { "RTX", "GTX", "RX", "MAX", "FLEX", "GAUDI", "HL" };
	static const char *const variants[] = { "Ti", "SUPER", "Ada", "XT", "XTX", "GRE", NULL };
	char text[WORD_SIZE];

	text_copy(text, min_u64(length + 1, sizeof(text)), start);

	const char *number = text, *variant = word_after_digits(text);

	for (size_t i = 0; variant && i < ARRAY_SIZE(series); i++)
		if (text_starts_nocase(text, series[i]))
			number = text + strlen(series[i]);
	if (!variant || !word_find(variants, variant))
		variant = text + strlen(text);
	add_word(words, text, (size_t)(number - text));
	add_word(words, number, (size_t)(variant - number));
	add_word(words, variant, strlen(variant));
}

struct words words_of(const char *name)
{
	struct words words = { 0 };

	while (*name) {
		size_t length = strspn(name, DIGITS LOWER_CASE UPPER_CASE);

		if (length)
			add_joined_words(&words, name, length);
		else if (*name == '/')
			add_word(&words, name, 1);
		name += length ? length : 1;
	}
	return words;
}

const char *words_after(const struct words *words, const char *word)
{
	for (size_t i = 0; i < words->count; i++)
		if (text_equal(words->word[i], word))
			return i + 1 < words->count ? words->word[i + 1] : "";
	return NULL;
}

const char *word_find(const char *const *list, const char *word)
{
	for (; *list; list++)
		if (strlen(*list) == strlen(word) && text_starts_nocase(word, *list))
			return *list;
	return NULL;
}

const char *word_after_digits(const char *word)
{
	const char *digits = strpbrk(word, DIGITS);

	return digits ? digits + strspn(digits, DIGITS) : NULL;
}
