/* SPDX-License-Identifier: MIT */
#include "sources/names.h"

#include <stdio.h>
#include <string.h>

#include "util/text.h"

struct span {
	const char *start;
	const char *end;
};

static struct span open_database(struct mapping *mapping, const char *const *paths)
{
	for (; !mapping->data && *paths; paths++)
		mapping_open(mapping, *paths);
	return (struct span){ .start = mapping->data,
			      .end = mapping->data ? mapping->data + mapping->size : NULL };
}

static const char *end_of_line(struct span text)
{
	const char *newline = memchr(text.start, '\n', (size_t)(text.end - text.start));

	return newline ? newline : text.end;
}

/* The rest of the line that starts with the needle, whose first character is the newline. */
static struct span find_line(struct span text, const char *needle)
{
	const char *at = text.start ? memmem(text.start, (size_t)(text.end - text.start), needle,
					     strlen(needle))
				    : NULL;

	if (!at)
		return (struct span){ 0 };
	at += strlen(needle);
	return (struct span){ .start = at,
			      .end = end_of_line((struct span){ .start = at, .end = text.end }) };
}

static int length_of(struct span span)
{
	return (int)(span.end - span.start);
}

static struct span find_in_amdgpu_ids(struct name_finder *finder, const struct name_key *key)
{
	static const char *const paths[] = { "/usr/share/libdrm/amdgpu.ids",
					     "/opt/amdgpu/share/libdrm/amdgpu.ids", NULL };
	char needle[32];

	if (key->vendor != VENDOR_AMD || key->revision < 0)
		return (struct span){ 0 };
	snprintf(needle, sizeof(needle), "\n%04X,\t%02X,\t", key->device, key->revision);
	return find_line(open_database(&finder->amdgpu_ids, paths), needle);
}

/* A vendor's devices are the lines with one tab, up to the next line that has none. */
static struct span find_device_line(struct span rest, int device)
{
	char start[16];
	size_t length = (size_t)snprintf(start, sizeof(start), "\t%04x  ", device);

	while (rest.start + 1 < rest.end) {
		struct span line = { .start = rest.start + 1,
				     .end = end_of_line((struct span){ .start = rest.start + 1,
								       .end = rest.end }) };

		if (length_of(line) > 1 && *line.start != '\t' && *line.start != '#')
			break;
		if ((size_t)length_of(line) > length && !memcmp(line.start, start, length))
			return (struct span){ .start = line.start + length, .end = line.end };
		rest.start = line.end;
	}
	return (struct span){ 0 };
}

/* In "TU104GL [Tesla T4]" the brackets hold what the box says. */
static struct span marketing_part(int vendor, struct span name)
{
	const char *open = name.start ? memchr(name.start, '[', (size_t)length_of(name)) : NULL;
	const char *close = open ? memchr(open, ']', (size_t)(name.end - open)) : NULL;

	/* In Enflame's "T20(32GB) [CloudBlazer]" they hold only a brand. */
	if (close && vendor == VENDOR_ENFLAME && open > name.start)
		return (struct span){ .start = name.start, .end = open - 1 };
	return close ? (struct span){ .start = open + 1, .end = close } : name;
}

static void name_from_pci_ids(struct name_finder *finder, const struct name_key *key)
{
	static const char *const paths[] = { "/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids",
					     "/usr/share/pci.ids", NULL };
	struct span database = open_database(&finder->pci_ids, paths), model = { 0 };
	const struct vendor *known = vendor_by_id(key->vendor);
	const char *kind = key->kind == ACCEL_KIND_GPU ? "GPU" : "accelerator";
	char needle[16], vendor_label[64] = "Unknown";

	snprintf(needle, sizeof(needle), "\n%04x  ", key->vendor);

	struct span vendor = find_line(database, needle);

	if (known)
		text_copy(vendor_label, sizeof(vendor_label), known->label);
	else if (vendor.start)
		snprintf(vendor_label, sizeof(vendor_label), "%.*s", length_of(vendor),
			 vendor.start);
	if (vendor.start)
		model = marketing_part(
			key->vendor,
			find_device_line((struct span){ .start = vendor.end, .end = database.end },
					 key->device));

	if (model.start && (size_t)length_of(model) > strlen(vendor_label) &&
	    text_starts_nocase(model.start, vendor_label))
		snprintf(finder->name, sizeof(finder->name), "%.*s", length_of(model), model.start);
	else if (model.start)
		snprintf(finder->name, sizeof(finder->name), "%s %.*s", vendor_label,
			 length_of(model), model.start);
	else if (key->vendor >= 0 && key->device >= 0)
		snprintf(finder->name, sizeof(finder->name), "%s %s %04x:%04x", vendor_label, kind,
			 key->vendor, key->device);
	else
		snprintf(finder->name, sizeof(finder->name), "%s %s", vendor_label, kind);
}

const char *name_finder_find(struct name_finder *finder, const struct name_key *key)
{
	/* A server's devices are mostly all alike. */
	if (*finder->name && !memcmp(&finder->last, key, sizeof(*key)))
		return finder->name;
	finder->last = *key;

	struct span exact = find_in_amdgpu_ids(finder, key);

	if (exact.start)
		snprintf(finder->name, sizeof(finder->name), "%.*s", length_of(exact), exact.start);
	else
		name_from_pci_ids(finder, key);
	text_make_printable(finder->name);
	return finder->name;
}

void name_finder_close(struct name_finder *finder)
{
	mapping_close(&finder->pci_ids);
	mapping_close(&finder->amdgpu_ids);
}

bool name_is_made_of_ids(const char *name, const struct name_key *key)
{
	char ids[24];

	snprintf(ids, sizeof(ids), " %04x:%04x", key->vendor, key->device);
	return key->vendor < 0 || key->device < 0 || strstr(name, ids);
}
