/* SPDX-License-Identifier: MIT */
#include "model/inventory.h"
#include "sources/registry.h"
#include "unit.h"

static void join(struct accel_inventory *inventory, const struct source *source, size_t index,
		 const char *pci, const char *uuid)
{
	struct attribute_list description = { 0 };

	if (pci)
		attribute_list_add(&description,
				   &(struct attribute){ .key = ATTR_PCI_ADDRESS,
							.partition = WHOLE_DEVICE,
							.number = pci_address_parse(pci),
							.text = NULL });
	if (uuid)
		attribute_list_add(&description, &(struct attribute){ .key = ATTR_UUID,
								      .partition = WHOLE_DEVICE,
								      .number = -1,
								      .text = uuid });
	assert_true(
		inventory_join(inventory, &(struct source_record){ .source = source,
								   .index = index,
								   .description = &description }));
	attribute_list_clear(&description);
}

TEST(records_join_by_address_or_uuid_and_never_by_number)
{
	struct accel_inventory *inventory = inventory_new();

	join(inventory, source_find("kernel"), 0, "0000:02:00.0", "GPU-b");
	join(inventory, source_find("kernel"), 1, "0000:01:00.0", NULL);
	join(inventory, source_find("nvml"), 0, NULL, "GPU-z");
	join(inventory, source_find("nvml"), 1, NULL, "GPU-b");
	join(inventory, source_find("nvml"), 2, "00000000:01:00.0", "GPU-a");
	assert_true(inventory_finalize(inventory, NULL));

	assert_int_equal(inventory->device_count, 3);
	assert_string_equal(inventory->devices[0]->id, "GPU-a");
	assert_int_equal(inventory->devices[0]->sources[source_find("nvml")->id].index, 2);
	assert_int_equal(inventory->devices[1]->sources[source_find("nvml")->id].index, 1);
	assert_string_equal(inventory->devices[2]->id, "GPU-z");
	accel_inventory_free(inventory);
}

TEST(ids_differ_even_if_uuids_and_addresses_repeat)
{
	struct accel_inventory *inventory = inventory_new();

	join(inventory, source_find("nvml"), 0, "0000:01:00.0", "GPU-a");
	join(inventory, source_find("nvml"), 1, "0000:01:00.0", "GPU-a");
	assert_true(inventory_finalize(inventory, NULL));
	assert_string_equal(inventory->devices[0]->id, "0000:01:00.0");
	assert_string_equal(inventory->devices[1]->id, "nvml:1");
	accel_inventory_free(inventory);
}

TEST(an_id_stays_when_a_uuid_turns_up_but_not_when_the_card_is_swapped)
{
	struct accel_inventory *before = inventory_new(), *after = inventory_new();

	join(before, source_find("kernel"), 0, "0000:01:00.0", NULL);
	join(before, source_find("kernel"), 1, "0000:02:00.0", "GPU-old");
	join(after, source_find("kernel"), 0, "0000:01:00.0", "GPU-late");
	join(after, source_find("kernel"), 1, "0000:02:00.0", "GPU-new");
	assert_true(inventory_finalize(before, NULL) && inventory_finalize(after, before));
	assert_string_equal(after->devices[0]->id, "0000:01:00.0");
	assert_string_equal(after->devices[1]->id, "GPU-new");
	accel_inventory_free(before);
	accel_inventory_free(after);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_join_by_address_or_uuid_and_never_by_number),
		cmocka_unit_test(ids_differ_even_if_uuids_and_addresses_repeat),
		cmocka_unit_test(an_id_stays_when_a_uuid_turns_up_but_not_when_the_card_is_swapped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
