/* SPDX-License-Identifier: MIT */
/* A device's list has its peers last and in order, so that a pair is found by halving. */
#pragma once

#include "model/attribute_list.h"

/* Moves the item that was just added to its place. */
void peers_keep_sorted(struct attribute_list *list);
