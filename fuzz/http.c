/* SPDX-License-Identifier: MIT */
/* The exporter's HTTP parser and routes. The input is all that one client sends. */
#include <string.h>

#include "fuzz.h"
#include "serve/http.h"

#define STATIC_PART "static_metric 1\n"
#define PAGE STATIC_PART "reading 2\n"
#define HOUR 3600

/* All that the server would send, and how many bytes it still holds. */
struct transcript {
	char *text;
	size_t size;
	bool closed;
	size_t unanswered;
};

/* Each line is printable ASCII and ends in CR LF, and only the last is empty. */
static void check_head(const char *head, size_t size)
{
	REQUIRE(size == strlen(head) && !strncmp(head, "HTTP/1.1 ", 9));
	REQUIRE(strstr(head, "\r\n\r\n") == head + size - 4);
	for (size_t i = 0; i < size; i++) {
		if (head[i] == '\r')
			REQUIRE(head[++i] == '\n');
		else
			REQUIRE(head[i] >= ' ' && head[i] <= '~');
	}
}

/* The request is a copy, from before the parser overwrote it. */
static void check_response(const struct response *response, const char *request, size_t used)
{
	const char *head = response->head, *length = strstr(head, "\r\nContent-Length: ");
	size_t body_size = response->unsent[1].iov_len + response->unsent[2].iov_len;
	long status = strtol(head + 9, NULL, 10);
	const char *method = request + strspn(request, "\r\n");
	bool is_get = !strncmp(method, "GET ", 4), is_head = !strncmp(method, "HEAD ", 5);

	check_head(head, response->unsent[0].iov_len);
	REQUIRE(response->closes == (strstr(head, "\r\nConnection: close\r\n") != NULL));
	REQUIRE(length);
	if (body_size)
		REQUIRE(body_size == strtoul(strchr(length, ' '), NULL, 10));
	else
		REQUIRE(is_head);
	if (status != 200 && status != 404) {
		REQUIRE(status == 400 || status == 405 || status == 413 || status == 431);
		REQUIRE(response->closes);
		return;
	}

	/*
	 * What was accepted is one whole GET or HEAD, with no body that could pass for a request.
	 */
	REQUIRE(is_get || (is_head && !body_size));
	REQUIRE(strlen(request) == used && request[used - 1] == '\n');
	REQUIRE(!strcasestr(request, "\nTransfer-Encoding:"));
	for (length = request; (length = strcasestr(length, "\nContent-Length:")); length++) {
		const char *value = strchr(length, ':') + 1;

		REQUIRE(strspn(value, " \t0") == strcspn(value, "\r\n"));
	}
	for (const char *at = request; (at = strchr(at, '\r')); at++)
		REQUIRE(at[1] == '\n');
}

/* Returns how many bytes were used. The copy has no spare room, so a sanitizer sees an overrun. */
static size_t answer(struct transcript *transcript, FILE *output, const char *bytes, size_t size,
		     struct metrics_cache *cache)
{
	struct response response = { 0 };
	char *copy = malloc(size);

	REQUIRE(copy);
	memcpy(copy, bytes, size);

	size_t used = http_answer(&response, copy, size, cache);

	REQUIRE(used <= size && (used || size < MAX_REQUEST_BYTES));
	REQUIRE(!memcmp(copy + used, bytes + used, size - used));
	free(copy);
	if (!used)
		return 0;

	char *request = strndup(bytes, used);

	REQUIRE(request);
	check_response(&response, request, used);
	free(request);
	for (size_t i = 0; i < ARRAY_SIZE(response.unsent); i++)
		if (response.unsent[i].iov_len)
			fwrite(response.unsent[i].iov_base, 1, response.unsent[i].iov_len, output);
	transcript->closed = response.closes;
	response_release(&response);
	return used;
}

/* As the server, with the bytes arriving in pieces of the given size. */
static struct transcript serve(const char *bytes, size_t size, size_t piece,
			       struct metrics_cache *cache)
{
	struct transcript transcript = { 0 };
	FILE *output = open_memstream(&transcript.text, &transcript.size);
	size_t start = 0, end = 0;

	REQUIRE(output);
	while (end < size && !transcript.closed) {
		size_t used = 1;

		end = end + piece < size ? end + piece : size;
		if (end > start + MAX_REQUEST_BYTES)
			end = start + MAX_REQUEST_BYTES;
		while (used && start < end && !transcript.closed) {
			used = answer(&transcript, output, bytes + start, end - start, cache);
			start += used;
		}
	}
	transcript.unanswered = transcript.closed ? 0 : end - start;
	REQUIRE(!fclose(output));
	return transcript;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Single bytes would make a long input take quadratic time. */
	const size_t pieces[] = { 1 + size / 256, 2 + size / 3 };
	struct metrics_cache cache;
	char *page = strdup(PAGE);

	REQUIRE(page);
	metrics_cache_init(&cache, HOUR);
	metrics_cache_store(&cache, page, strlen(PAGE), strlen(STATIC_PART), 0);

	struct transcript whole = serve((const char *)data, size, size, &cache);

	for (size_t i = 0; i < ARRAY_SIZE(pieces); i++) {
		struct transcript split = serve((const char *)data, size, pieces[i], &cache);

		REQUIRE(split.size == whole.size && !memcmp(split.text, whole.text, whole.size));
		REQUIRE(split.closed == whole.closed && split.unanswered == whole.unanswered);
		free(split.text);
	}
	free(whole.text);
	metrics_cache_release(&cache);
	return 0;
}
