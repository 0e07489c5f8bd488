/* SPDX-License-Identifier: MIT */
/*
 * A card is counted once. Its physical function stands for it, unless this process can compute only
 * through virtual functions: in a container that was given their device files, or where the
 * physical function's driver only manages them. Then those are the devices.
 */
#include "sources/linux/bus/sriov.h"

#include <string.h>

#include "model/pci_address.h"
#include "util/error_numbers.h"
#include "util/text.h"

int64_t sriov_physical_function(struct host *host, int64_t address)
{
	char name[PCI_ADDRESS_TEXT_SIZE], uevent[SYSFS_PAGE_SIZE];
	struct directory link = { .host = host,
				  .path = path_of(PCI_DEVICES "/%s/physfn",
						  pci_address_format(address, name)) };
	int error = host_link_name(host, link.path.text, name, sizeof(name));

	/* A copy that followed links has a directory there. */
	if (error == -ERR_INVAL &&
	    text_find_value(sysfs_text(&link, "uevent", uevent, sizeof(uevent)), "PCI_SLOT_NAME",
			    '=', name, sizeof(name)))
		error = 0;
	return error ? PCI_ADDRESS_NONE : pci_address_parse(name);
}

static bool has_usable_file(const struct directory *function, const char *directory,
			    const char *prefix, const char *files)
{
	int number = directory_first_numbered(function, directory, prefix);

	if (number < 0)
		return false;
	return !host_is_live(function->host) ||
	       host_may_use(function->host, path_of("%s/%s%d", files, prefix, number).text);
}

static bool is_usable(const struct directory *bus, const struct bus_entry *entry)
{
	struct directory function = directory_below(bus, entry->name);
	char driver[DRIVER_NAME_SIZE];

	/* A TPU's runtime takes the virtual function, through VFIO. */
	if (entry->ids.vendor == VENDOR_GOOGLE && entry->physical != PCI_ADDRESS_NONE) {
		bus_find_driver(&function, driver);
		return strstr(driver, "vfio");
	}
	return has_usable_file(&function, "drm", "renderD", "/dev/dri") ||
	       has_usable_file(&function, "accel", "accel", "/dev/accel");
}

static void note_functions(struct sink *sink, const char *card, size_t count, const char *first,
			   const char *last)
{
	if (count == 1)
		emit_format(
			sink, ATTR_NOTE,
			"%s: not listed: its SR-IOV virtual function %s, which is part of the card",
			card, first);
	if (count > 1)
		emit_format(sink, ATTR_NOTE,
			    "%s: not listed: %zu of its SR-IOV virtual functions (%s to %s), which "
			    "are parts of the card",
			    card, count, first, last);
}

static void choose_for_card(const struct directory *bus, struct bus_entry *card,
			    struct bus_entry *entries, size_t count)
{
	int64_t address = pci_address_parse(card->name);
	const char *first = NULL, *last = NULL;
	size_t usable = 0, left_out = 0;

	for (struct bus_entry *entry = entries; entry < entries + count; entry++) {
		if (entry->physical != address)
			continue;
		entry->is_left_out = !is_usable(bus, entry);
		usable += !entry->is_left_out;
	}
	card->is_left_out = usable && !is_usable(bus, card);
	if (card->is_left_out)
		emit_format(bus->sink, ATTR_NOTE,
			    "%s: not listed: this process can use the card only through its SR-IOV "
			    "virtual functions, which are listed instead",
			    card->name);
	else
		card->open_functions = usable;

	for (struct bus_entry *entry = entries; entry < entries + count; entry++) {
		if (entry->physical != address || (card->is_left_out && !entry->is_left_out))
			continue;
		entry->is_left_out = true;
		last = entry->name;
		if (!left_out++)
			first = entry->name;
	}
	note_functions(bus->sink, card->name, left_out, first, last);
}

/*
 * A virtual function whose card is not among the entries stays, since nothing else stands for it.
 */
void sriov_choose(const struct directory *bus, struct bus_entry *entries, size_t count)
{
	for (size_t i = 0; i < count; i++)
		entries[i].physical =
			sriov_physical_function(bus->host, pci_address_parse(entries[i].name));
	for (size_t i = 0; i < count; i++)
		if (entries[i].physical == PCI_ADDRESS_NONE)
			choose_for_card(bus, &entries[i], entries, count);
}
