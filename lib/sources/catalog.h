/* SPDX-License-Identifier: MIT */
/* Which hardware counts as an accelerator, and what we know of it from its ids alone. */
#pragma once

#include <accelctl/inventory.h>

#include "util/base.h"

#define VENDOR_AMD 0x1002
#define VENDOR_AMD_CPU 0x1022
#define VENDOR_NVIDIA 0x10de
#define VENDOR_QUALCOMM 0x17cb
#define VENDOR_HUAWEI 0x19e5
#define VENDOR_GOOGLE 0x1ae0
#define VENDOR_NEC 0x1bcf
#define VENDOR_AWS 0x1d0f
#define VENDOR_HYGON 0x1d94
#define VENDOR_HABANA 0x1da3
#define VENDOR_ENFLAME 0x1e36
#define VENDOR_TENSTORRENT 0x1e52
#define VENDOR_FURIOSA 0x1ed2
#define VENDOR_MOORE_THREADS 0x1ed5
#define VENDOR_REBELLIONS 0x1eff
#define VENDOR_INTEL 0x8086
#define VENDOR_METAX 0x9999
#define VENDOR_CAMBRICON 0xcabc

/* A PCI class and subclass. */
#define CLASS_VGA 0x0300
#define CLASS_OTHER_DISPLAY 0x0380
#define CLASS_COPROCESSOR 0x0b40
#define CLASS_ACCELERATOR 0x1200

/* Each is -1 where it could not be read. */
struct pci_ids {
	int class_id;
	int vendor;
	int device;
};

struct vendor {
	int id;
	const char *name;  /* as in JSON */
	const char *label; /* as in a product's name */
	int class_id;	   /* the class, besides CLASS_ACCELERATOR, that its accelerators have */
	bool all_products; /* it makes nothing else */
};

/* Products that their class does not reveal, or of which we know more than the kernel tells. */
struct product {
	int vendor;
	int first_device;
	int last_device;
	int subsystem; /* 0 for any */
	enum accel_kind kind;
	const char *name;
	const char *architecture;
	int memory_gib; /* 0 if it varies */
};

struct platform_product {
	const char *driver;
	const char *compatible; /* the start of a device-tree name; NULL if only the driver tells */
	const char *vendor;
	enum accel_kind kind;
	const char *name;
	const char *architecture;
};

/* Each is NULL if there is no such entry. A subsystem of -1 matches any. */
const struct vendor *catalog_vendor(int id);
const struct product *catalog_product(const struct pci_ids *ids, int subsystem);
const struct platform_product *catalog_platform_product(const char *driver, const char *compatible);

/* The id of the vendor with this name, or -1. */
int catalog_vendor_id(const char *name);

/* Whether the class leaves it open; if not, the other ids need not be read. */
bool catalog_class_may_match(int class_id);
bool catalog_is_accelerator(const struct pci_ids *ids);
enum accel_kind catalog_kind(const struct pci_ids *ids);

/* Fills in the class and vendor, where they are missing, from the name of a driver that we know. */
void catalog_infer_from_driver(const char *driver, struct pci_ids *ids);

/* Whether an NVIDIA GPU on PCI has no memory of its own. The name may be NULL. */
bool catalog_nvidia_is_integrated(int device_id, const char *name);

/* Likewise for AMD: 1, 0, or -1 if neither the id (or -1) nor the target ("gfx942", NULL) tells. */
int catalog_amd_is_integrated(int device_id, const char *target);

/* Whether it is what a vendor's software calls any product that it does not know. */
bool catalog_name_is_generic(const char *name);
