/* SPDX-License-Identifier: MIT */
#include "sources/linux/bus/aer.h"

static int64_t read_total(const struct directory *device, const char *name, const char *key)
{
	char buffer[SYSFS_PAGE_SIZE];

	return sysfs_count_in(sysfs_text(device, name, buffer, sizeof(buffer)), key, ' ');
}

/* A sum that lacked a part for once would fall, and then rise like a new error. */
static int64_t read_uncorrected(const struct directory *device)
{
	int64_t fatal = read_total(device, "aer_dev_fatal", "TOTAL_ERR_FATAL");
	int64_t other =
		fatal < 0 ? -1 : read_total(device, "aer_dev_nonfatal", "TOTAL_ERR_NONFATAL");

	return other < 0 ? -1 : fatal + other;
}

void aer_describe(const struct directory *device)
{
	emit_number(device->sink, ATTR_PCIE_ERRORS, read_uncorrected(device));
}

void aer_sample(const struct directory *device)
{
	int64_t corrected = read_total(device, "aer_dev_correctable", "TOTAL_ERR_COR");
	int64_t uncorrected = read_uncorrected(device);

	if (corrected >= 0)
		emit_value(device->sink, ACCEL_FIELD_PCIE_CORRECTED_ERRORS, (double)corrected);
	if (uncorrected >= 0)
		emit_value(device->sink, ACCEL_FIELD_PCIE_UNCORRECTED_ERRORS, (double)uncorrected);
}
