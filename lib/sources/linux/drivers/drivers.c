/* SPDX-License-Identifier: MIT */
/* The source that asks each device's kernel driver. It numbers them as the bus source does. */
#include <string.h>

#include "model/pci_address.h"
#include "sources/catalog.h"
#include "sources/linux/bus/paths.h"
#include "sources/linux/drivers/card_sample.h"
#include "sources/linux/drivers/drm_clients.h"
#include "sources/linux/drivers/drm_usage.h"
#include "sources/linux/drivers/probe.h"
#include "sources/linux/drivers/sysfs_clocks.h"
#include "util/text.h"

static const struct driver *find_driver(const struct bus_device *device)
{
	static const struct driver *const pci_drivers[] = {
		&amdgpu_driver,	     &radeon_driver,  &i915_driver,	 &xe_driver,
		&nvidia_driver,	     &nouveau_driver, &gaudi_driver,	 &neuron_driver,
		&tenstorrent_driver, &amdxdna_driver, &intel_vpu_driver,
	};

	if (device->address == PCI_ADDRESS_NONE)
		return text_equal(device->driver, jetson_driver.name) ? &jetson_driver
								      : &platform_gpu_driver;
	for (size_t i = 0; i < ARRAY_SIZE(pci_drivers); i++)
		if (text_equal(pci_drivers[i]->name, device->driver))
			return pci_drivers[i];

	/* A TPU's driver has another name in each generation. */
	return device->vendor_id == VENDOR_GOOGLE ? &tpu_driver : &generic_driver;
}

static bool drivers_covers(const struct bus_device *device)
{
	return device->state == ACCEL_STATE_OK || device->state == ACCEL_STATE_ASLEEP;
}

/* NVML tells all that /proc does, except whether a GPU really suspends. */
static const char *drivers_replaced_by(const struct bus_device *device)
{
	if (find_driver(device) == &nvidia_driver && device->state == ACCEL_STATE_OK &&
	    !device->can_suspend)
		return "nvml";
	return NULL;
}

static bool drivers_needs_worker(const struct bus_device *device)
{
	return find_driver(device) == &neuron_driver;
}

/* No library replaces these drivers. */
static bool drivers_is_expected(struct host *host)
{
	return host_exists(host, "/sys/class/kfd") || host_exists(host, "/sys/module/i915") ||
	       host_exists(host, "/sys/module/xe");
}

static void *drivers_open(struct host *host, struct sink *sink)
{
	struct drivers *drivers = calloc(1, sizeof(*drivers));

	if (!drivers) {
		emit_no_memory(sink);
		return NULL;
	}
	drivers->host = host;
	mutex_init(&drivers->lock);
	kfd_init(&drivers->kfd);
	return drivers;
}

static int drivers_scan(void *self, const struct bus *bus, struct sink *sink)
{
	struct drivers *drivers = self;
	struct bus_device *copy = calloc(bus->count + 1, sizeof(*copy));

	if (!copy) {
		emit_no_memory(sink);
		return -1;
	}
	for (size_t i = 0; i < bus->count; i++)
		copy[i] = bus->devices[i];
	mutex_lock(&drivers->lock);
	free(drivers->bus);
	drivers->bus = copy;
	drivers->bus_count = bus->count;
	mutex_unlock(&drivers->lock);
	kfd_expire(&drivers->kfd);
	return (int)bus->count;
}

static void drop_card(struct drivers *drivers, size_t index)
{
	struct card *card = drivers->cards[index];

	if (!card)
		return;
	sensors_clear(&card->sensors, drivers->host);
	for (size_t i = 0; i < ARRAY_SIZE(card->files); i++)
		host_file_release(drivers->host, &card->files[i]);
	free(card->cached_text);
	drm_usage_free(card->usage);
	free(card);
	drivers->cards[index] = NULL;
}

/* The caller holds the lock. */
static bool is_left_alone(const struct drivers *drivers, const struct bus_device *device)
{
	const struct driver *driver = find_driver(device);

	if (device->use != BUS_USE_SKIP || !driver->asks_for_numbers)
		return bus_device_is_left_alone(device);
	for (size_t i = 0; i < drivers->bus_count; i++)
		if (!bus_device_is_left_alone(&drivers->bus[i]) &&
		    find_driver(&drivers->bus[i]) == driver)
			return false;
	return true;
}

