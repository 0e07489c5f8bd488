<?xml version="1.0" ?>
<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
<nvidia_smi_log>
	<driver_version>550.54.15</driver_version>
	<attached_gpus>2</attached_gpus>
	<gpu id="00000000:17:00.0">
		<product_name>NVIDIA A30</product_name>
		<mig_mode><current_mig>Enabled</current_mig></mig_mode>
		<mig_devices>
			<mig_device>
				<index>0</index>
				<gpu_instance_id>1</gpu_instance_id>
				<compute_instance_id>0</compute_instance_id>
				<fb_memory_usage><total>11968 MiB</total><used>25 MiB</used></fb_memory_usage>
				<bar1_memory_usage><total>16383 MiB</total></bar1_memory_usage>
			</mig_device>
			<mig_device>
				<index>1</index>
				<gpu_instance_id>5</gpu_instance_id>
				<fb_memory_usage><total>5952 MiB</total></fb_memory_usage>
			</mig_device>
		</mig_devices>
		<uuid>GPU-11111111-2222-3333-4444-555555555555</uuid>
		<minor_number>3</minor_number>
		<gpu_virtualization_mode><virtualization_mode>Pass-Through</virtualization_mode></gpu_virtualization_mode>
		<pci>
			<pci_device_id>20B710DE</pci_device_id>
			<pci_gpu_link_info><link_widths><current_link_width>8x</current_link_width></link_widths></pci_gpu_link_info>
			<tx_util>50 KB/s</tx_util>
		</pci>
		<clocks_event_reasons>
			<clocks_event_reason_gpu_idle>Active</clocks_event_reason_gpu_idle>
			<clocks_event_reason_sw_power_cap>Active</clocks_event_reason_sw_power_cap>
			<clocks_event_reason_hw_slowdown>Not Active</clocks_event_reason_hw_slowdown>
		</clocks_event_reasons>
		<fb_memory_usage><total>24576 MiB</total><used>37 MiB</used></fb_memory_usage>
		<utilization><gpu_util>N/A</gpu_util></utilization>
		<ecc_errors>
			<volatile><sram_uncorrectable_parity>1</sram_uncorrectable_parity><dram_uncorrectable>2</dram_uncorrectable></volatile>
			<aggregate><dram_uncorrectable>90</dram_uncorrectable></aggregate>
		</ecc_errors>
		<gpu_power_readings><average_power_draw>N/A</average_power_draw><instant_power_draw>30.50 W</instant_power_draw></gpu_power_readings>
		<module_power_readings><instant_power_draw>99.00 W</instant_power_draw></module_power_readings>
		<clocks><graphics_clock>930 MHz</graphics_clock></clocks>
		<max_clocks><graphics_clock>1440 MHz</graphics_clock></max_clocks>
		<processes><process_info>
			<process_name>sh -c a && b <in</process_name>
		</process_info></processes>
	</gpu>
	<gpu id="00000000:CA:00.0">
		<product_name>GPU is lost</product_name>
		<minor_number>N/A</minor_number>
		<temperature><gpu_temp>GPU is lost</gpu_temp></temperature>
	</gpu>
</nvidia_smi_log>
