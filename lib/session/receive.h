/* SPDX-License-Identifier: MIT */
/* What a worker's messages mean to its session. */
#pragma once

#include "session/session.h"

/* Takes in what has arrived, without blocking. A fault of the worker fails the session. */
void session_receive(struct session *session);
