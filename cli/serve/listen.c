/* SPDX-License-Identifier: MIT */
#include "listen.h"

#include <errno.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/message.h"
#include "common/text.h"

#define MAX_PORT 65535

static bool is_port(const char *text)
{
	return *text && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= MAX_PORT;
}

/* No name is looked up: the answer could be slow, or more than loopback where that was meant. */
static struct addrinfo *parse_address(const char *text)
{
	const struct addrinfo hints = { .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
					.ai_socktype = SOCK_STREAM };
	const char *colon = strrchr(text, ':');
	struct addrinfo *address = NULL;

	if (!colon || !is_port(colon + 1))
		return NULL;

	bool bracketed = *text == '[' && colon[-1] == ']';
	char *host = text_format("%.*s", (int)(colon - text) - 2 * bracketed, text + bracketed);
	const char *numeric = host;

	if (!strcmp(host, "localhost"))
		numeric = "127.0.0.1";
	else if (colon == text)
		numeric = "0.0.0.0";

	/* Without brackets, the end of an IPv6 address could be mistaken for the port. */
	if ((!bracketed && strchr(numeric, ':')) ||
	    getaddrinfo(numeric, colon + 1, &hints, &address))
		address = NULL;
	free(host);
	return address;
}

enum exit_status listen_on(const char *text, int *fd)
{
	struct addrinfo *address = parse_address(text);

	if (!address) {
		print_error("--listen takes an address and a port, such as 127.0.0.1:9400 or "
			    "[::1]:9400, not '%s'",
			    text);
		return EXIT_BAD_USAGE;
	}
	*fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	bool failed = *fd < 0 ||
		      setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) ||
		      bind(*fd, address->ai_addr, address->ai_addrlen) || listen(*fd, SOMAXCONN);

	if (failed)
		print_error("cannot listen on '%s': %s", text, strerror(errno));
	if (failed && *fd >= 0)
		close(*fd);
	freeaddrinfo(address);
	return failed ? EXIT_FAILED : EXIT_OK;
}

void listen_print_address(int fd)
{
	struct sockaddr_storage address = { 0 };
	socklen_t size = sizeof(address);
	char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";

	if (!getsockname(fd, (struct sockaddr *)&address, &size))
		getnameinfo((struct sockaddr *)&address, size, host, sizeof(host), port,
			    sizeof(port), NI_NUMERICHOST | NI_NUMERICSERV);
	if (strchr(host, ':'))
		print_error("serving http://[%s]:%s/metrics", host, port);
	else
		print_error("serving http://%s:%s/metrics", host, port);
}
