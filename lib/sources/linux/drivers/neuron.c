/* SPDX-License-Identifier: MIT */
/* AWS Inferentia and Trainium. Their class directories have no PCI parent to join them by. */
#include "sources/linux/drivers/neuron.h"

#include <string.h>

#include "model/link.h"
#include "model/pci_address.h"
#include "sources/linux/drivers/device_files.h"
#include "sources/linux/drivers/ioctl_abi.h"
#include "util/text.h"

#define NEURON_DEVICES "/sys/devices/virtual/neuron_device"

/*
 * Opened for writing only, the device file answers a few questions and does not attach us to the
 * device. But closing it releases the process's reservations of cores, so only a worker may.
 */
static int64_t query_address(struct card *card, int unit)
{
	struct path path = path_of("/dev/neuron%d", unit);
	struct neuron_address reply = { 0 };
	struct host_device file;

	set_operation(card_sink(card), path.text);
	if (!card_is_awake(card) || !host_is_in_worker(card->directory.host) ||
	    host_device_open(card->directory.host, path.text, DEVICE_WRITE, &file))
		return PCI_ADDRESS_NONE;

	int error = host_device_ioctl(&file, NEURON_QUERY_ADDRESS, &reply, "U2u2b");

	host_device_close(&file);
	return error ? PCI_ADDRESS_NONE
		     : pci_address_make(reply.domain, reply.bus, reply.slot, reply.function);
}

/* Unit numbers follow the board's wiring and not PCI order, so they are never guessed. */
static void find_unit(struct card *card)
{
	struct directory all = card_root(card, NEURON_DEVICES);
	struct name_list list = directory_list(&all, ".", "neuron");
	bool alone = list.count == 1 && card_count_peers(card, PCI_ADDRESS_NONE) == 1;
	bool some_denied = false, some_unanswered = false;

	for (size_t i = 0; i < list.count && card->unit < 0; i++) {
		int unit = text_numbered(list.names[i], "neuron");

		if (unit < 0)
			continue;

		int64_t address = alone ? card->bus.address : query_address(card, unit);

		if (address == card->bus.address)
			card->unit = unit;
		else if (!host_may_use(all.host, path_of("/dev/neuron%d", unit).text))
			some_denied = true;
		else if (address == PCI_ADDRESS_NONE)
			some_unanswered = true;
	}

	/* Every device file that we may open has said that it is another device's. */
	if (card->unit < 0 && some_denied && !some_unanswered && host_is_live(all.host))
		emit_number(card_sink(card), ATTR_ACCESSIBLE, 0);
	name_list_free(&list);
}

static struct directory unit_directory(const struct card *card)
{
	return card_root(card, path_of(NEURON_DEVICES "/neuron%d", card->unit).text);
}

static void neuron_describe(struct card *card)
{
	describe_module_version(card, "neuron");
	find_unit(card);
	if (card->unit < 0)
		return;

	struct directory unit = unit_directory(card);
	struct name_list cores = directory_list(&unit, ".", "neuron_core");

	if (cores.count)
		emit_number(card_sink(card), ATTR_UNIT_COUNT, (int64_t)cores.count);
	name_list_free(&cores);
	card_require_file(card, path_of("/dev/neuron%d", card->unit).text, NULL);
	emit_number(card_sink(card), ATTR_ALIAS_MINOR, card->unit);
	if (!card_is_awake(card))
		return;
	sysfs_emit_text(&unit, "info/serial_number", ATTR_BOARD_ID);
	neuron_describe_health(&unit);
}

/* "POWER_STATUS_VALID,<time>,<least>,<most>,<mean>", each percentage with two decimals. */
static bool parse_mean_power(const char *text, double *percent)
{
	const char *mean = strrchr(text, ',');
	uint64_t whole, hundredths;

	if (!text_after(text, "POWER_STATUS_VALID,"))
		return false;
	mean++;
	if (!text_scan_u64(&mean, 10, &whole) || strlen(mean) != 3 ||
	    !text_to_u64(text_after(mean, "."), 10, &hundredths))
		return false;
	*percent = (double)whole + (double)hundredths / 100;
	return true;
}

static void neuron_add_sensors(struct card *card)
{
	static const struct sensor_kind power = { .field = ACCEL_FIELD_POWER_PERCENT,
						  .parse = parse_mean_power };

	if (card->unit < 0)
		return;

	struct directory unit = unit_directory(card);
	struct name_list cores = directory_list(&unit, ".", "neuron_core");

	/* "total" is what is in use now; "present" is only the latest change. */
	for (size_t i = 0; i < cores.count; i++)
		sensors_add(&card->sensors, &unit,
			    path_of("%s/stats/memory_usage/device_mem/total", cores.names[i]).text,
			    (struct sensor_kind){ .field = ACCEL_FIELD_MEMORY_USED,
						  .scale = 1,
						  .combine = COMBINE_SUM });
	name_list_free(&cores);

	/* Driver 2.31 has moved it. */
	sensors_add(&card->sensors, &unit, "stats/power/utilization", power);
	sensors_add(&card->sensors, &unit, "stats/hardware/power/utilization", power);
}

static void neuron_sample(struct card *card, struct sample_builder *builder)
{
	if (card->unit < 0)
		return;

	struct directory unit = unit_directory(card);

	neuron_sample_health(&unit, builder);
}

/* "1, 3": its neighbours in the ring or torus. Older drivers let only root read it. */
static void neuron_links(struct card *card)
{
	struct directory unit = unit_directory(card);
	const char *moved = "info/connected_devices"; /* since driver 2.31 */
	struct path path =
		directory_path(&unit, directory_has(&unit, moved) ? moved : "connected_devices");
	char buffer[SYSFS_PAGE_SIZE];
	uint64_t neighbour;

	if (card->unit < 0)
		return;

	ptrdiff_t length = card_read(card, path.text, buffer, sizeof(buffer));
	const char *list = length < 0 ? NULL : text_from_file(buffer, (size_t)length), *at = list;

	for (; at && text_scan_u64(&at, 10, &neighbour); at += strspn(at, ", "))
		emit_link(unit.sink, strfmt("minor:%llu", (unsigned long long)neighbour).text,
			  (struct link){ .type = ACCEL_LINK_NEURON, .count = 1, .p2p = -1 });
	if (at && *at)
		sysfs_report_bad_data(unit.sink, path.text, list);
	else if (at)
		emit_links_complete(unit.sink);
}

const struct driver neuron_driver = {
	.name = "neuron-driver",
	.describe = neuron_describe,
	.add_sensors = neuron_add_sensors,
	.sample = neuron_sample,
	.links = neuron_links,
	.asks_for_numbers = true,
};
