/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "unit.h"
#include "util/text.h"

#define FROM_FILE(literal) text_from_file((char[64]){ literal }, sizeof(literal) - 1)

TEST(saved_files_read_like_clean_ones)
{
	assert_string_equal(FROM_FILE("45000\n"), "45000");
	assert_string_equal(FROM_FILE("\r\n\r\n 45000\r\n"), "45000");
	assert_string_equal(FROM_FILE("45000\n\0\0\0"), "45000");
	assert_string_equal(FROM_FILE("\xef\xbb\xbf"
				      "45000"),
			    "45000");
	assert_null(FROM_FILE("\xff\xfe"
			      "4\0"
			      "5\0"));
	assert_string_equal(FROM_FILE("\0\0"), "");
}

TEST(a_nul_inside_does_not_shorten_a_number)
{
	assert_null(FROM_FILE("45\0"
			      "000\n"));
}

TEST(numbers_are_whole_and_in_range)
{
	static const char *const bad[] = { "",	 "-",	"12x",	"1 2",
					   "+1", "1.5", "0x10", "18446744073709551616" };
	uint64_t wide = 7;
	int64_t value;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(text_to_u64(bad[i], 10, &wide) || text_to_i64(bad[i], &value));
	assert_int_equal(wide, 7);
	assert_true(text_to_u64("18446744073709551615", 10, &wide) && wide == UINT64_MAX);
	assert_true(text_to_u64("0x10DE", 16, &wide) && wide == 0x10de);
	assert_true(text_to_i64("-273150", &value) && value == -273150);
	assert_false(text_to_i64("9223372036854775808", &value));
}

TEST(the_short_cut_agrees_with_the_long_way)
{
	static const char alphabet[] = "01234567890123456789012345678999 -\n\r/:\0\xb9";
	uint64_t seed = 1;
	int taken = 0;

	for (int round = 0; round < 20000; round++) {
		size_t size = next_random(&seed) % 23;
		char bytes[24];
		int64_t quick, slow;

		for (size_t i = 0; i < size; i++)
			bytes[i] =
				alphabet[next_random(&seed) % (round % 2 ? sizeof(alphabet) : 32)];
		if (size && round % 5)
			bytes[size - 1] = '\n';
		if (!text_is_plain_number(bytes, size, &quick))
			continue;
		assert_true(text_to_i64(text_from_file(bytes, size), &slow));
		assert_int_equal(quick, slow);
		taken++;
	}
	assert_in_range(taken, 5000, 15000);
}

TEST(a_key_matches_only_at_the_start_of_a_line)
{
	const char *text = "cpu_simd_count 9\nsimd_count_max 8\nsimd_count 152\r\nlong 123456789";
	char value[8];

	assert_string_equal(text_find_value(text, "simd_count", ' ', value, sizeof(value)), "152");
	assert_null(text_find_value(text, "count", ' ', value, sizeof(value)));
	assert_null(text_find_value(text, "long", ' ', value, sizeof(value)));
}

TEST(only_what_could_steer_a_terminal_is_replaced)
{
	char text[] =
		"R\xc3\xa9\xe4\xb8\xad|\033[2J|\xc2\x9b|\xe2\x80\xa8|\xc0\xaf|\xed\xa0\x80|\xe4\xb8";

	text_make_printable(text);
	assert_string_equal(text, "R\xc3\xa9\xe4\xb8\xad|?[2J|??"
				  "|???"
				  "|??"
				  "|???"
				  "|??");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(saved_files_read_like_clean_ones),
		cmocka_unit_test(a_nul_inside_does_not_shorten_a_number),
		cmocka_unit_test(numbers_are_whole_and_in_range),
		cmocka_unit_test(the_short_cut_agrees_with_the_long_way),
		cmocka_unit_test(a_key_matches_only_at_the_start_of_a_line),
		cmocka_unit_test(only_what_could_steer_a_terminal_is_replaced),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
