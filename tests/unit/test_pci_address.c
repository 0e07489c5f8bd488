/* SPDX-License-Identifier: MIT */
#include "model/pci_address.h"
#include "unit.h"

static const char *normalised(const char *text)
{
	static char result[PCI_ADDRESS_TEXT_SIZE];

	assert_int_not_equal(pci_address_parse(text), PCI_ADDRESS_NONE);
	return pci_address_format(pci_address_parse(text), result);
}

TEST(case_and_width_do_not_matter)
{
	assert_string_equal(normalised("00000000:1A:00.0"), "0000:1a:00.0");
	assert_string_equal(normalised("0000:07:00.0"), "0000:07:00.0");
	assert_string_equal(normalised("7:0.1"), "0000:07:00.1");
	assert_string_equal(normalised("10001:80:05.0"), "10001:80:05.0");
}

TEST(anything_else_is_refused)
{
	static const char *const bad[] = { "",
					   ":07:00.0",
					   "0000:100:00.0",
					   "0000:00:20.0",
					   "0000:00:00.8",
					   "100000000:00:00.0",
					   "0000:00:00",
					   "0000:00:00.0 ",
					   "1.2" };

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(pci_address_parse(bad[i]), PCI_ADDRESS_NONE);
}

TEST(a_wide_domain_sorts_last)
{
	assert_true(pci_address_parse("10000:00:00.0") > pci_address_parse("ffff:ff:1f.7"));
}

TEST(every_address_survives_a_round_trip)
{
	char text[PCI_ADDRESS_TEXT_SIZE];
	uint64_t seed = 1;

	for (int i = 0; i < 10000; i++) {
		int64_t address = (int64_t)(next_random(&seed) >> 16);

		assert_int_equal(pci_address_parse(pci_address_format(address, text)), address);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(case_and_width_do_not_matter),
		cmocka_unit_test(anything_else_is_refused),
		cmocka_unit_test(a_wide_domain_sorts_last),
		cmocka_unit_test(every_address_survives_a_round_trip),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
