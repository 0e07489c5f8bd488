/* SPDX-License-Identifier: MIT */
#include "sources/product_names.h"

#include "sources/catalog.h"

/* Each id belongs to one model. Those that several share, such as most Radeons', are not here. */
static const struct {
	int vendor;
	int device;
	const char *name;
} names[] = {
	/*
	 * From the T4 on, as in the list of NVIDIA's open kernel modules; before it, as in pci.ids.
	 */
	{ VENDOR_NVIDIA, 0x102d, "NVIDIA Tesla K80" },
	{ VENDOR_NVIDIA, 0x13bd, "NVIDIA Tesla M10" },
	{ VENDOR_NVIDIA, 0x13f2, "NVIDIA Tesla M60" },
	{ VENDOR_NVIDIA, 0x15f7, "NVIDIA Tesla P100-PCIE-12GB" },
	{ VENDOR_NVIDIA, 0x15f8, "NVIDIA Tesla P100-PCIE-16GB" },
	{ VENDOR_NVIDIA, 0x15f9, "NVIDIA Tesla P100-SXM2-16GB" },
	{ VENDOR_NVIDIA, 0x1b38, "NVIDIA Tesla P40" },
	{ VENDOR_NVIDIA, 0x1bb3, "NVIDIA Tesla P4" },
	{ VENDOR_NVIDIA, 0x1db1, "NVIDIA Tesla V100-SXM2-16GB" },
	{ VENDOR_NVIDIA, 0x1db4, "NVIDIA Tesla V100-PCIE-16GB" },
	{ VENDOR_NVIDIA, 0x1db5, "NVIDIA Tesla V100-SXM2-32GB" },
	{ VENDOR_NVIDIA, 0x1db6, "NVIDIA Tesla V100-PCIE-32GB" },
	{ VENDOR_NVIDIA, 0x1db8, "NVIDIA Tesla V100-SXM3-32GB" },
	{ VENDOR_NVIDIA, 0x1df6, "NVIDIA Tesla V100S-PCIE-32GB" },
	{ VENDOR_NVIDIA, 0x1eb8, "NVIDIA Tesla T4" },
	{ VENDOR_NVIDIA, 0x20b0, "NVIDIA A100-SXM4-40GB" },
	{ VENDOR_NVIDIA, 0x20b2, "NVIDIA A100-SXM4-80GB" },
	{ VENDOR_NVIDIA, 0x20b3, "NVIDIA A100-SXM-64GB" },
	{ VENDOR_NVIDIA, 0x20b5, "NVIDIA A100 80GB PCIe" },
	{ VENDOR_NVIDIA, 0x20b7, "NVIDIA A30" },
	{ VENDOR_NVIDIA, 0x20bd, "NVIDIA A800-SXM4-40GB" },
	{ VENDOR_NVIDIA, 0x20f1, "NVIDIA A100-PCIE-40GB" },
	{ VENDOR_NVIDIA, 0x20f3, "NVIDIA A800-SXM4-80GB" },
	{ VENDOR_NVIDIA, 0x20f5, "NVIDIA A800 80GB PCIe" },
	{ VENDOR_NVIDIA, 0x20f6, "NVIDIA A800 40GB Active" },
	{ VENDOR_NVIDIA, 0x20fd, "NVIDIA AX800" },
	{ VENDOR_NVIDIA, 0x2204, "NVIDIA GeForce RTX 3090" },
	{ VENDOR_NVIDIA, 0x2230, "NVIDIA RTX A6000" },
	{ VENDOR_NVIDIA, 0x2231, "NVIDIA RTX A5000" },
	{ VENDOR_NVIDIA, 0x2233, "NVIDIA RTX A5500" },
	{ VENDOR_NVIDIA, 0x2235, "NVIDIA A40" },
	{ VENDOR_NVIDIA, 0x2236, "NVIDIA A10" },
	{ VENDOR_NVIDIA, 0x2237, "NVIDIA A10G" },
	{ VENDOR_NVIDIA, 0x2238, "NVIDIA A10M" },
	{ VENDOR_NVIDIA, 0x230e, "NVIDIA H20 NVL16" },
	{ VENDOR_NVIDIA, 0x2321, "NVIDIA H100 NVL" },
	{ VENDOR_NVIDIA, 0x2322, "NVIDIA H800 PCIe" },
	{ VENDOR_NVIDIA, 0x2324, "NVIDIA H800" },
	{ VENDOR_NVIDIA, 0x2329, "NVIDIA H20" },
	{ VENDOR_NVIDIA, 0x232c, "NVIDIA H20-3e" },
	{ VENDOR_NVIDIA, 0x2330, "NVIDIA H100 80GB HBM3" },
	{ VENDOR_NVIDIA, 0x2331, "NVIDIA H100 PCIe" },
	{ VENDOR_NVIDIA, 0x2335, "NVIDIA H200" },
	{ VENDOR_NVIDIA, 0x2337, "NVIDIA H100" },
	{ VENDOR_NVIDIA, 0x2339, "NVIDIA H100" },
	{ VENDOR_NVIDIA, 0x233a, "NVIDIA H800 NVL" },
	{ VENDOR_NVIDIA, 0x233b, "NVIDIA H200 NVL" },
	{ VENDOR_NVIDIA, 0x2342, "NVIDIA GH200" },
	{ VENDOR_NVIDIA, 0x2348, "NVIDIA GH200 144G HBM3e" },
	{ VENDOR_NVIDIA, 0x24b0, "NVIDIA RTX A4000" },
	{ VENDOR_NVIDIA, 0x2684, "NVIDIA GeForce RTX 4090" },
	{ VENDOR_NVIDIA, 0x26b1, "NVIDIA RTX 6000 Ada Generation" },
	{ VENDOR_NVIDIA, 0x26b2, "NVIDIA RTX 5000 Ada Generation" },
	{ VENDOR_NVIDIA, 0x26b3, "NVIDIA RTX 5880 Ada Generation" },
	{ VENDOR_NVIDIA, 0x26b5, "NVIDIA L40" },
	{ VENDOR_NVIDIA, 0x26b9, "NVIDIA L40S" },
	{ VENDOR_NVIDIA, 0x26ba, "NVIDIA L20" },
	{ VENDOR_NVIDIA, 0x27b6, "NVIDIA L2" },
	{ VENDOR_NVIDIA, 0x27b8, "NVIDIA L4" },
	{ VENDOR_NVIDIA, 0x2901, "NVIDIA B200" },
	{ VENDOR_NVIDIA, 0x2941, "NVIDIA GB200" },
	{ VENDOR_NVIDIA, 0x2b85, "NVIDIA GeForce RTX 5090" },
	{ VENDOR_NVIDIA, 0x2bb1, "NVIDIA RTX PRO 6000 Blackwell Workstation Edition" },
	{ VENDOR_NVIDIA, 0x2bb4, "NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition" },
	{ VENDOR_NVIDIA, 0x2bb5, "NVIDIA RTX PRO 6000 Blackwell Server Edition" },
	{ VENDOR_NVIDIA, 0x2bb9, "NVIDIA RTX 6000D" },
	{ VENDOR_NVIDIA, 0x2e12, "NVIDIA GB10" },
	{ VENDOR_NVIDIA, 0x3182, "NVIDIA B300 SXM6 AC" },
	{ VENDOR_NVIDIA, 0x31c2, "NVIDIA GB300" },

	/* As in libdrm's amdgpu.ids and the rules of AMD's GPU operator. */
	{ VENDOR_AMD, 0x738c, "AMD Instinct MI100" },
	{ VENDOR_AMD, 0x738e, "AMD Instinct MI100" },
	{ VENDOR_AMD, 0x73a1, "AMD Radeon Pro V620" },
	{ VENDOR_AMD, 0x73ae, "AMD Radeon Pro V620 MxGPU" },
	{ VENDOR_AMD, 0x7408, "AMD Instinct MI250X" },
	{ VENDOR_AMD, 0x740c, "AMD Instinct MI250X / MI250" },
	{ VENDOR_AMD, 0x740f, "AMD Instinct MI210" },
	{ VENDOR_AMD, 0x7410, "AMD Instinct MI210 VF" },
	{ VENDOR_AMD, 0x7460, "AMD Radeon Pro V710" },
	{ VENDOR_AMD, 0x7461, "AMD Radeon Pro V710 MxGPU" },
	{ VENDOR_AMD, 0x74a0, "AMD Instinct MI300A" },
	{ VENDOR_AMD, 0x74a1, "AMD Instinct MI300X" },
	{ VENDOR_AMD, 0x74a2, "AMD Instinct MI308X" },
	{ VENDOR_AMD, 0x74a5, "AMD Instinct MI325X" },
	{ VENDOR_AMD, 0x74a8, "AMD Instinct MI308X HF" },
	{ VENDOR_AMD, 0x74a9, "AMD Instinct MI300X HF" },
	{ VENDOR_AMD, 0x74b5, "AMD Instinct MI300X VF" },
	{ VENDOR_AMD, 0x74b6, "AMD Instinct MI308X VF" },
	{ VENDOR_AMD, 0x74b9, "AMD Instinct MI325X VF" },
	{ VENDOR_AMD, 0x74bc, "AMD Instinct MI308X HF VF" },
	{ VENDOR_AMD, 0x74bd, "AMD Instinct MI300X HF VF" },
	{ VENDOR_AMD, 0x75a0, "AMD Instinct MI350X" },
	{ VENDOR_AMD, 0x75a3, "AMD Instinct MI355X" },
	{ VENDOR_AMD, 0x75b0, "AMD Instinct MI350X VF" },
	{ VENDOR_AMD, 0x75b3, "AMD Instinct MI355X VF" },

	/* The catalog has one name for both generations, and these tell their models apart. */
	{ VENDOR_AMD_CPU, 0x1502, "AMD XDNA NPU" },
	{ VENDOR_AMD_CPU, 0x17f0, "AMD XDNA2 NPU" },

	/* As in Intel's compute runtime. */
	{ VENDOR_INTEL, 0x0b69, "Intel Data Center GPU Max 1450" },
	{ VENDOR_INTEL, 0x0b6e, "Intel Data Center GPU Max 1100C" },
	{ VENDOR_INTEL, 0x0bd4, "Intel Data Center GPU Max 1550VG" },
	{ VENDOR_INTEL, 0x0bd5, "Intel Data Center GPU Max 1550" },
	{ VENDOR_INTEL, 0x0bd6, "Intel Data Center GPU Max 1550" },
	{ VENDOR_INTEL, 0x0bd7, "Intel Data Center GPU Max 1350" },
	{ VENDOR_INTEL, 0x0bd8, "Intel Data Center GPU Max 1350" },
	{ VENDOR_INTEL, 0x0bd9, "Intel Data Center GPU Max 1100" },
	{ VENDOR_INTEL, 0x0bda, "Intel Data Center GPU Max 1100" },
	{ VENDOR_INTEL, 0x0bdb, "Intel Data Center GPU Max 1100" },
	{ VENDOR_INTEL, 0x56c0, "Intel Data Center GPU Flex 170" },
	{ VENDOR_INTEL, 0x56c1, "Intel Data Center GPU Flex 140" },
	{ VENDOR_INTEL, 0x56c2, "Intel Data Center GPU Flex 170V" },
	{ VENDOR_INTEL, 0xe20b, "Intel Arc B580" },
	{ VENDOR_INTEL, 0xe20c, "Intel Arc B570" },
	{ VENDOR_INTEL, 0xe211, "Intel Arc Pro B60" },
	{ VENDOR_INTEL, 0xe212, "Intel Arc Pro B50" },

	/* Huawei's installer gives the boards; these are their chips. */
	{ VENDOR_HUAWEI, 0xd100, "Huawei Ascend 310" },
	{ VENDOR_HUAWEI, 0xd500, "Huawei Ascend 310P" },
	{ VENDOR_HUAWEI, 0xd801, "Huawei Ascend 910" },
	{ VENDOR_HUAWEI, 0xd802, "Huawei Ascend 910B" },
	{ VENDOR_HUAWEI, 0xd803, "Huawei Ascend 910C" },

	/* As in pci.ids, Linux's qaic driver, or the lspci output of such machines. */
	{ VENDOR_HYGON, 0x6210, "Hygon K100_AI" },
	{ VENDOR_HYGON, 0x6211, "Hygon K100_AI" },
	{ VENDOR_METAX, 0x4001, "MetaX C500" },
	{ VENDOR_QUALCOMM, 0xa080, "Qualcomm Cloud AI 80" },
	{ VENDOR_QUALCOMM, 0xa100, "Qualcomm Cloud AI 100" },
	{ VENDOR_ENFLAME, 0xc035, "Enflame S60" },
	{ VENDOR_FURIOSA, 0x0000, "Furiosa Warboy" },
	{ VENDOR_FURIOSA, 0x0001, "Furiosa RNGD" },
	{ VENDOR_MOORE_THREADS, 0x0222, "Moore Threads MTT S3000" },
	{ VENDOR_MOORE_THREADS, 0x0323, "Moore Threads MTT S4000" },
	{ VENDOR_REBELLIONS, 0x1120, "Rebellions RBLN-CA12" },
	{ VENDOR_REBELLIONS, 0x1121, "Rebellions RBLN-CA12" },
	{ VENDOR_REBELLIONS, 0x1220, "Rebellions RBLN-CA22" },
	{ VENDOR_REBELLIONS, 0x1221, "Rebellions RBLN-CA22" },
	{ VENDOR_REBELLIONS, 0x1250, "Rebellions RBLN-CA25" },
	{ VENDOR_REBELLIONS, 0x1251, "Rebellions RBLN-CA25" },
	{ VENDOR_CAMBRICON, 0x0270, "Cambricon MLU270" },
	{ VENDOR_CAMBRICON, 0x0370, "Cambricon MLU370" },
};

const char *product_name(int vendor, int device)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i].vendor == vendor && names[i].device == device)
			return names[i].name;
	return NULL;
}
