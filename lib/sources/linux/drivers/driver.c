/* SPDX-License-Identifier: MIT */
#include "sources/linux/drivers/driver.h"

#include "model/pci_address.h"
#include "util/text.h"

size_t card_count_peers(struct card *card, int64_t address)
{
	struct drivers *drivers = card->drivers;
	size_t count = 0;

	mutex_lock(&drivers->lock);
	for (size_t i = 0; i < drivers->bus_count; i++)
		count += text_equal(drivers->bus[i].driver, card->bus.driver) &&
			 (address == PCI_ADDRESS_NONE || address == drivers->bus[i].address);
	mutex_unlock(&drivers->lock);
	return count;
}

ptrdiff_t card_read(struct card *card, const char *path, char *buffer, size_t size)
{
	set_operation(card_sink(card), path);
	return host_read(card->directory.host, path, buffer, size);
}
