/* SPDX-License-Identifier: MIT */
#include "model/pci_address.h"

#include "util/text.h"

int64_t pci_address_make(uint64_t domain, uint64_t bus, uint64_t slot, uint64_t function)
{
	if (domain > UINT32_MAX || bus > 0xff || slot > 0x1f || function > 7)
		return PCI_ADDRESS_NONE;
	return (int64_t)(domain << 16 | bus << 8 | slot << 3 | function);
}

/* Reads a number and the character that must end it. */
static bool scan_part(const char **text, char end, uint64_t *value)
{
	const char *at = *text;

	if (!text_scan_u64(&at, 16, value) || *at != end || at - *text > 8)
		return false;
	*text = at + 1;
	return true;
}

int64_t pci_address_parse(const char *text)
{
	uint64_t domain, bus, slot, function;

	if (!scan_part(&text, ':', &domain))
		return PCI_ADDRESS_NONE;
	if (!scan_part(&text, ':', &bus)) {
		bus = domain;
		domain = 0;
	}
	if (!scan_part(&text, '.', &slot) || !scan_part(&text, '\0', &function))
		return PCI_ADDRESS_NONE;
	return pci_address_make(domain, bus, slot, function);
}

/* Writes so many digits and the character that ends them. */
static char *put_part(char *text, uint64_t value, int digits, char end)
{
	while (digits--)
		*text++ = "0123456789abcdef"[value >> 4 * digits & 0xf];
	*text = end;
	return text + 1;
}

/* By hand, as printf's cost shows: nearly every path in sysfs holds an address. */
const char *pci_address_format(int64_t address, char text[PCI_ADDRESS_TEXT_SIZE])
{
	uint64_t bits = (uint64_t)address, domain = bits >> 16 & UINT32_MAX;
	int domain_digits = 4;

	while (domain >> 4 * domain_digits)
		domain_digits++;

	char *at = put_part(text, domain, domain_digits, ':');

	at = put_part(at, bits >> 8, 2, ':');
	at = put_part(at, bits >> 3 & 0x1f, 2, '.');
	put_part(at, bits & 7, 1, '\0');
	return text;
}
