/* SPDX-License-Identifier: MIT */
/* A session's end of the conversation with its worker. A failure here fails the session. */
#pragma once

#include "session/session.h"

bool transport_start(struct session *session);

/* Each moves what it can without blocking. */
void transport_send(struct session *session);
void transport_receive(struct session *session);

/* Hangs up, at which the worker ends. It is reaped later. */
void transport_stop(struct session *session);
