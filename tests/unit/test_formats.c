/* SPDX-License-Identifier: MIT */
/* The links that saved files give. */
#include <stdio.h>
#include <string.h>

#include "formats/formats.h"
#include "model/link.h"
#include "unit.h"
#include "util/buffer.h"

/* Writes each link as "0>index:1=NV4 ", and each warning as "! ". */
struct recorder {
	struct sink sink;
	struct fact_output output;
	int device;
	struct buffer links;
};

static void record_attribute(struct sink *sink, const struct attribute *attribute)
{
	static const char *const labels[] = { "?",   "X",      "SYS", "NODE", "PHB", "PXB",
					      "PIX", "FABRIC", "NV",  "XGMI", "XE",  "NEURON" };
	struct recorder *recorder = (struct recorder *)sink;

	if (attribute->key != ATTR_LINK && attribute->key != ATTR_INTERFACE)
		return;

	struct link link = attribute->details.link;

	if (attribute->key == ATTR_INTERFACE)
		link.type = (enum accel_link_type)attribute->number;

	buffer_printf(&recorder->links, "%d>%s=%s%.0d ", recorder->device, attribute->text,
		      labels[link.type], link.count);
}

static void ignore_measurement(struct sink *sink, const struct measurement *measurement)
{
	(void)sink, (void)measurement;
}

static void record_problem(struct sink *sink, const struct problem *problem)
{
	(void)problem;
	buffer_printf(&((struct recorder *)sink)->links, "! ");
}

static struct sink *next_device(struct fact_output *output)
{
	struct recorder *recorder =
		(struct recorder *)((char *)output - offsetof(struct recorder, output));

	recorder->device++;
	return &recorder->sink;
}

static void assert_links(const char *file, const char *expected)
{
	struct recorder recorder = {
		.sink = { .attribute = record_attribute,
			  .measurement = ignore_measurement,
			  .problem = record_problem,
			  .partition = WHOLE_DEVICE },
		.output = { .next_device = next_device, .warnings = &recorder.sink },
		.device = -1,
	};
	struct parse_error error = { 0 };
	char *text = clean_text(file, strlen(file), &error);

	assert_non_null(text);
	if (!formats_read(text, &(struct format_hints){ 0 }, &recorder.output, &error))
		fail_msg("line %zu: %s", error.line, error.message);
	assert_string_equal(recorder.links.data ? recorder.links.data : "", expected);
	buffer_release(&recorder.links);
	free(text);
}

TEST(a_matrix_gives_every_ordered_pair_and_names_its_interfaces)
{
	assert_links("\t\033[4mGPU0\tGPU1\tGPU2\tNIC0\tCPU Affinity\033[0m\n"
		     "GPU0\t X \tNV12\tSYS\tPIX\t0-3\n"
		     "GPU1\tNV12\t X \tNODE\tPXB\t0-3\n"
		     "GPU2\tSYS\tNODE\t X \tPHB\t4-7\n"
		     "NIC0\tPIX\tPXB\tPHB\t X \n\nNIC Legend:\n\n  NIC0: mlx5_7\n",
		     "0>index:1=NV12 0>index:2=SYS 0>mlx5_7=PIX "
		     "1>index:0=NV12 1>index:2=NODE 1>mlx5_7=PXB "
		     "2>index:0=SYS 2>index:1=NODE 2>mlx5_7=PHB ");
}

TEST(equal_cells_of_a_matrix_are_one_link)
{
	assert_links("     GPU0 GPU1 GPU2\n"
		     "GPU0  X   NV2  NV2\n"
		     "GPU1 NV2   X   NV2\n"
		     "GPU2 NV2  NV2   X\n",
		     "0>index:1-2=NV2 1>index:0=NV2 1>index:2=NV2 2>index:0-1=NV2 ");
}

TEST(an_old_matrix_with_spaces_names_interfaces_in_its_header)
{
	assert_links("      GPU0  GPU1  mlx4_0  CPU Affinity\n"
		     "GPU0   X    SOC   PHB     0-3\n"
		     "GPU1  SOC    X    SOC     4-7\n"
		     "mlx4_0 PHB  SOC    X\n",
		     "0>index:1=SYS 0>mlx4_0=PHB 1>index:0=SYS 1>mlx4_0=SYS ");
}

TEST(slurms_links_follow_each_lines_own_position)
{
	assert_links("a|4|_|0,4,-1|/dev/nvidia0\n"
		     "a|4|_|-1,2,0|/dev/nvidia1\n"
		     "a|4|_|2,-1,4|/dev/nvidia2\n",
		     "0>index:2=NV4 1>index:2=NV2 2>index:1=NV2 2>index:0=NV4 ");
}

TEST(slurms_fabric_follows_the_vendor)
{
	assert_links("a|4|_|-1,1|_|_|amd_gpu_env\nb|4|_|1,-1|_|_|amd_gpu_env\n"
		     "c|4|_|-1,3|/dev/neuron0\nd|4|_|3,-1|/dev/neuron1\n",
		     "0>index:1=XGMI1 1>index:0=XGMI1 2>index:3=FABRIC3 3>index:2=FABRIC3 ");
}

TEST(slurms_links_to_no_device_are_a_warning)
{
	assert_links("a|4|_|-1,2|/dev/nvidia0\n", "! ");
	assert_links("a|4|_|0,2|/dev/nvidia0\na|4|_|_|/dev/nvidia1\n", "! ");
}

TEST(neuron_counts_each_mention_of_a_neighbour)
{
	assert_links("[{\"neuron_device\": 4, \"connected_to\": [7, 5, 5, 4]},"
		     " {\"neuron_device\": 5, \"connected_to\": null}]",
		     "0>minor:5=NEURON2 0>minor:7=NEURON1 ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_matrix_gives_every_ordered_pair_and_names_its_interfaces),
		cmocka_unit_test(equal_cells_of_a_matrix_are_one_link),
		cmocka_unit_test(an_old_matrix_with_spaces_names_interfaces_in_its_header),
		cmocka_unit_test(slurms_links_follow_each_lines_own_position),
		cmocka_unit_test(slurms_fabric_follows_the_vendor),
		cmocka_unit_test(slurms_links_to_no_device_are_a_warning),
		cmocka_unit_test(neuron_counts_each_mention_of_a_neighbour),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