static void drivers_describe(void *self, size_t index, struct sink *sink)
{
	struct drivers *drivers = self;

	mutex_lock(&drivers->lock);

	struct bus_device device = drivers->bus[index];
	bool left_alone = is_left_alone(drivers, &device);

	mutex_unlock(&drivers->lock);

	struct card *before = drivers->cards[index];
	struct drm_usage *usage = NULL;
	char *cached_text = NULL;
	struct card_history history = { 0 };

	if (before && drivers_covers(&device) && text_equal(before->bus.driver, device.driver)) {
		cached_text = before->cached_text;
		usage = before->usage;
		history = before->history;
		before->cached_text = NULL;
		before->usage = NULL;
	}

	/* What we knew of a lost device is still the best that we know. */
	drop_card(drivers, index);
	if (device.state == ACCEL_STATE_LOST)
		return;
	emit_number(sink, ATTR_PCI_ADDRESS, device.address);
	emit_text(sink, ATTR_PLATFORM_NAME,
		  device.address == PCI_ADDRESS_NONE ? device.name : NULL);
	if (!drivers_covers(&device))
		return;

	struct card *card = malloc(sizeof(*card));

	if (!card) {
		free(cached_text);
		drm_usage_free(usage);
		emit_no_memory(sink);
		return;
	}
	*card = (struct card){
		.bus = device,
		.directory = { drivers->host, sink, bus_device_path(&device) },
		.driver = find_driver(&device),
		.drivers = drivers,
		.is_left_alone = left_alone,
		.drm_card = -1,
		.drm_render = -1,
		.unit = -1,
		.memory_total = device.memory_total,
		.shared_total = -1,
		.cached_text = cached_text,
		.usage = usage,
		.history = history,
	};
	drivers->cards[index] = card;
	card->driver->describe(card);
	emit_number(sink, ATTR_MEMORY_TOTAL, card->memory_total);
	if (device.use == BUS_USE_WAKE && device.can_suspend)
		card_wake(card);
	if (card_is_awake(card) && device.use != BUS_USE_SKIP)
		card_probe(card);
}

static void drivers_sample(void *self, size_t index, struct field_set wanted, struct sink *sink)
{
	struct drivers *drivers = self;
	struct card *card = drivers->cards[index];

	if (card)
		card_sample(card, wanted, sink);
}

/* NULL if the device has no driver to ask. */
static struct card *begin_request(struct drivers *drivers, size_t index, struct sink *sink)
{
	struct card *card = drivers->cards[index];

	if (card)
		card->directory.sink = sink;
	return card;
}

static void drivers_links(void *self, size_t index, struct sink *sink)
{
	struct card *card = begin_request(self, index, sink);

	if (card && card->driver->links)
		card->driver->links(card);
}

static void drivers_processes(void *self, size_t index, struct sink *sink)
{
	struct card *card = begin_request(self, index, sink);

	if (card && card->driver->processes)
		card->driver->processes(card);
}

static void drivers_clients(void *self, size_t index, const struct descriptor_list *descriptors,
			    struct sink *sink)
{
	struct card *card = begin_request(self, index, sink);

	for (size_t i = 0; card && i < descriptors->count; i++)
		drm_emit_client(card, descriptors->items[i]);
}

static void drivers_describe_settings(void *self, size_t index,
				      const struct earlier_states *earlier, struct sink *sink)
{
	struct card *card = begin_request(self, index, sink);

	if (card && card->driver->tuner)
		card->driver->tuner->describe(card, earlier);
}

static void drivers_wake(void *self, size_t index, struct sink *sink)
{
	struct card *card = begin_request(self, index, sink);

	if (card)
		card_wake(card);
}

static enum set_result drivers_set(void *self, size_t index, const struct setting_change *wanted,
				   struct sink *sink)
{
	struct change change = { .card = begin_request(self, index, sink) };

	if (!change.card || !change.card->driver->tuner)
		return SET_FAILED;
	change.card->driver->tuner->set(&change, wanted);
	return change_result(&change);
}

static enum set_result drivers_restore(void *self, size_t index, const struct setting_change *made,
				       struct sink *sink)
{
	struct change change = { .card = begin_request(self, index, sink) };

	if (!change.card || !change.card->driver->tuner)
		return SET_FAILED;
	change.card->driver->tuner->restore(&change, made->setting, &made->saved);
	return change_result(&change);
}

static void drivers_close(void *self)
{
	struct drivers *drivers = self;

	for (size_t index = 0; index < drivers->bus_count; index++)
		drop_card(drivers, index);
	kfd_release(&drivers->kfd);
	mutex_destroy(&drivers->lock);
	free(drivers->bus);
	free(drivers);
}

static const struct setting_ops settings = {
	.describe = drivers_describe_settings,
	.wake = drivers_wake,
	.set = drivers_set,
	.restore = drivers_restore,
};

const struct source_ops drivers_ops = {
	.covers = drivers_covers,
	.replaced_by = drivers_replaced_by,
	.needs_worker = drivers_needs_worker,
	.is_expected = drivers_is_expected,
	.open = drivers_open,
	.scan = drivers_scan,
	.describe = drivers_describe,
	.sample = drivers_sample,
	.links = drivers_links,
	.processes = drivers_processes,
	.clients = drivers_clients,
	.settings = &settings,
	.close = drivers_close,
};
