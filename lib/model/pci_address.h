/* SPDX-License-Identifier: MIT */
/*
 * A PCI address is one number, which sorts in PCI order: 32 bits of domain (Intel's VMD needs more
 * than 16), 8 of bus, 5 of slot and 3 of function.
 */
#pragma once

#include "util/base.h"

#define PCI_ADDRESS_NONE INT64_C(-1)
#define PCI_ADDRESS_TEXT_SIZE sizeof("ffffffff:ff:1f.7")
#define PCI_FUNCTION_MASK INT64_C(7)

/* PCI_ADDRESS_NONE if a part is out of range. */
int64_t pci_address_make(uint64_t domain, uint64_t bus, uint64_t slot, uint64_t function);

/* Accepts either case, and a domain of up to eight digits or none. Else PCI_ADDRESS_NONE. */
int64_t pci_address_parse(const char *text);

/* Writes it as sysfs does, and returns text. */
const char *pci_address_format(int64_t address, char text[PCI_ADDRESS_TEXT_SIZE]);
