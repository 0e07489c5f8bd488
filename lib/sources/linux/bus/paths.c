/* SPDX-License-Identifier: MIT */
#include "sources/linux/bus/paths.h"

#include "model/pci_address.h"
#include "util/error_numbers.h"
#include "util/text.h"

struct directory pci_directory(struct host *host, int64_t address)
{
	char text[PCI_ADDRESS_TEXT_SIZE];

	return (struct directory){
		.host = host, .path = path_of(PCI_DEVICES "/%s", pci_address_format(address, text))
	};
}

struct path bus_device_path(const struct bus_device *device)
{
	return path_of("%s/%s",
		       device->address == PCI_ADDRESS_NONE ? PLATFORM_DEVICES : PCI_DEVICES,
		       device->name);
}

void bus_find_driver(const struct directory *device, char driver[DRIVER_NAME_SIZE])
{
	char uevent[SYSFS_PAGE_SIZE];
	int error = host_link_name(device->host, directory_path(device, "driver").text, driver,
				   DRIVER_NAME_SIZE);

	/* A copy that followed links has a directory there. */
	if (error == -ERR_INVAL &&
	    text_find_value(sysfs_text(device, "uevent", uevent, sizeof(uevent)), "DRIVER", '=',
			    driver, DRIVER_NAME_SIZE))
		return;
	if (error)
		driver[0] = '\0';
}
