/* SPDX-License-Identifier: MIT */
/* A device's hwmon directory. Its units are the same for nearly every driver. */
#pragma once

#include "sources/linux/drivers/driver.h"

#define HWMON_MAX_LABELS 32

struct hwmon {
	struct card *card;
	struct directory directory;
	struct name_list files;
};

/* The labels of one type's channels, by number; empty where a channel has none. */
struct hwmon_labels {
	char of[HWMON_MAX_LABELS][24];
};

/* The device's hwmon with the given name, else its first. False if it has none. */
bool hwmon_open(struct hwmon *hwmon, struct card *card, const char *name);

/* Any hwmon directory, whose sensors go to the card. */
bool hwmon_open_at(struct hwmon *hwmon, struct card *card, const struct directory *directory);
void hwmon_close(struct hwmon *hwmon);

void hwmon_read_labels(struct hwmon *hwmon, const char *type, struct hwmon_labels *labels);

/* The channel with this label, or -1. */
int hwmon_find_label(const struct hwmon_labels *labels, const char *label);

/* Adds the file TYPE<channel>_ITEM, such as temp1_input, if it exists. */
void hwmon_add(struct hwmon *hwmon, const char *type, int channel, const char *item,
	       struct sensor_kind kind);

/* Adds the input of every channel of a type; the highest wins. */
void hwmon_add_highest(struct hwmon *hwmon, const char *type, enum accel_field field);

/* Adds the first channel of each common type. */
void hwmon_add_basics(struct hwmon *hwmon);

/* All of a driver's sensors, where the basics are all that it has. */
void hwmon_add_basic_sensors(struct card *card);

/* A sensor of this field in hwmon's unit for it. */
struct sensor_kind hwmon_kind(enum accel_field field);

/* For a driver that passes on its firmware's milliwatts, where hwmon's rule is microwatts. */
struct sensor_kind hwmon_kind_in_milliwatts(enum accel_field field);
