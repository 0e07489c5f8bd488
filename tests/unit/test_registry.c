/* SPDX-License-Identifier: MIT */
/* What a new row of the registry or of the vendor table could forget. */
#include "sources/registry.h"
#include "sources/vendor.h"
#include "unit.h"

TEST(each_source_is_complete)
{
	for_each_source(source) {
		assert_int_equal(source->id, source - source_table);
		assert_true(source->name && source->title && source->rank > 0 && source->systems);
		assert_true(source->kind == SOURCE_BUS || source_find(source->name) == source);
		assert_true(source->kind == SOURCE_LIBRARY ||
			    source_of_kind(source->kind) == source);
		assert_true(source->kind != SOURCE_LIBRARY || vendor_by_name(source->vendor));
		assert_true(!source->fallback_for || source_find(source->fallback_for));
		if (!source->ops)
			continue;
		assert_true(source->ops->open && source->ops->scan && source->ops->describe &&
			    source->ops->close);
		assert_true(source->kind == SOURCE_BUS || source->ops->covers);
	}
}

TEST(each_kernel_driver_has_its_vendor_and_source)
{
	const struct kernel_driver *driver;

	for (size_t i = 0; (driver = kernel_driver_at(i)); i++) {
		assert_ptr_equal(kernel_driver_by_name(driver->name), driver);
		assert_non_null(vendor_by_id(driver->vendor));
		assert_true(!driver->tuned_by || source_find(driver->tuned_by));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_source_is_complete),
		cmocka_unit_test(each_kernel_driver_has_its_vendor_and_source),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
